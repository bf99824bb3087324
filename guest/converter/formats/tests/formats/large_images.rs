//! Pictures that are too large, too long or too clear to go to a model as they are.

use crate::images::{describe, encode, fitted, is_near};
use crate::{convert, limited};
use heifer::EncodeOptions;
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use satchel_io::{Options, Region, role};

fn pattern(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb([(x * 3) as u8, (y * 5) as u8, (x * y / 7) as u8]))
}

/// Red, green, blue and white, in reading order.
pub fn quarters(width: u32, height: u32) -> RgbImage {
    let colours = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]];
    RgbImage::from_fn(width, height, |x, y| {
        Rgb(colours[(y * 2 / height * 2 + x * 2 / width) as usize])
    })
}

pub fn assert_quarters(picture: &RgbImage) {
    let (width, height) = picture.dimensions();
    let expected = quarters(width, height);
    for place in [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(x, y)| (x * width / 4, y * height / 4)) {
        assert!(is_near(picture[place], expected[place].0), "{:?} at {place:?}", picture[place]);
    }
}

fn zoomed(region: &str) -> Options {
    Options { region: Some(region.parse().unwrap()), ..Options::default() }
}

#[test]
fn a_progressive_jpeg_gives_the_same_pixels_in_little_memory() {
    let picture = pattern(333, 205);
    for (sampling, restart) in
        [(SamplingFactor::F_1_1, 0), (SamplingFactor::F_2_2, 0), (SamplingFactor::F_2_1, 5)]
    {
        let mut jpeg = Vec::new();
        let mut encoder = Encoder::new(&mut jpeg, 70);
        encoder.set_progressive(true);
        encoder.set_sampling_factor(sampling);
        encoder.set_restart_interval(restart);
        encoder.encode(&picture, 333, 205, ColorType::Rgb).unwrap();
        let small =
            Options { limits: limited("maxImageMemory", 200_000).limits, ..zoomed("0.7,0.6,1,1") };
        let copy = |options| fitted(&jpeg, 400, 1 << 20, options).1;
        assert_eq!(copy(&small), copy(&zoomed("0.7,0.6,1,1")), "{sampling:?}");
    }
}

#[test]
fn a_heic_is_decoded_a_row_of_tiles_at_a_time() {
    let picture = quarters(1100, 1060);
    let heic = heifer::encode_rgb8(1100, 1060, &picture, &EncodeOptions::default()).unwrap();
    assert_eq!((describe(&heic).width, describe(&heic).height), (1100, 1060));
    assert_quarters(&fitted(&heic, 100, 1 << 20, &limited("maxImageMemory", 3 << 20)).1);
    let corner = fitted(&heic, 100, 1 << 20, &zoomed("0,0.55,0.45,1")).1;
    assert!(corner.pixels().all(|pixel| is_near(*pixel, [0, 0, 255])));
    assert_eq!(convert("photo.heic", &heic).paths(role::MODEL_IMAGE).len(), 1);
}

#[test]
fn a_region_is_of_the_upright_picture_and_at_full_resolution() {
    let jpeg = encode(quarters(200, 100), ImageFormat::Jpeg);
    // The stored quarter that each of Exif's orientations shows at the top left.
    for (orientation, quarter) in
        (1..=8).zip([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (0, 1), (1, 1), (1, 0)])
    {
        let entry = [0x0112, 3, 0, 1, orientation, 0, 0, 0].map(u16::to_be_bytes).concat();
        let turned =
            [&jpeg[..2], b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01", &entry, &jpeg[2..]]
                .concat();
        let (part, whole) = (
            fitted(&turned, 100, 1 << 20, &zoomed("0,0,50%,50%")).1,
            fitted(&turned, 100, 1 << 20, &Options::default()).1,
        );
        let colour = quarters(2, 2)[quarter].0;
        assert_eq!(part.dimensions(), if orientation < 5 { (100, 50) } else { (50, 100) });
        assert!(is_near(part[(25, 25)], colour) && is_near(whole[(9, 9)], colour), "{orientation}");
    }
}

#[test]
fn a_long_screenshot_goes_in_tiles_that_overlap() {
    let tiles = Region::tiles((1170, 14_000), 1568);
    let [first, last] = [tiles[0], tiles[tiles.len() - 1]].map(Region::sides);
    assert_eq!((tiles.len(), first[1], last[3]), (9, 0., 1.));
    assert!(tiles.windows(2).all(|pair| pair[1].sides()[1] + 50. / 14_000. < pair[0].sides()[3]));
    assert_eq!(Region::tiles((1170, 2532), 1568), [Region::WHOLE]);

    let converted = convert("long.png", encode(quarters(60, 3300), ImageFormat::Png));
    let paths = converted.paths(role::MODEL_IMAGE);
    assert_eq!(paths, ["images/model-1.png", "images/model-2.png", "images/model-3.png"]);
    assert!(converted.markdown.contains("![Part 3 of 3](images/model-3.png)"));
}

#[test]
fn ink_on_transparency_gets_a_backdrop_against_which_it_shows() {
    for (inks, backdrop) in [([0, 0], 255), ([255, 255], 48), ([0, 255], 128)] {
        let pixel = |x: u32, y: u32| {
            let ink = inks[y as usize / 20];
            Rgba([ink, ink, ink, if x % 8 < 4 { 0 } else { 255 }])
        };
        let png = encode(RgbaImage::from_fn(40, 40, pixel), ImageFormat::Png);
        let copy = fitted(&png, 40, 1 << 20, &Options::default()).1;
        assert_eq!([copy[(1, 30)], copy[(5, 30)]], [Rgb([backdrop; 3]), Rgb([inks[1]; 3])]);
        assert!(!describe(&png).plain);
    }
    assert!(describe(&encode(RgbaImage::from_pixel(9, 9, Rgba([255; 4])), ImageFormat::Png)).plain);
}
