//! Cusick's drape test: a 30 cm disc of cloth is held between two 18 cm plates, and its shadow is measured.

use std::f32::consts::TAU;

use nalgebra::Point2;
use selvedge_geometry::{Mesh, Progress};

use super::{Specimen, SwatchError, check_edge};
use crate::Fabric;

const PLATE_M: f32 = 0.09;
const CLOTH_M: f32 = 0.15;
/// No cloth is quite flat. Ripples this high, the same on every mesh, let it choose its own folds.
const RIPPLE_M: f32 = 0.0002;
const BEARINGS: usize = 720;
/// A fold must stand this far out from the hollows beside it to be counted.
const LEAST_FOLD_M: f32 = 0.002;

#[derive(Clone, Debug, PartialEq)]
pub struct Cusick {
    /// The shadow of the overhang, over its area: 0 for cloth that hangs straight down, and 1 for a board.
    pub drape_coefficient: f64,
    pub folds: usize,
    pub at_rest: bool,
    /// The overhang, with the plates' centre at the origin.
    pub mesh: Mesh,
}

pub fn cusick(fabric: &Fabric, edge_m: f64, progress: &Progress) -> Result<Cusick, SwatchError> {
    check_edge(edge_m, 2.0, 25.0)?;
    let (edge, overhang) = (edge_m as f32, CLOTH_M - PLATE_M);
    let rings = (overhang / (0.75_f32.sqrt() * edge)).round() as i32;
    let (mut disc, mut last) = (Specimen::default(), Vec::new());
    for ring in -1..=rings {
        let out = ring as f32 / rings as f32;
        let radius = PLATE_M + overhang * out;
        let count = (TAU * radius / edge).round() as usize;
        let node = |index: usize| {
            let bearing = TAU * (index as f32 + 0.5 * (ring & 1) as f32) / count as f32;
            let ripple: f32 = (2..=12).map(|waves| (waves as f32 * bearing + (waves * waves) as f32).sin()).sum();
            let flat = Point2::new(bearing.cos(), bearing.sin()) * radius;
            disc.add_node(flat, RIPPLE_M * ripple * out.max(0.0).powi(2), ring <= 0)
        };
        let mut nodes: Vec<_> = (0..count).map(node).collect();
        nodes.push(nodes[0]);
        if !last.is_empty() {
            disc.join(&last, &nodes);
        }
        last = nodes;
    }
    let (mesh, at_rest) = disc.hang(fabric, edge, overhang, progress)?;
    let shadow = shadow_of(&mesh);
    let mean_square = shadow.iter().map(|radius| radius * radius).sum::<f32>() / BEARINGS as f32;
    let coefficient = (mean_square - PLATE_M.powi(2)) / (CLOTH_M.powi(2) - PLATE_M.powi(2));
    Ok(Cusick { drape_coefficient: coefficient.clamp(0.0, 1.0).into(), folds: count_folds(shadow), at_rest, mesh })
}

/// How far the shadow reaches at each bearing.
fn shadow_of(mesh: &Mesh) -> Vec<f32> {
    let mut reach = vec![PLATE_M; BEARINGS];
    for [a, b, c] in (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let steps = ((to - from).norm() / (PLATE_M * TAU) * 4.0 * BEARINGS as f32) as usize + 1;
            for at in (0..steps).map(|step| from.lerp(&to, step as f32 / steps as f32)) {
                let bearing = ((at.z.atan2(at.x) / TAU + 1.0) * BEARINGS as f32) as usize % BEARINGS;
                reach[bearing] = reach[bearing].max(at.x.hypot(at.z));
            }
        }
    }
    reach
}

fn count_folds(mut shadow: Vec<f32>) -> usize {
    let deepest = (0..shadow.len()).min_by(|&a, &b| shadow[a].total_cmp(&shadow[b])).unwrap_or(0);
    shadow.rotate_left(deepest);
    let (mut folds, mut on_fold, mut extreme) = (0, false, shadow[0]);
    for radius in shadow {
        extreme = if on_fold { extreme.max(radius) } else { extreme.min(radius) };
        if (radius - extreme).abs() > LEAST_FOLD_M {
            (on_fold, extreme) = (!on_fold, radius);
            folds += usize::from(on_fold);
        }
    }
    folds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silk_hangs_closer_than_linen_and_felt_stands_out() {
        let test = |name| cusick(&Fabric::named(name).unwrap(), 0.01, &Progress::default()).unwrap();
        let [silk, linen, felt] = ["silk tabby", "linen tabby", "felt"].map(test);
        assert!(silk.at_rest && linen.at_rest && felt.at_rest);
        assert!(
            silk.drape_coefficient + 0.1 < linen.drape_coefficient
                && linen.drape_coefficient + 0.1 < felt.drape_coefficient
        );
        assert!(silk.folds >= 5 && silk.folds >= linen.folds);
    }

    #[test]
    fn folds_are_counted_and_ripples_are_not() {
        let outline = |waves: f32, height: f32| {
            (0..BEARINGS).map(move |at| height * (waves * TAU * at as f32 / BEARINGS as f32).sin())
        };
        assert_eq!(count_folds(outline(7.0, 0.01).zip(outline(90.0, 0.0005)).map(|(a, b)| 0.12 + a + b).collect()), 7);
        assert_eq!(count_folds(outline(90.0, 0.0005).collect()), 0);
    }
}
