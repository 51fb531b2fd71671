//! A woven cloth whose fibres, dyes and stain are known. Its spectra are made up, with dips where the fibres have them.

use selvedge_imaging::Mask;
use selvedge_spectra::{Bands, Cube};

/// The middles and depths of the dips of cellulose, of keratin and of fibroin.
const FIBRES: [&[(f32, f32)]; 3] = [
    &[(1215.0, 0.10), (1490.0, 0.40), (1780.0, 0.12), (1935.0, 0.45), (2105.0, 0.50), (2275.0, 0.30)],
    &[(1190.0, 0.12), (1505.0, 0.32), (1730.0, 0.25), (1940.0, 0.45), (2055.0, 0.35), (2180.0, 0.38), (2290.0, 0.30)],
    &[(1190.0, 0.06), (1555.0, 0.36), (1710.0, 0.14), (1965.0, 0.35), (2050.0, 0.42), (2205.0, 0.42)],
];

#[derive(Clone, Copy)]
pub struct Cloth {
    pub size: (u32, u32),
    pub bands: usize,
    pub range_nm: [f32; 2],
    pub seed: u64,
    /// At its middle and in the blue, as a logarithm.
    pub stain: f32,
    pub noise: f32,
    /// How much the dye of the pattern absorbs in the infrared.
    pub dye_tail: f32,
}

impl Cloth {
    pub fn new(seed: u64) -> Self {
        Self { size: (96, 72), bands: 100, range_nm: [400.0, 2400.0], seed, stain: 1.2, noise: 0.004, dye_tail: 0.0 }
    }

    /// Three upright stripes.
    pub fn fibre(&self, x: u32) -> u8 {
        (3 * x / self.size.0) as u8
    }

    /// How far a pixel is from the stain's middle, in its radii.
    fn away(&self, x: u32, y: u32) -> f32 {
        let middle = [0.3 + 0.07 * (self.seed % 5) as f32, 0.55 - 0.04 * (self.seed % 3) as f32];
        let [across, down] = [x as f32 - middle[0] * self.size.0 as f32, y as f32 - middle[1] * self.size.1 as f32];
        across.hypot(down) / (0.25 * self.size.1 as f32)
    }

    pub fn around_stain(&self, radii: f32) -> Mask {
        Mask::from_fn(self.size.0, self.size.1, |x, y| self.away(x, y) < radii)
    }

    pub fn cube(&self) -> Cube {
        let [first, last] = self.range_nm;
        let places: Vec<_> =
            (0..self.bands).map(|at| first + (last - first) * at as f32 / (self.bands - 1) as f32).collect();
        let each = |value: &dyn Fn(f32) -> f32| places.iter().map(|&nm| value(nm)).collect::<Vec<_>>();
        let dip = |nm: f32, middle: f32, width: f32| (-((nm - middle) / width).powi(2)).exp();
        let fibres =
            FIBRES.map(|dips| each(&|nm| dips.iter().map(|&(middle, depth)| depth * dip(nm, middle, 55.0)).sum()));
        let dye = each(&|nm| 1.3 * dip(nm, 520.0, 60.0) + self.dye_tail * dip(nm, 1620.0, 60.0));
        let stain = each(&|nm| self.stain * (-(nm - 400.0) / 160.0).exp());
        let (mut random, mut values) = (fastrand::Rng::with_seed(self.seed), Vec::new());
        for (x, y) in Mask::full(self.size.0, self.size.1).pixels() {
            let shade = 0.62 + 0.12 * (x as f32 * 1.9).sin() * (y as f32 * 1.7).sin() + 0.05 * random.f32();
            let (dyed, depth) = (f32::from((y / 4 + x / 9) % 3 == 0), (1.0 - self.away(x, y).powi(4)).max(0.0));
            let (fibre, thickness) = (&fibres[usize::from(self.fibre(x))], 0.9 + 0.2 * random.f32());
            values.extend((0..self.bands).map(|at| {
                let noise = 2.45 * self.noise * (random.f32() - random.f32());
                shade * (-thickness * fibre[at] - dyed * dye[at] - depth * stain[at]).exp() + noise
            }));
        }
        Cube::new(self.size, Bands { places, are_wavelengths: true }, values).expect("the cloth is lit")
    }
}
