//! Sharing a budget of triangles between a garment and everything else.

use rayon::prelude::*;
use selvedge_formats::scan::show::{Part, Surface};
use selvedge_formats::scan::{BudgetError, Node};

use crate::error::About;
use crate::{Result, Work};

/// Fewer show nothing of a shape.
const LEAST_TRIANGLES: usize = 8;
/// What a mannequin or a loose fragment keeps before the garment is served.
const TRIANGLES_A_NODE: usize = 1500;
/// The least and the most of the budget that they keep in all.
const OTHERS_SHARE: [f64; 2] = [0.12, 0.5];
/// However coarse the cloth becomes, a fragment is not raised further than this to stay clear of it.
const MOST_RAISE_M: f64 = 0.01;

/// Fits the garment, which is the first part, and the fragments on it. Returns what is left for `others`. Each
/// triangle counts for `faces`.
///
/// They are served first, since fragments lie close on their cloth only while both keep the drape's own triangles.
pub(super) fn fit(work: &Work, parts: &mut [Part], others: &[Node], most: usize, faces: usize) -> Result<usize> {
    let allowed = most / faces;
    let count = |parts: &[Part]| parts.iter().map(Part::triangles).sum::<usize>();
    let counts = || others.iter().map(|node| node.scan.mesh.triangles.len());
    let floor = |surface: &Surface| surface.mesh.triangles.len().min(LEAST_TRIANGLES);
    let least: usize = parts.iter().flat_map(|part| &part.surfaces).map(floor).sum();
    let others_least: usize = counts().map(|count| count.min(LEAST_TRIANGLES)).sum();
    if allowed < least + others_least {
        return Err(BudgetError::TooFewTriangles { allowed: most, needed: faces * (least + others_least) })
            .about("The export");
    }
    let [low, high] = OTHERS_SHARE.map(|share| (share * allowed as f64) as usize);
    let kept =
        (TRIANGLES_A_NODE * others.len()).clamp(low, high).min(counts().sum()).clamp(others_least, allowed - least);
    if count(parts) > allowed - kept {
        work.progress.report("Simplifying", 0.0)?;
        let share = (allowed - kept - least) as f64 / (count(parts) - least) as f64;
        let reduce = |surface: &mut Surface| {
            let triangles = floor(surface) + ((surface.mesh.triangles.len() - floor(surface)) as f64 * share) as usize;
            let (simpler, moved_m) = surface.simplified(triangles, &work.progress)?;
            *surface = simpler;
            Ok(moved_m)
        };
        let moved = parts.par_iter_mut().map(|part| part.surfaces.par_iter_mut().map(reduce).collect());
        let moved: Vec<Vec<f64>> = moved.collect::<Result<_>>()?;
        let most = |own: &[f64]| own.iter().copied().fold(0.0, f64::max);
        for (part, own) in parts.iter_mut().zip(&moved).skip(1) {
            let raise_m = (most(&moved[0]) + most(own)).min(MOST_RAISE_M) as f32;
            part.surfaces.iter_mut().for_each(|surface| raise(surface, raise_m));
        }
    }
    Ok(allowed - count(parts))
}

fn raise(surface: &mut Surface, metres: f32) {
    surface.mesh.positions.iter_mut().zip(&surface.mesh.normals).for_each(|(place, normal)| *place += normal * metres);
    for shape in &mut surface.shapes {
        shape.shifts.iter_mut().zip(&shape.turns).for_each(|(shift, turn)| *shift += turn * metres);
    }
}
