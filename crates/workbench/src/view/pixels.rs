//! A texture made ready for the graphics card.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::asset::{Assets, Handle, RenderAssetUsages};
use bevy::image::{Image, ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use selvedge_imaging::{Texture, shrunk};

/// Every graphics card takes this.
const LONGEST_TEXTURE: u32 = 8192;

/// They go to the graphics card once, however many models wear them.
pub struct Pixels {
    waiting: Mutex<Option<Image>>,
    uploaded: OnceLock<Handle<Image>>,
    pub bytes: usize,
}

impl Pixels {
    /// A map of normals is not a colour, and is read without sRGB's curve.
    pub fn of(texture: &Texture, is_colour: bool) -> Option<Arc<Self>> {
        let image =
            with_mipmaps(texture, if is_colour { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm })?;
        let bytes = image.data.as_ref().map_or(0, Vec::len);
        Some(Arc::new(Self { waiting: Some(image).into(), uploaded: OnceLock::new(), bytes }))
    }

    pub fn handle(&self, images: &mut Assets<Image>) -> Handle<Image> {
        let upload =
            || images.add(self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default());
        self.uploaded.get_or_init(upload).clone()
    }
}

/// Without smaller copies to draw from, a weave shimmers with moiré.
fn with_mipmaps(texture: &Texture, format: TextureFormat) -> Option<Image> {
    let top = shrunk(&texture.decode().ok()?, LONGEST_TEXTURE);
    let (width, height) = top.dimensions();
    let halved = |level: &image::RgbImage| {
        let (width, height) = level.dimensions();
        (width.max(height) > 1).then(|| image::imageops::thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
    };
    let levels: Vec<_> = std::iter::successors(Some(top), halved).collect();
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(
        levels.iter().flat_map(|level| level.pixels()).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect(),
    );
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    let (address_mode_u, address_mode_v) = (ImageAddressMode::Repeat, ImageAddressMode::Repeat);
    let sampler = ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        anisotropy_clamp: 4,
        ..ImageSamplerDescriptor::linear()
    };
    image.sampler = ImageSampler::Descriptor(sampler);
    Some(image)
}
