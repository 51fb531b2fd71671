//! Sharing a budget of triangles between a garment and everything else.

use rayon::prelude::*;
use selvedge_formats::scan::show::{Part, Surface};
use selvedge_formats::scan::{Budget, BudgetError, Node, fit_budget};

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

/// Fits the garment, which is the first part, and the fragments on it; then returns the support and the loose fragments,
/// fitted into what is left. Each triangle counts for `faces`, but those of the support, which is closed, count once.
///
/// The parts are served first, since fragments lie close on their cloth only while both keep the drape's own triangles.
pub(super) fn fit(
    work: &Work,
    parts: &mut [Part],
    (support, loose): (&[Node], &[Node]),
    budget: Budget,
    faces: usize,
) -> Result<Vec<Node>> {
    let fitted = |nodes: &[Node], max_triangles| {
        fit_budget(nodes, Budget { max_triangles, ..budget }, &work.progress).about("The export")
    };
    let Some(most) = budget.max_triangles else { return fitted(&[support, loose].concat(), None) };
    let count = |nodes: &[Node], most_each: usize| -> usize {
        nodes.iter().map(|node| node.scan.mesh.triangles.len().min(most_each)).sum()
    };
    let others_cost = |most_each| count(support, most_each) + faces * count(loose, most_each);
    let least = faces * parts.iter().flat_map(|part| &part.surfaces).map(floor).sum::<usize>();
    let others_least = others_cost(LEAST_TRIANGLES);
    if most < least + others_least {
        return Err(BudgetError::TooFewTriangles { allowed: most, needed: least + others_least }).about("The export");
    }
    let [low, high] = OTHERS_SHARE.map(|share| (share * most as f64) as usize);
    let kept = others_cost(TRIANGLES_A_NODE).clamp(low, high).min(others_cost(usize::MAX));
    simplify(work, parts, (most - kept.clamp(others_least, most - least)) / faces)?;

    let left = most.saturating_sub(faces * triangles(parts));
    if faces == 1 {
        return fitted(&[support, loose].concat(), Some(left));
    }
    // The loose fragments are cut in the same proportion as the support, though small ones are spared. The support then
    // takes all that they leave.
    let in_proportion = count(loose, usize::MAX) as f64 * left as f64 / others_cost(usize::MAX).max(1) as f64;
    let spared = count(loose, TRIANGLES_A_NODE).min(left / 2 / faces).max(count(loose, LEAST_TRIANGLES));
    let room = left.saturating_sub(count(support, LEAST_TRIANGLES)) / faces;
    let loose = fitted(loose, Some((in_proportion as usize).max(spared).min(room)))?;
    Ok([fitted(support, Some(left.saturating_sub(faces * count(&loose, usize::MAX))))?, loose].concat())
}

fn triangles(parts: &[Part]) -> usize {
    parts.iter().map(Part::triangles).sum()
}

fn floor(surface: &Surface) -> usize {
    surface.mesh.triangles.len().min(LEAST_TRIANGLES)
}

/// Every surface gives up the same share of what it has above its floor.
fn simplify(work: &Work, parts: &mut [Part], allowed: usize) -> Result<()> {
    if triangles(parts) <= allowed {
        return Ok(());
    }
    work.progress.report("Simplifying", 0.0)?;
    let least: usize = parts.iter().flat_map(|part| &part.surfaces).map(floor).sum();
    let share = (allowed - least) as f64 / (triangles(parts) - least) as f64;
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
    Ok(())
}

fn raise(surface: &mut Surface, metres: f32) {
    surface.mesh.positions.iter_mut().zip(&surface.mesh.normals).for_each(|(place, normal)| *place += normal * metres);
    for shape in &mut surface.shapes {
        shape.shifts.iter_mut().zip(&shape.turns).for_each(|(shift, turn)| *shift += turn * metres);
    }
}
