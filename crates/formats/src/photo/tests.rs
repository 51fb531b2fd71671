use std::io::Cursor;

use image::ImageFormat;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use image::{ImageBuffer, ImageEncoder, Rgb};

use super::*;

/// Red in its top left quarter.
fn flag() -> Picture {
    Picture::from_fn(64, 32, |x, y| if x < 32 && y < 16 { [200, 30, 30] } else { [40, 40, 160] }.into())
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

const FORMATS: [ImageFormat; 4] = [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Tiff, ImageFormat::WebP];

#[test]
fn each_format_is_read_whole_and_refused_when_cut_short() {
    for format in FORMATS {
        let bytes = encoded(flag(), format);
        let Photo { picture, mask, warnings } = parse(&bytes).unwrap();
        assert!(picture[(8, 8)][0].abs_diff(200) < 4 && mask.is_none() && warnings.is_empty());
        assert!(
            [0, 10, bytes.len() / 2, bytes.len() * 3 / 4].iter().all(|&length| parse(&bytes[..length]).is_err()),
            "{format:?}"
        );
    }
    assert!(parse(b"Fragment 12").unwrap_err().to_string().contains("not a JPEG"));
}

#[test]
fn a_jpeg_may_have_more_after_its_end() {
    assert!(parse(&[encoded(flag(), ImageFormat::Jpeg), b"a film".to_vec()].concat()).is_ok());
}

#[test]
fn sixteen_bits_are_rounded_to_eight() {
    for format in [ImageFormat::Png, ImageFormat::Tiff] {
        let bytes = encoded(ImageBuffer::from_pixel(3, 2, Rgb([65535_u16, 32896, 250])), format);
        assert_eq!(describe(&bytes).unwrap(), Description { width: 3, height: 2, bits_per_channel: 16 });
        assert_eq!(parse(&bytes).unwrap().picture[(0, 0)].0, [255, 128, 1]);
    }
}

#[test]
fn a_camera_held_upright_gives_an_upright_picture() {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
    flag().write_with_encoder(encoder).unwrap();
    assert_eq!(describe(&bytes).unwrap(), Description { width: 32, height: 64, bits_per_channel: 8 });
    assert!(parse(&bytes).unwrap().picture[(24, 8)][0] > 180);
}

#[test]
fn a_damaged_profile_is_a_warning() {
    let mut bytes = Vec::new();
    let mut encoder = PngEncoder::new(&mut bytes);
    encoder.set_icc_profile(vec![7; 200]).unwrap();
    flag().write_with_encoder(encoder).unwrap();
    let photo = parse(&bytes).unwrap();
    assert!(photo.picture == flag() && photo.warnings[0].contains("colour profile"));
}

#[test]
fn a_picture_past_the_limit_is_refused_from_its_header() {
    let with_size = |side: u16| {
        let mut bytes = encoded(flag(), ImageFormat::Jpeg);
        let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        bytes[frame + 5..frame + 9].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
        bytes
    };
    assert_eq!(describe(&with_size(20_000)).unwrap().width, 20_000);
    assert!(parse(&with_size(20_001)).unwrap_err().to_string().contains("limit is 400 megapixels"));
}

#[test]
fn a_mask_is_written_as_transparency_and_comes_back() {
    let (folder, mask) = (tempfile::tempdir().unwrap(), Mask::from_fn(64, 32, |x, y| x > y));
    for name in ["a.png", "a.TIF"] {
        let path = folder.path().join(name);
        write(&path, &flag(), Some(&mask)).unwrap();
        assert_eq!(load(&path).unwrap(), Photo { picture: flag(), mask: Some(mask.clone()), warnings: vec![] });
        write(&path, &flag(), Some(&Mask::full(64, 32))).unwrap();
        assert_eq!(load(&path).unwrap().mask, None);
    }
}
