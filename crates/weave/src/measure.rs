//! Measuring the weave in one picture.

use nalgebra::Vector2;
use selvedge_geometry::{Cancelled, Progress, spread};
use selvedge_imaging::{Mask, Picture};

use crate::lattice::{Fit, Followed, Local, are_threads, follow, survey};
use crate::plane::mean;
use crate::pyramid::{Cloth, Pyramid};
use crate::reading::{are_stripes, diameter_px, read_binding, spins};
use crate::{Draft, LocalSystem, Patch, System, Unreadable, Weave};

/// A lattice over less of the cloth than this is more likely the backing, seen through holes.
const LEAST_COVERAGE: f64 = 0.15;
/// Whole patches, and coverage. A single system must show over half of a small piece, or a third of a large one.
const LEAST_RIBS: [(f32, f64); 2] = [(3.5, 0.5), (11.0, 0.3)];
/// Less cloth than this cannot hold ten of the finest threads each way.
const LEAST_AREA_PX: u64 = 1600;
/// Neighbouring pixels that differ by less than this share, on average, show only the steps of eight bits.
const LEAST_CONTRAST: f32 = 0.002;
const PLACES_FOR_PROOF: usize = 7;
const BLOCKS_FOR_BINDING: usize = 5;
const PATCHES_FOR_YARN: usize = 24;

/// Reads the threads within the mask, or in the whole picture. They should lie three pixels apart or more.
pub fn measure(picture: &Picture, mask: Option<&Mask>, progress: &Progress) -> Result<Weave, Cancelled> {
    progress.report("Looking for threads", 0.0)?;
    let Some(cloth) = Cloth::of(picture, mask).filter(|cloth| cloth.mask.area() >= LEAST_AREA_PX) else {
        return Ok(Weave::unreadable(Unreadable::TooSmall));
    };
    let tones = cloth.tones();
    for (fit, seed_px) in survey(&tones, progress)? {
        let followed = follow(&tones, &fit, seed_px, progress)?;
        if !is_enough(&fit, &followed) {
            continue;
        }
        let places = clearest(&followed, PLACES_FOR_PROOF);
        if are_threads(&fit, &places, &tones) && !are_stripes(fit.systems, &places, picture, &tones) {
            progress.report("Reading the binding", 0.9)?;
            return Ok(read(&fit, &followed, &tones));
        }
    }
    Ok(Weave::unreadable(why_unreadable(&tones)))
}

fn is_enough(fit: &Fit, followed: &Followed) -> bool {
    let (patches, coverage) = (followed.area(), followed.coverage());
    match fit.systems {
        2 => coverage >= LEAST_COVERAGE,
        _ => LEAST_RIBS
            .iter()
            .any(|&(least_patches, least_coverage)| patches >= least_patches && coverage >= least_coverage),
    }
}

fn read(fit: &Fit, followed: &Followed, tones: &Pyramid) -> Weave {
    let waves = [0, 1].map(|system| followed.mean_wave(system));
    let is_swapped = fit.systems == 2 && waves[0].normalize().x.abs() < waves[1].normalize().x.abs();
    let counted = &if is_swapped { [1, 0] } else { [0, 1] }[..fit.systems];
    let (binding, draft) =
        (fit.systems == 2).then(|| read_binding(fit, &clearest(followed, BLOCKS_FOR_BINDING), tones)).unzip();
    let places = clearest(followed, PATCHES_FOR_YARN);
    // What shows on a rib is the yarn that covers it.
    let spins = if fit.systems == 2 { spins(&places, tones) } else { [None; 2] };
    let system = |&system: &usize| System {
        angle_deg: angle_deg(waves[system]),
        spacing_px: waves[system].norm().recip().into(),
        spacing_range_px: spacing_range_px(followed, system, waves[system].norm().recip()),
        diameter_px: diameter_px(system, &places, tones),
        spin: spins[system],
    };
    let patch = |local: &Local| Patch {
        centre_px: local.centre_px.cast() + tones.origin_px,
        size_px: followed.size_px.into(),
        systems: counted.iter().map(|&system| local_system(local, system, angle_deg(waves[system]))).collect(),
    };
    Weave {
        systems: counted.iter().map(system).collect(),
        unreadable: None,
        binding,
        draft: draft.flatten().map(|draft| as_seen(&draft, waves, is_swapped)),
        patches: followed.found().map(patch).collect(),
        coverage: followed.coverage(),
    }
}

fn why_unreadable(tones: &Pyramid) -> Unreadable {
    let plane = &tones.levels[0];
    let pairs = spread(plane.height(), 64).flat_map(|y| plane.row(y).windows(2));
    let contrast = mean(pairs.map(|pair| (pair[0] - pair[1]).abs()));
    if contrast < LEAST_CONTRAST { Unreadable::Featureless } else { Unreadable::NoThreads }
}

/// Up to `most` patches, spread over the clearer half.
fn clearest(followed: &Followed, most: usize) -> Vec<Local> {
    let clarity = |(local, cloth): (&Local, f32)| cloth * (local.clarity[0] + local.clarity[1]);
    let usual = selvedge_geometry::median(&mut followed.weighed().map(clarity).collect::<Vec<_>>());
    let clear: Vec<_> = followed.weighed().filter(|&patch| clarity(patch) >= usual).map(|patch| patch.0).collect();
    spread(clear.len(), most).map(|at| *clear[at]).collect()
}

/// The way that threads run, from the wave across them.
fn angle_deg(wave: Vector2<f32>) -> f64 {
    (f64::from(wave.y.atan2(wave.x)).to_degrees() + 270.0) % 180.0
}

fn spacing_range_px(followed: &Followed, system: usize, mean_px: f32) -> [f64; 2] {
    let mut spacings: Vec<_> = followed.found().map(|local| local.lattice.spacing_px(system)).collect();
    spacings.sort_by(f32::total_cmp);
    let tail = spacings.len() / 20;
    [spacings[tail].min(mean_px), spacings[spacings.len() - 1 - tail].max(mean_px)].map(f64::from)
}

fn local_system(local: &Local, system: usize, mean_deg: f64) -> LocalSystem {
    let wave = local.lattice.0[system];
    let angle_deg = mean_deg + (angle_deg(wave) - mean_deg + 270.0) % 180.0 - 90.0;
    let unphased = LocalSystem { angle_deg, spacing_px: local.lattice.spacing_px(system).into(), phase: 0.0 };
    LocalSystem { phase: f64::from(local.phases[system]) * unphased.across().dot(&wave.cast()).signum(), ..unphased }
}

/// With the more upright system in the columns, and not mirrored, so that a twill keeps its hand.
fn as_seen(draft: &Draft, waves: [Vector2<f32>; 2], is_swapped: bool) -> Draft {
    let (columns, rows) = (draft.columns, draft.rows());
    let is_mirrored = (waves[0].perp(&waves[1]) < 0.0) != is_swapped;
    let cell = |column: usize, row: usize| {
        draft.cells[row * columns + if is_mirrored { columns - 1 - column } else { column }]
    };
    if is_swapped {
        Draft::from_fn(rows, columns, |column, row| !cell(row, column))
    } else {
        Draft::from_fn(columns, rows, cell)
    }
}
