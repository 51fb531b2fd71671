//! Peirce's cantilever: a strip cut along the warp is clamped level, and sinks under its own weight.

use nalgebra::Point2;
use selvedge_geometry::{Mesh, Progress};

use super::{Specimen, SwatchError, check_edge};
use crate::Fabric;

const WIDTH_M: f32 = 0.025;

#[derive(Clone, Debug, PartialEq)]
pub struct Cantilever {
    /// How far the tip reaches out from the clamp, and how far it drops.
    pub tip_m: [f64; 2],
    pub at_rest: bool,
    /// The clamp's edge is at the origin.
    pub mesh: Mesh,
}

pub fn cantilever(fabric: &Fabric, length_m: f64, edge_m: f64, progress: &Progress) -> Result<Cantilever, SwatchError> {
    if !(0.01..=0.5).contains(&length_m) {
        return Err(SwatchError::Length(1000.0 * length_m));
    }
    check_edge(edge_m, 1.0, 25.0)?;
    let (length, edge) = (length_m as f32, edge_m as f32);
    let (rows, cells) = ((length / (0.75_f32.sqrt() * edge)).round().max(2.0) as i32, (WIDTH_M / edge).round() as i32);
    let (mut strip, mut last) = (Specimen::default(), Vec::new());
    for row in -1..=rows {
        // Every other row is set over by half a cell, with half a cell at each end.
        let halves = (0..=2 * cells).filter(|half| (half + row) % 2 == 0 || half % (2 * cells) == 0);
        let place =
            |half: i32| Point2::new(length * row as f32 / rows as f32, WIDTH_M * half as f32 / (2 * cells) as f32);
        let nodes: Vec<_> = halves.map(|half| strip.add_node(place(half), 0.0, row <= 0)).collect();
        if !last.is_empty() {
            strip.join(&last, &nodes);
        }
        last = nodes;
    }
    let (mesh, at_rest) = strip.hang(fabric, edge, length, progress)?;
    let tip =
        last.iter().map(|&node| mesh.point(node as usize).coords).sum::<nalgebra::Vector3<f64>>() / last.len() as f64;
    Ok(Cantilever { tip_m: [tip.x, -tip.y], at_rest, mesh })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GRAVITY;

    /// Drop over reach of the heavy elastica, for weight × length³ / bending of 1, 10 and 100.
    #[test]
    fn a_strip_hangs_as_the_elastica_does() {
        for (gamma, exact) in [(1.0, 0.1246_f64), (10.0, 1.067), (100.0, 5.888)] {
            let warp = 0.18 * GRAVITY * 0.1_f64.powi(3) / gamma;
            let fabric = Fabric { bending_n_m: [warp, warp / 2.0], ..Fabric::default() };
            let found = cantilever(&fabric, 0.1, 0.004, &Progress::default()).unwrap();
            let angle = found.tip_m[1].atan2(found.tip_m[0]);
            assert!(found.at_rest && (angle / exact.atan() - 1.0).abs() < 0.03, "{gamma}: {:?}", found.tip_m);
        }
    }

    #[test]
    fn a_measured_fabric_reaches_peirces_angle_at_twice_its_bending_length() {
        let fabric = Fabric::from_measures("gauze", 0.012, 0.000_05, [0.02, 0.015]).unwrap();
        let [reach, drop] = cantilever(&fabric, 0.04, 0.002, &Progress::default()).unwrap().tip_m;
        assert!((drop.atan2(reach).to_degrees() - 41.5).abs() < 1.5, "{reach} {drop}");
    }

    #[test]
    fn sizes_that_make_no_sense_are_refused() {
        let refused = |length, edge| cantilever(&Fabric::default(), length, edge, &Progress::default()).unwrap_err();
        assert!(matches!(refused(f64::NAN, 0.005), SwatchError::Length(_)));
        assert!(matches!(refused(0.1, 0.0), SwatchError::Edge { .. }));
    }
}
