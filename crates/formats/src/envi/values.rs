//! The data file's numbers, as floats with each pixel's bands together.

use rayon::prelude::*;

use super::{Header, Interleave};
use crate::Cause;

/// A gigabyte of floats. In a larger cube, neighbouring bands are averaged.
const MOST_VALUES: usize = 1 << 28;
/// The work on a cube grows as the square of its bands, and no dye or fibre has features so fine.
const MOST_BANDS: usize = 640;

/// The bands that are worked on: the good ones, in the order of their wavelengths.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// For each, the file's bands that it is the mean of.
    sources: Vec<Vec<usize>>,
    /// For each, its wavelength in nanometres or else its number from 1.
    pub places: Vec<f32>,
    /// How many of the file's bands go into one.
    pub averaged: usize,
}

impl Header {
    pub fn plan(&self) -> Plan {
        let place = |band: usize| self.wavelengths_nm.as_ref().map_or(band as f32 + 1.0, |all| all[band]);
        let mut good: Vec<_> = (0..self.bands).filter(|&band| self.is_good[band]).collect();
        good.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        let most = (MOST_VALUES / (self.samples as usize * self.lines as usize)).clamp(1, MOST_BANDS);
        let averaged = good.len().div_ceil(most);
        let sources: Vec<_> = good.chunks(averaged).map(<[usize]>::to_vec).collect();
        let middle = |bands: &Vec<usize>| bands.iter().map(|&band| place(band)).sum::<f32>() / bands.len() as f32;
        Plan { places: sources.iter().map(middle).collect(), sources, averaged }
    }

    /// Row by row, with NaN for what is to be ignored. The plan may be that of another cube with as many bands.
    pub fn values(&self, bytes: &[u8], plan: &Plan) -> Result<Vec<f32>, Cause> {
        self.spare_bytes(bytes.len() as u64)?;
        if plan.sources.iter().flatten().any(|&band| band >= self.bands) {
            return Err(Cause::damaged("it has fewer bands than the cube that it belongs to"));
        }
        let bytes = &bytes[self.offset as usize..];
        macro_rules! read {
            ($kind:ty) => {
                match self.is_big_endian {
                    true => self.gathered(bytes, plan, |word| <$kind>::from_be_bytes(word) as f32),
                    false => self.gathered(bytes, plan, |word| <$kind>::from_le_bytes(word) as f32),
                }
            };
        }
        Ok(match self.data_type {
            1 => read!(u8),
            2 => read!(i16),
            3 => read!(i32),
            4 => read!(f32),
            5 => read!(f64),
            12 => read!(u16),
            13 => read!(u32),
            14 => read!(i64),
            _ => read!(u64),
        })
    }

    fn gathered<const N: usize>(&self, bytes: &[u8], plan: &Plan, number: impl Fn([u8; N]) -> f32 + Sync) -> Vec<f32> {
        let (samples, lines, depth) = (self.samples as usize, self.lines as usize, plan.sources.len());
        let [sample_step, line_step, band_step] = match self.interleave {
            Interleave::Bsq => [1, samples, samples * lines],
            Interleave::Bil => [1, samples * self.bands, samples],
            Interleave::Bip => [self.bands, samples * self.bands, 1],
        };
        let (words, ignored) = (bytes.as_chunks::<N>().0, self.ignored.map_or(f32::NAN, |ignored| ignored as f32));
        let mut values = vec![0.0; samples * lines * depth];
        // A few pixels at a time, so that neither side of the transposing leaves the processor's cache.
        const PIXELS: usize = 32;
        values.par_chunks_mut(samples * depth).enumerate().for_each(|(line, row)| {
            for (block, spectra) in row.chunks_mut(PIXELS * depth).enumerate() {
                for (at, sources) in plan.sources.iter().enumerate() {
                    for &band in sources {
                        let [gain, offset] = self.corrections[band].map(|part| part / sources.len() as f32);
                        let first = line * line_step + band * band_step + block * PIXELS * sample_step;
                        for (value, word) in
                            spectra[at..].iter_mut().step_by(depth).zip(words[first..].iter().step_by(sample_step))
                        {
                            let read = number(*word);
                            *value += if read == ignored { f32::NAN } else { read * gain + offset };
                        }
                    }
                }
            }
        });
        values
    }
}
