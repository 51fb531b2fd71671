//! The finds that are learnt from.

use selvedge_sample::{ClothOptions, Decoration, FindOptions, SampleError, Tearing, Wear};

use crate::leaves::dead_leaves;

/// Any kind of find, with more of the hard kinds: badly worn, without a clear weave, mostly lost, or all strangers.
pub fn options(seed: u64) -> Result<FindOptions, SampleError> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut options = FindOptions::varied(seed, random.usize(10..20));
    if random.f64() < 0.35 {
        let ([age, fray, fading, stretch], worst) = ([(); 4].map(|()| random.f64()), Wear::BURIED);
        let (edge, fray, stretch) = (worst.edge * (0.6 + 0.8 * age), worst.fray * fray, worst.stretch * 1.4 * stretch);
        options.wear = Wear { edge, fray, fading: 0.5 + 0.5 * fading, stretch, ..options.wear };
    }
    if random.f64() < 0.3 {
        options.tearing =
            Tearing { ragged: 1.0, forks: 1.0, crossings: 0.0, inequality: 0.3 * random.f64(), ..options.tearing };
    }
    match random.u32(..25) {
        0 => options.missing = 0.7,
        1 => options.pieces = 1 + options.pieces / 3,
        2 => {
            (options.pieces, options.missing) = (10, 0.8);
            options.set_cloths(10, ClothOptions::varied)?;
        }
        _ => {}
    }
    let (is_rough, is_plain) = (random.f64() < 0.45, random.f64() < 0.2);
    for cloth in options.cloths.iter_mut().take(3) {
        if is_rough {
            let weave = cloth.weave.filter(|_| random.f64() < 0.25);
            *cloth = ClothOptions {
                weave,
                decoration: Decoration::Picture(dead_leaves(&mut random).into()),
                ..cloth.clone()
            };
        } else if is_plain && cloth.weave.is_some() {
            cloth.decoration = Decoration::Plain;
        }
    }
    Ok(options)
}
