//! What holds for a whole set of photographs, found on a sample of their pixels: the tone, and the stray light.

use nalgebra::Vector3;
use selvedge_geometry::median;

use crate::fit::{Fit, LANES, Stray};
use crate::shot::{Curve, Reading, Tone};

const ROUNDS: usize = 5;
/// Pixels darker than this share of the bright ones are mostly backdrop and noise.
const DARKEST_SHARE: f32 = 0.08;
/// The usual tone gives way only to one that leaves less than this share of its error.
const CLEARLY_BETTER: f32 = 0.6;
/// Black level and room light can be told apart only if the bright pixels are this much brighter than the dark.
const LEAST_RANGE: f32 = 1.2;

pub struct Calibration {
    pub tone: Tone,
    pub stray: Stray,
    /// For each photograph, its median residual as a share of the pixels' mean brightness.
    pub misfits: Vec<f32>,
    /// The median residual in the file's own numbers, by which two tones can be compared.
    code_error: f32,
    /// The albedo that nearly all pixels stay under, in their strongest channel.
    pub brightest: f32,
}

impl Calibration {
    /// `samples` holds the same pixels of each photograph. `None` if none of them is lit.
    pub fn find(lights: &[Vector3<f32>], samples: &[Vec<[u16; 3]>], tone: Tone, is_sure: bool) -> Option<Self> {
        let other = if tone == Tone::Srgb { Tone::Linear } else { Tone::Srgb };
        let (usual, rival) = rayon::join(
            || Self::with(lights, samples, tone),
            || (!is_sure).then(|| Self::with(lights, samples, other))?,
        );
        let usual = usual?;
        // An error under a fifth of a level of 255 is rounding, and favours neither.
        Some(rival.filter(|rival| rival.code_error + 0.2 / 255.0 < CLEARLY_BETTER * usual.code_error).unwrap_or(usual))
    }

    fn with(lights: &[Vector3<f32>], samples: &[Vec<[u16; 3]>], tone: Tone) -> Option<Self> {
        let (pixels, mut stray) = (bright_pixels(samples, &Curve::of(tone)), Stray::default());
        for _ in 0..ROUNDS {
            let mut found = Vec::new();
            fit_each(lights, &pixels, stray, |fit, lane, _| {
                found.extend(fit.own_stray(lane).map(|own| (fit.means[lane], own)));
            });
            if found.len() < LANES.max(pixels.len() / 2) {
                break;
            }
            stray = line_through(found);
        }
        let code = |light: f32| if tone == Tone::Srgb { light.max(0.0).powf(1.0 / 2.2) } else { light };
        let (mut misfits, mut errors, mut albedos) = (vec![Vec::new(); lights.len()], Vec::new(), Vec::new());
        fit_each(lights, &pixels, stray, |fit, lane, pixel| {
            albedos.extend(fit.facet(lane).map(|facet| facet.norm() * pixel.strongest));
            for (seen, expected) in fit.trusted(lane) {
                errors.push((code(seen + fit.strays[lane]) - code(expected + fit.strays[lane])).abs());
            }
            let facet = fit.facet(lane).unwrap_or_default();
            for ((misfits, light), reading) in misfits.iter_mut().zip(lights).zip(&pixel.readings) {
                let expected = (facet.dot(light).max(0.0) + fit.strays[lane]).clamp(0.0, 1.0);
                misfits.push((reading.light() - expected).abs() / fit.means[lane]);
            }
        });
        albedos.sort_unstable_by(f32::total_cmp);
        let brightest = *albedos.get(albedos.len() * 98 / 100)?;
        let misfits = misfits.iter_mut().map(|all| median(all)).collect();
        Some(Self { tone, stray, misfits, code_error: median(&mut errors), brightest })
    }
}

struct Pixel {
    readings: Vec<Reading>,
    sum: f32,
    /// Its strongest channel, as a multiple of its brightness.
    strongest: f32,
}

fn bright_pixels(samples: &[Vec<[u16; 3]>], curve: &Curve) -> Vec<Pixel> {
    let pixel = |at: usize| {
        let (readings, tints): (Vec<_>, Vec<_>) = samples.iter().map(|codes| curve.read(codes[at])).unzip();
        let sum: f32 = readings.iter().map(|reading| reading.light()).sum();
        let [red, green] = [0, 1].map(|channel| tints.iter().map(|tint| tint[channel]).sum::<f32>() / sum);
        Pixel { readings, sum, strongest: 1.0 + red.max(green).max(-red - green) }
    };
    let mut pixels: Vec<_> = (0..samples.first().map_or(0, Vec::len)).map(pixel).filter(|one| one.sum > 0.0).collect();
    pixels.sort_by(|a, b| a.sum.total_cmp(&b.sum));
    let darkest = DARKEST_SHARE * pixels.get(pixels.len() * 95 / 100).map_or(0.0, |bright| bright.sum);
    pixels.retain(|pixel| pixel.sum > darkest);
    pixels
}

fn fit_each(lights: &[Vector3<f32>], pixels: &[Pixel], stray: Stray, mut visit: impl FnMut(&Fit, usize, &Pixel)) {
    let mut fit = Fit::new(lights);
    for block in pixels.chunks(LANES) {
        fit.run(|light| std::array::from_fn(|lane| block[lane % block.len()].readings[light]), stray);
        block.iter().enumerate().for_each(|(lane, pixel)| visit(&fit, lane, pixel));
    }
}

/// Tukey's resistant line through pixels' mean brightnesses and stray lights, which come darkest first.
fn line_through(found: Vec<(f32, f32)>) -> Stray {
    let middle = |part: &[(f32, f32)], value: &dyn Fn(f32, f32) -> f32| {
        median(&mut part.iter().map(|&(mean, stray)| value(mean, stray)).collect::<Vec<_>>())
    };
    let thirds = [&found[..found.len() / 3], &found[2 * found.len() / 3..]];
    let [dark, bright] = thirds.map(|third| (middle(third, &|mean, _| mean), middle(third, &|_, stray| stray)));
    if bright.0 < LEAST_RANGE * dark.0 {
        return Stray { level: 0.0, share: middle(&found, &|mean, stray| stray / mean) };
    }
    let share = (bright.1 - dark.1) / (bright.0 - dark.0);
    Stray { level: middle(&found, &|mean, stray| stray - share * mean), share }
}
