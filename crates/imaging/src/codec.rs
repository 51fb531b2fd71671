//! Pictures from and to the bytes of their files.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::{Picture, Texture};

/// The largest picture that is read or made.
pub const MAX_PIXELS: u64 = 400_000_000;
/// High enough that single threads of a weave keep their edges.
const JPEG_QUALITY: u8 = 88;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodecError {
    #[error("it is not a JPEG, PNG, TIFF or WebP picture")]
    NotAPicture,
    #[error("it has {width} by {height} pixels, and the limit is {} megapixels", MAX_PIXELS / 1_000_000)]
    TooLarge { width: u32, height: u32 },
    #[error("the picture is damaged or cut short: {0}")]
    Damaged(String),
    #[error("the picture is stored in a way that is not handled: {0}")]
    Unsupported(String),
    #[error("the texture \"{0}\": {1}")]
    InTexture(String, Box<CodecError>),
}

impl From<ImageError> for CodecError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(_) | ImageError::Limits(_) => Self::Unsupported(error.to_string()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}

/// Reads no further than the header. The format is told from the content, since files get renamed.
pub fn open_decoder(bytes: &[u8]) -> Result<impl ImageDecoder + '_, CodecError> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or(CodecError::NotAPicture)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    // Four channels of 32 bits, and as much again for the decoder.
    limits.max_alloc = Some(MAX_PIXELS * 32);
    reader.limits(limits);
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => Err(CodecError::Damaged("it has no pixels".into())),
        1..=MAX_PIXELS => Ok(decoder),
        _ => Err(CodecError::TooLarge { width, height }),
    }
}

impl Texture {
    /// The pixels as stored: a texture's EXIF rotation and colour profile are ignored, as viewers ignore them.
    pub fn decode(&self) -> Result<Picture, CodecError> {
        let decode = || Ok(DynamicImage::from_decoder(open_decoder(&self.encoded)?)?.into_rgb8());
        decode().map_err(|error| CodecError::InTexture(self.name.clone(), Box::new(error)))
    }

    /// Width and height, from the header.
    pub fn size(&self) -> Option<(u32, u32)> {
        open_decoder(&self.encoded).ok().map(|decoder| decoder.dimensions())
    }

    pub fn png(name: &str, picture: &Picture) -> Result<Self, CodecError> {
        let mut encoded = Cursor::new(Vec::new());
        picture.write_to(&mut encoded, ImageFormat::Png)?;
        Ok(Self { name: name.to_owned(), encoded: encoded.into_inner().into() })
    }

    pub fn jpeg(name: &str, picture: &Picture) -> Result<Self, CodecError> {
        let mut encoded = Vec::new();
        picture.write_with_encoder(JpegEncoder::new_with_quality(&mut encoded, JPEG_QUALITY))?;
        Ok(Self { name: name.to_owned(), encoded: encoded.into() })
    }
}

/// Keeps transparency.
pub fn png_of(picture: &image::RgbaImage) -> Result<Vec<u8>, CodecError> {
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, image::ImageFormat::Png)?;
    Ok(encoded.into_inner())
}
