//! One photograph, and the light that its numbers stand for.

use image::{ImageBuffer, Rgb};
use selvedge_imaging::{Picture, srgb};

/// How a photograph's numbers follow the light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Srgb,
    Linear,
}

pub enum Shot {
    Shallow(Picture),
    /// Sixteen bits a channel, with no profile to say what they mean.
    Deep(ImageBuffer<Rgb<u16>, Vec<u16>>),
}

impl Shot {
    pub(crate) fn size(&self) -> (u32, u32) {
        match self {
            Self::Shallow(picture) => picture.dimensions(),
            Self::Deep(picture) => picture.dimensions(),
        }
    }

    pub(crate) fn usual_tone(&self) -> Tone {
        if matches!(self, Self::Deep(_)) { Tone::Linear } else { Tone::Srgb }
    }

    /// Of a pixel, counted row by row.
    pub(crate) fn codes(&self, pixel: usize) -> [u16; 3] {
        match self {
            Self::Shallow(picture) => picture.as_raw().as_chunks::<3>().0[pixel].map(|code| 257 * u16::from(code)),
            Self::Deep(picture) => picture.as_raw().as_chunks::<3>().0[pixel],
        }
    }
}

/// A pixel's brightness in the upper 15 bits, and in the lowest whether the sensor was full.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading(u16);

impl Reading {
    pub fn light(self) -> f32 {
        f32::from(self.0 >> 1) / f32::from(i16::MAX)
    }

    pub fn is_clipped(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The light, from 0 to 1, for every code.
pub(crate) struct Curve(Vec<f32>);

impl Curve {
    /// JPEG's rounding leaves a full sensor a little short of the last code.
    const CLIPPED: u16 = 254 * 257;

    pub fn of(tone: Tone) -> Self {
        let light = |code: u16| match tone {
            Tone::Linear => f32::from(code) / f32::from(u16::MAX),
            Tone::Srgb => {
                let (byte, share) = ((code / 257) as u8, f32::from(code % 257) / 257.0);
                srgb::to_linear(byte) * (1.0 - share) + srgb::to_linear(byte.saturating_add(1)) * share
            }
        };
        Self((0..=u16::MAX).map(light).collect())
    }

    /// Also gives how far red and green exceed the brightness. A highlight has the lamp's colour, and adds nothing to that.
    pub fn read(&self, codes: [u16; 3]) -> (Reading, [f32; 2]) {
        let [red, green, blue] = codes.map(|code| self.0[usize::from(code)]);
        let (grey, is_clipped) = ((red + green + blue) / 3.0, codes.iter().any(|&code| code >= Self::CLIPPED));
        let reading = Reading(((grey * f32::from(i16::MAX) + 0.5) as u16) << 1 | u16::from(is_clipped));
        (reading, if is_clipped { [0.0; 2] } else { [red - grey, green - grey] })
    }
}
