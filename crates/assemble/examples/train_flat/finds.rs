//! The finds that are learnt from.

use selvedge_sample::{ClothOptions, Decoration, FindOptions, SampleError, Tearing, Wear};

use crate::leaves::{dead_leaves, sparse_leaves};

/// These seeds give finds that are mostly bare, where one line running on says much.
const SPARSE: std::ops::Range<u64> = 2300..2600;

/// Any kind of find, with more of the hard kinds: badly worn, without a clear weave, mostly lost, or all strangers.
pub fn options(seed: u64) -> Result<FindOptions, SampleError> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut options = FindOptions::varied(seed, random.usize(12..40));
    let (kind, [age, fray, fading, stretch, patchiness]) = (random.f64(), [(); 5].map(|()| random.f64()));
    // As plaster is.
    let chipped = Wear { edge: 0.003 + 0.02 * age, unevenness: 1.0, patchiness: patchiness.sqrt(), ..Wear::NONE };
    if kind < 0.55 {
        let (edge, fray, stretch) = (0.007 + 0.033 * age, (0.03 + 0.03 * age) * fray, 0.035 * stretch);
        let (fading, patchiness, holes) = (0.3 + 0.7 * fading, patchiness, 1.5 * options.wear.holes);
        options.wear = Wear { edge, fray, fading, stretch, patchiness, holes, ..options.wear };
    } else if kind < 0.7 {
        options.wear = chipped;
    }
    if random.f64() < 0.5 {
        let Tearing { roughness, inequality, .. } = options.tearing;
        let (roughness, inequality) = (roughness.sqrt(), inequality / 2.0);
        options.tearing = Tearing { ragged: 1.0, forks: 1.0, crossings: 0.0, roughness, inequality, ..options.tearing };
    }
    options.wear.blunting = (1.6 * random.f64() - 0.6).max(0.0);
    options.tearing.border = (2.0 * random.f64() - 0.7).clamp(0.0, 1.0);
    match random.u32(..25) {
        0 => options.missing = 0.7,
        1 => options.pieces = 1 + options.pieces / 3,
        2 => {
            (options.pieces, options.missing) = (10, 0.8);
            options.set_cloths(10, ClothOptions::varied)?;
        }
        _ => {}
    }
    let (is_rough, is_plain) = (random.f64() < 0.65, random.f64() < 0.3);
    for cloth in options.cloths.iter_mut().take(3) {
        if is_rough {
            let weave = cloth.weave.filter(|_| random.f64() < 0.15);
            *cloth = ClothOptions {
                weave,
                decoration: Decoration::Picture(dead_leaves(&mut random).into()),
                ..cloth.clone()
            };
        } else if is_plain && cloth.weave.is_some() {
            cloth.decoration = Decoration::Plain;
        }
    }
    if SPARSE.contains(&seed) {
        let decoration = Decoration::Picture(sparse_leaves(&mut random).into());
        options.cloths = vec![ClothOptions { weave: None, decoration, ..Default::default() }];
        options.tearing.roughness *= 0.3 + 0.7 * random.f64();
        if random.bool() {
            options.wear = Wear { blunting: options.wear.blunting, staining: 0.3 * fading, ..chipped };
        }
    }
    // Without threads to make out, smaller pictures teach as much, and sooner.
    if options.cloths.iter().all(|cloth| cloth.weave.is_none()) {
        options.px_per_cm = [options.px_per_cm[0] * (0.6 + 0.4 * random.f64()); 2];
    }
    Ok(options)
}
