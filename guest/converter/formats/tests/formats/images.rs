use crate::{convert, limited};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, RgbaImage};
use satchel_image::{fit, inspect};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Budget, Folder, ImageInfo, ImageTarget, Options, SinkWriter, flag, role};
use std::io::Cursor;

pub const FORMATS: [ImageFormat; 6] = {
    use ImageFormat::*;
    [Jpeg, Png, Gif, WebP, Bmp, Tiff]
};

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Red on the left, blue on the right.
pub fn halves(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let colour = |x, _| Rgb(if x < width / 2 { [255, 0, 0] } else { [0, 0, 255] });
    encode(RgbImage::from_fn(width, height, colour), format)
}

/// A JPEG with one EXIF entry.
fn with_exif(tag: u16, value: u16) -> Vec<u8> {
    let entry = [tag, 3, 0, 1, value, 0, 0, 0].map(u16::to_be_bytes).concat();
    let jpeg = halves(64, 32, ImageFormat::Jpeg);
    [&jpeg[..2], b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01", &entry, &jpeg[2..]].concat()
}

pub fn describe(bytes: &[u8]) -> ImageInfo {
    let options = Options::default();
    inspect(&MemorySource::new(bytes), &options, &Budget::unwatched(&options.limits)).unwrap()
}

pub fn fitted(
    bytes: &[u8],
    max_edge: u32,
    max_bytes: u64,
    options: &Options,
) -> (Vec<u8>, RgbImage) {
    let folder = MemoryFolder::default();
    let mut sink = SinkWriter::new(folder.create("out").unwrap());
    let (target, budget) =
        (ImageTarget { max_edge, max_bytes }, Budget::unwatched(&options.limits));
    let info = fit(&MemorySource::new(bytes), target, options, &budget, &mut sink).unwrap();
    sink.finish().unwrap();
    let bytes = folder.bytes("out").unwrap();
    assert_eq!(describe(&bytes), info);
    let picture = image::load_from_memory(&bytes).unwrap().into_rgb8();
    (bytes, picture)
}

pub fn is_near(pixel: Rgb<u8>, colour: [u8; 3]) -> bool {
    pixel.0.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 16)
}

#[test]
fn every_type_is_measured_and_shrunk() {
    for format in FORMATS {
        let bytes = halves(90, 60, format);
        let converted = convert("picture", &bytes);
        assert!(converted.markdown.contains("90x60 pixels"), "{format:?}");
        assert_eq!(converted.outcome.flags, [flag::ASSET_ONLY]);
        assert_eq!(converted.paths(role::MODEL_IMAGE).len(), 1);
        let (_, picture) = fitted(&bytes, 40, 1 << 20, &Options::default());
        assert_eq!(picture.dimensions(), (40, 27));
        assert!(is_near(picture[(0, 0)], [255, 0, 0]) && is_near(picture[(39, 26)], [0, 0, 255]));
    }
}

#[test]
fn a_photo_is_turned_upright_and_loses_its_location() {
    let turned = with_exif(0x0112, 6);
    let info = ImageInfo { mime_type: media::JPEG.into(), width: 32, height: 64, plain: false };
    assert_eq!(describe(&turned), info);
    let (_, picture) = fitted(&turned, 100, 1 << 20, &Options::default());
    assert!(is_near(picture[(16, 4)], [255, 0, 0]) && is_near(picture[(16, 60)], [0, 0, 255]));

    let located = with_exif(0x8825, 0);
    assert!(!describe(&located).plain && describe(&with_exif(0x0112, 1)).plain);
    let (bytes, _) = fitted(&located, 100, 1 << 20, &Options::default());
    assert_eq!(memchr::memmem::find(&bytes, b"Exif"), None);
}

#[test]
fn an_animation_is_not_plain_and_transparency_shows_white() {
    let mut gif = Vec::new();
    let frames = [(); 2].map(|()| image::Frame::new(RgbaImage::new(4, 4)));
    image::codecs::gif::GifEncoder::new(&mut gif).encode_frames(frames).unwrap();
    assert!(!describe(&gif).plain && describe(&halves(4, 4, ImageFormat::Gif)).plain);
    assert_eq!(fitted(&gif, 4, 1 << 20, &Options::default()).1[(0, 0)], Rgb([255; 3]));
}

#[test]
fn a_cut_off_picture_is_neither_plain_nor_copied() {
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP] {
        let whole = halves(300, 300, format);
        let cut = &whole[..whole.len() * 3 / 4];
        assert!(describe(&whole).plain && !describe(cut).plain, "{format:?}");
        assert!(convert("picture", cut).outcome.has(flag::TRUNCATED), "{format:?}");
    }
}

#[test]
fn a_png_that_fails_its_checksum_is_not_plain() {
    let mut png = halves(300, 300, ImageFormat::Png);
    let middle = png.len() / 2;
    png[middle] ^= 1;
    assert!(!describe(&png).plain);
}

#[test]
fn a_picture_that_is_damaged_in_the_middle_is_not_plain() {
    let noise = |x: u32, y: u32| Rgb([((x * 97 + y).wrapping_pow(3) >> 7) as u8; 3]);
    let damages: [(_, &[u8]); 3] = [
        (ImageFormat::Jpeg, b"\xff\0"),
        (ImageFormat::Jpeg, b"\xff\xc4"),
        (ImageFormat::Gif, b"\xff\xff"),
    ];
    for (format, damage) in damages {
        let mut bytes = encode(RgbImage::from_fn(64, 64, noise), format);
        assert!(describe(&bytes).plain, "{format:?}");
        let middle = bytes.len() / 2;
        bytes[middle..middle + 40].copy_from_slice(&damage.repeat(20));
        assert!(!describe(&bytes).plain, "{format:?} {damage:?}");
    }
}

#[test]
fn a_picture_that_is_not_decoded_is_held_to_its_header_and_size() {
    let is_plain = |bytes: &[u8], options: &Options| {
        let budget = Budget::unwatched(&options.limits);
        inspect(&MemorySource::new(bytes), options, &budget).unwrap().plain
    };
    let (jpeg, too_large) = (halves(64, 64, ImageFormat::Jpeg), limited("maxImageMemory", 1));
    let find = |marker: &[u8]| memchr::memmem::find(&jpeg, marker).unwrap();
    let (frame, scan) = (find(b"\xff\xc0"), find(b"\xff\xda"));
    let with = |at: usize, bytes: &[u8]| [&jpeg[..at], bytes, &jpeg[at + bytes.len()..]].concat();
    assert!(is_plain(&jpeg, &too_large));
    assert!(!is_plain(&[&jpeg[..scan], b"\xff\xd9"].concat(), &too_large), "no scan");
    assert!(!is_plain(&with(frame + 5, b"\x0b\xb8\x0b\xb8"), &too_large), "3,000 pixels a side");
    let thirds = [0x31, 0, 2, 0x21];
    assert!(!is_plain(&with(frame + 11, &thirds), &Options::default()), "unsupported sampling");
}

#[test]
fn a_scan_is_read_strip_by_strip() {
    let scan = halves(1000, 700, ImageFormat::Tiff);
    let (_, picture) = fitted(&scan, 100, 1 << 20, &limited("maxImageMemory", 1_500_000));
    assert_eq!((picture[(0, 0)], picture[(99, 69)]), (Rgb([255, 0, 0]), Rgb([0, 0, 255])));
}

#[test]
fn a_copy_shrinks_until_it_fits_its_bytes() {
    let noise = |x: u32, y: u32| Rgb([((x * 97 + y).wrapping_pow(3) >> 7) as u8; 3]);
    let png = encode(RgbImage::from_fn(120, 120, noise), ImageFormat::Png);
    let (bytes, picture) = fitted(&png, 500, 2000, &Options::default());
    assert!(bytes.len() <= 2000 && picture.width() < 120);
}

#[test]
fn baseline_jpeg_and_png_are_never_held_at_full_size() {
    let options = limited("maxImageMemory", 100_000);
    for format in [ImageFormat::Jpeg, ImageFormat::Png] {
        assert_eq!(fitted(&halves(640, 480, format), 80, 1 << 20, &options).1.width(), 80);
    }
}

#[test]
fn a_png_of_60000_pixels_is_shrunk_if_it_is_a_strip_and_refused_if_it_is_a_square() {
    let mut bytes = halves(60_000, 2, ImageFormat::Png);
    assert_eq!(fitted(&bytes, 100, 1 << 20, &Options::default()).1.dimensions(), (100, 1));
    bytes[20..24].copy_from_slice(&60_000u32.to_be_bytes());
    let converted = convert("a.png", bytes);
    assert!(converted.outcome.has(flag::TRUNCATED) && converted.warns("maxPixels"));
}

#[test]
fn what_cannot_be_decoded_is_named() {
    let files: [(&[u8], &str); 4] = [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC image"),
        (b"ID3\x04\0\0\0\0\0\0", "MP3 audio recording"),
        (b"\0\0\0\x18ftypisom\0\0\0\0isommp42", "MP4 video"),
        (b"\0\x01\x02\x03\x04", "Binary file"),
    ];
    for (bytes, name) in files {
        let converted = convert("file", bytes);
        assert!(converted.markdown.contains(name), "{}", converted.markdown);
        assert_eq!(converted.outcome.flags, [flag::ASSET_ONLY]);
    }
}

fn boxed(kind: &str, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [&(content.len() as u32 + 8).to_be_bytes(), kind.as_bytes(), &content].concat()
}

/// Its three items of 20 bytes each end the file: pixels, Exif and XMP.
fn heic(data_start: u32) -> Vec<u8> {
    let item = |id, kind: &str| boxed("infe", &[&[2, 0, 0, 0, 0, id, 0, 0], kind.as_bytes(), &[0]]);
    let place = |id: u8| {
        let offset = data_start + 20 * (u32::from(id) - 1);
        [&[0, id, 0, 0, 0, 0, 0, 1][..], &offset.to_be_bytes(), &20_u32.to_be_bytes()].concat()
    };
    let items =
        boxed("iinf", &[&[0, 0, 0, 0, 0, 3], &item(1, "hvc1"), &item(2, "Exif"), &item(3, "mime")]);
    let places = boxed("iloc", &[&[1, 0, 0, 0, 0x44, 0, 0, 3], &place(1), &place(2), &place(3)]);
    let size = boxed("ispe", &[&[0; 4], &640_u32.to_be_bytes(), &480_u32.to_be_bytes()]);
    let meta =
        boxed("meta", &[&[0; 4], &items, &places, &boxed("iprp", &[&boxed("ipco", &[&size])])]);
    let data = boxed("mdat", &[&[b'p'; 20], b"at 59.91 N, 10.75 E ", b"<city>Oslo</city>   "]);
    [boxed("ftyp", &[b"heic\0\0\0\0mif1heic"]), meta, data].concat()
}

#[test]
fn a_heic_is_copied_without_the_place_where_it_was_taken() {
    let clean = |bytes: &[u8]| {
        let (folder, options) = (MemoryFolder::default(), Options::default());
        let mut sink = SinkWriter::new(folder.create("out").unwrap());
        let (target, budget) =
            (ImageTarget { max_edge: 100, max_bytes: 1 << 20 }, Budget::unwatched(&options.limits));
        let info = fit(&MemorySource::new(bytes), target, &options, &budget, &mut sink).ok()?;
        sink.finish().unwrap();
        Some((info, folder.bytes("out").unwrap()))
    };
    let bytes = heic(heic(0).len() as u32 - 60);
    let (info, copy) = clean(&bytes).unwrap();
    assert_eq!((&*info.mime_type, info.width, info.height), (media::HEIC, 640, 480));
    let kept = &bytes[..bytes.len() - 40];
    assert_eq!(copy, [kept, b"\0\0\0\0MM\0*\0\0\0\x08", &[0; 28]].concat());
    assert!((0..bytes.len()).all(|length| clean(&bytes[..length]).is_none()));
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0xff;
        assert!(clean(&damaged).is_none_or(|(_, copy)| copy.len() == bytes.len()));
    }
}
