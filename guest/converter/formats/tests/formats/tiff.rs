use crate::images::fitted;
use crate::large_images::{assert_quarters, quarters};
use crate::{convert, convert_with, limited};
use flate2::{Compression, write::ZlibEncoder};
use image::Rgb;
use satchel_io::memory::MemorySource;
use satchel_io::{Budget, Code, Options, PageSet, flag, role};
use std::io::Write;

/// Tags with their values, and the strips or tiles.
type Page = (Vec<(u16, Vec<u32>)>, Vec<Vec<u8>>);

/// Big-endian. The resolutions are fractions, and every other value is a long.
fn tiff(pages: &[Page]) -> Vec<u8> {
    let (mut file, mut link) = (b"MM\0*\0\0\0\0".to_vec(), 4);
    for (tags, chunks) in pages {
        let mut append = |bytes: &[u8]| {
            file.extend(bytes);
            (file.len() - bytes.len()) as u32
        };
        let offsets = chunks.iter().map(|chunk| append(chunk)).collect();
        let lengths = chunks.iter().map(|chunk| chunk.len() as u32).collect();
        let places = if tags.iter().any(|(tag, _)| *tag == 322) { [324, 325] } else { [273, 279] };
        let mut directory = (tags.len() as u16 + 2).to_be_bytes().to_vec();
        for (tag, values) in tags.iter().cloned().chain(places.into_iter().zip([offsets, lengths]))
        {
            let bytes: Vec<_> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
            let (kind, count) =
                if matches!(tag, 282 | 283) { (5, 1) } else { (4, values.len() as u32) };
            let value = if values.len() == 1 { values[0] } else { append(&bytes) };
            directory
                .extend([u32::from(tag) << 16 | kind, count, value].map(u32::to_be_bytes).concat());
        }
        let start = append(&[directory, vec![0; 4]].concat());
        file[link..link + 4].copy_from_slice(&start.to_be_bytes());
        link = file.len() - 4;
    }
    file
}

fn tags(numbers: &[(u16, u32)]) -> Vec<(u16, Vec<u32>)> {
    numbers.iter().map(|(tag, value)| (*tag, vec![*value])).collect()
}

/// Group 3, 16 by 8: every row is half white and half black, or all white.
fn fax_page(has_ink: bool) -> Page {
    let row = if has_ink { "000000000001 10011 000101" } else { "000000000001 101010" };
    let bits: Vec<_> = row.repeat(8).bytes().filter(|bit| *bit != b' ').collect();
    // The lowest bit comes first, as fax machines have it.
    let byte = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | (bit - b'0'));
    let mut tags = tags(&[(256, 16), (257, 8), (259, 3), (262, 0), (266, 2)]);
    tags.extend([(282, vec![200, 1]), (283, vec![100, 1])]);
    (tags, vec![bits.chunks(8).map(byte).collect()])
}

#[test]
fn each_page_of_a_fax_is_copied_in_square_pixels() {
    let fax = tiff(&[fax_page(false), fax_page(true)]);
    let page =
        |number| Options { pages: Some(PageSet::range(number, number)), ..Options::default() };
    let [first, second] = [1, 2].map(|number| fitted(&fax, 100, 1 << 20, &page(number)).1);
    assert_eq!(second.dimensions(), (16, 16));
    assert_eq!(
        [first[(12, 15)], second[(3, 15)], second[(12, 15)]],
        [Rgb([255; 3]), Rgb([255; 3]), Rgb([0; 3])]
    );

    let converted = convert("fax.tif", &fax);
    assert_eq!(converted.outcome.pages, Some(2));
    assert!(converted.markdown.contains("<!-- page 2 -->\n\n![fax.tif](images/model-2.png)"));
    assert_eq!(
        convert_with("fax.tif", &fax, page(2)).unwrap().paths(role::MODEL_IMAGE),
        ["images/model-2.png"]
    );
    let budget = Budget::unwatched(&page(3).limits);
    let missing = satchel_image::inspect(&MemorySource::new(fax), &page(3), &budget).unwrap_err();
    assert_eq!(
        (missing.code, &*missing.message),
        (Code::NotFound, "There is no page 3: the last is 2.")
    );
}

#[test]
fn each_page_is_a_scan_only_if_a_host_reads_scans() {
    let mut page = (tags(&[(256, 30), (257, 30), (258, 8), (262, 1)]), vec![vec![9; 900]]);
    let whole = page.clone();
    page.0.extend(tags(&[(254, 1)]));
    let with_thumbnail = tiff(&[whole.clone(), page, whole]);
    assert!(convert("a.tif", &with_thumbnail).paths(role::SCAN).is_empty());
    let options = Options { ocr: true, images: false, ..Options::default() };
    let converted = convert_with("a.tif", &with_thumbnail, options).unwrap();
    assert_eq!(converted.paths(role::SCAN), ["scans/page-1.png", "scans/page-2.png"]);
}

#[test]
fn tiles_planes_palettes_and_deep_samples_give_the_same_picture() {
    let picture = quarters(24, 24);
    let common = [(256, 24), (257, 24)];
    let tile = |plane: usize, left: u32, top: u32| -> Vec<u8> {
        let sample = |at: u32| {
            picture.get_pixel_checked(left + at % 16, top + at / 16).map_or(0, |it| it[plane])
        };
        (0..256).map(sample).collect()
    };
    let tiles = (0..12).map(|at| tile(at as usize / 4, at % 2 * 16, at / 2 % 2 * 16)).collect();
    let tiled = (tags(&[(258, 8), (262, 2), (277, 3), (284, 2), (322, 16), (323, 16)]), tiles);

    let mut palette = tags(&[(258, 2), (262, 3), (278, 12)]);
    palette.push((
        320,
        [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]].concat().iter().map(|it| it * 65535).collect(),
    ));
    let strip = |left: u8, right: u8| [[left * 0x55; 3], [right * 0x55; 3]].concat().repeat(12);

    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    for (at, sample) in picture.iter().enumerate() {
        let left = if at % 72 < 3 { 0 } else { picture.as_raw()[at - 3] };
        packer
            .write_all(
                &(u16::from(*sample) * 257).wrapping_sub(u16::from(left) * 257).to_be_bytes(),
            )
            .unwrap();
    }
    let deep = (
        tags(&[(258, 16), (259, 8), (262, 2), (277, 3), (317, 2)]),
        vec![packer.finish().unwrap()],
    );

    for (own, chunks) in [tiled, (palette, vec![strip(0, 1), strip(2, 3)]), deep] {
        let file = tiff(&[([tags(&common), own].concat(), chunks)]);
        assert_eq!(fitted(&file, 24, 1 << 20, &Options::default()).1, picture);
    }
}

#[test]
fn a_page_of_one_strip_is_never_held() {
    let tags = tags(&[(256, 1000), (257, 700), (258, 8), (262, 2), (277, 3)]);
    let file = tiff(&[(tags, vec![quarters(1000, 700).into_raw()])]);
    assert_quarters(&fitted(&file, 100, 1 << 20, &limited("maxImageMemory", 300_000)).1);
}

#[test]
fn a_directory_that_leads_back_ends_and_a_strip_that_is_cut_off_is_told() {
    let mut fax = tiff(&[fax_page(true)]);
    let end = fax.len() - 4;
    fax.copy_within(4..8, end);
    assert_eq!(convert("a.tif", &fax).paths(role::MODEL_IMAGE).len(), 1);
    let short = tiff(&[(tags(&[(256, 30), (257, 30), (258, 8), (262, 1)]), vec![vec![9; 500]])]);
    assert!(convert("a.tif", &short).outcome.has(flag::TRUNCATED));
}
