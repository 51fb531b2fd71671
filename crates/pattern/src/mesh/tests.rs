use std::collections::HashMap;
use std::f64::consts::PI;

use nalgebra::Point2;
use proptest::prelude::*;

use super::*;
use crate::{Curve, Edge, EdgeId, Pleat, Side, Slit, Stretch};

fn rectangle(pattern: &mut Pattern, width: f64, height: f64) -> [EdgeId; 4] {
    let piece = pattern.add_polygon("panel", &[[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]);
    [0, 1, 2, 3].map(|edge| piece.outline[edge].id)
}

fn cut(pattern: &mut Pattern, start: [f64; 2], end: [f64; 2], curve: Curve) -> [EdgeId; 2] {
    let lips = [pattern.ids.edge(), pattern.ids.edge()];
    pattern.pieces[0]
        .slits
        .push(Slit { line: Edge::new(lips[0], start.into(), end.into(), curve), right_lip: lips[1] });
    lips
}

fn area(mesh: &PatternMesh) -> f64 {
    let areas =
        mesh.triangles.iter().map(|t| t.map(|v| mesh.flat[v as usize])).map(|[a, b, c]| (b - a).perp(&(c - a)) / 2.0);
    areas.inspect(|area| assert!(*area > 0.0)).sum()
}

/// For each edge of the sewn mesh: how many triangles it has, and its flat length.
fn sewn_edges(mesh: &PatternMesh) -> HashMap<[u32; 2], (usize, f64)> {
    let mut label: Vec<_> = (0..mesh.flat.len() as u32).collect();
    for pair in mesh.sewn() {
        let [old, new] = pair.map(|vertex| label[vertex as usize]);
        label.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    let mut edges = HashMap::new();
    for side in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|s| s.map(|v| v as usize)) {
        let [a, b] = side.map(|vertex| label[vertex]);
        assert_ne!(a, b, "sewing collapsed an edge");
        edges.entry([a.min(b), a.max(b)]).or_insert((0, (mesh.flat[side[0]] - mesh.flat[side[1]]).norm())).0 += 1;
    }
    edges
}

fn unsewn_length(mesh: &PatternMesh) -> f64 {
    sewn_edges(mesh).values().filter(|(count, _)| *count == 1).map(|(_, length)| length).sum()
}

#[test]
fn a_rectangle_becomes_nearly_equilateral_triangles_of_the_size_asked_for() {
    let mut pattern = Pattern::default();
    rectangle(&mut pattern, 0.53, 0.41);
    let mesh = PatternMesh::new(&pattern, 0.02).unwrap();
    assert!((area(&mesh) - 0.53 * 0.41).abs() < 1e-12);
    assert!(sewn_edges(&mesh).values().all(|(_, length)| (0.012..0.032).contains(length)));
}

#[test]
fn a_small_disc_keeps_its_area_at_coarse_edges() {
    let mut pattern = Pattern::default();
    let disc = pattern.add_polygon("disc", &[[-0.03, 0.0], [0.03, 0.0]]);
    disc.outline.iter_mut().for_each(|edge| edge.curve = Curve::Arc(-PI));
    assert!((area(&PatternMesh::new(&pattern, 0.025).unwrap()) / (PI * 0.0009) - 1.0).abs() < 0.01);
}

#[test]
fn a_gore_sewn_into_a_slit_leaves_only_the_outline_and_its_hem_open() {
    let mut pattern = Pattern::default();
    rectangle(&mut pattern, 0.6, 0.8);
    let [left, right] = cut(&mut pattern, [0.27, 0.0], [0.27, 0.5], Curve::Straight);
    let gore = pattern.add_polygon("gore", &[[-0.3, 0.0], [0.3, 0.0], [0.0, 0.4]]).outline.clone();
    pattern.sew(Stretch::along(right), Stretch::along(gore[1].id));
    pattern.sew(Stretch::along(left), Stretch::against(gore[2].id));
    let mesh = PatternMesh::new(&pattern, 0.03).unwrap();
    assert!((unsewn_length(&mesh) - 3.4).abs() < 0.001);
    assert!(mesh.seams[1].pairs.iter().rev().skip(1).all(|pair| mesh.flat[pair[0] as usize].x < 0.27));
}

#[test]
fn slits_may_be_free_curved_or_start_from_one_another() {
    let mut pattern = Pattern::default();
    rectangle(&mut pattern, 0.6, 0.8);
    cut(&mut pattern, [0.2, 0.6], [0.4, 0.6], Curve::Straight);
    cut(&mut pattern, [0.31, 0.45], [0.31, 0.6], Curve::Straight);
    cut(&mut pattern, [0.2, 0.2], [0.4, 0.2], Curve::Arc(PI));
    let mesh = PatternMesh::new(&pattern, 0.02).unwrap();
    assert!((unsewn_length(&mesh) - (2.8 + 0.4 + 0.3 + 0.2 * PI)).abs() < 0.005);
    assert!((area(&mesh) / 0.48 - 1.0).abs() < 0.002);
}

#[test]
fn a_half_on_the_fold_is_opened_out_and_sewn_to_its_mirror_image() {
    let mut pattern = Pattern::default();
    let [_, side, _, fold] = rectangle(&mut pattern, 0.3, 0.5);
    pattern.pieces[0].on_fold = Some(fold);
    cut(&mut pattern, [0.0, 0.5], [0.0, 0.4], Curve::Straight);
    pattern.sew(Stretch::new(side, 0.0, 0.5), Stretch { mirrored: true, ..Stretch::new(side, 0.0, 0.5) });
    let mesh = PatternMesh::new(&pattern, 0.025).unwrap();
    assert!((unsewn_length(&mesh) - (1.2 + 0.5 + 0.2)).abs() < 0.001);
    for [a, b] in mesh.sewn().map(|pair| pair.map(|vertex| mesh.flat[vertex as usize])) {
        assert!(a.y < 0.2501 && (Point2::new(-a.x, a.y) - b).norm() < 1e-9);
    }
}

#[test]
fn a_pleat_catches_three_layers_in_the_seam() {
    let mut pattern = Pattern::default();
    let (skirt, band) = (rectangle(&mut pattern, 0.5, 0.3), rectangle(&mut pattern, 0.4, 0.05));
    let pleats = vec![Pleat { at_m: 0.2, depth_m: 0.05 }];
    pattern.sew(Stretch::along(band[0]), Side { stretches: vec![Stretch::along(skirt[0])], pleats });
    let mesh = PatternMesh::new(&pattern, 0.025).unwrap();
    let x = |vertex: u32| (1000.0 * mesh.flat[vertex as usize].x).round();
    let mut caught: Vec<_> = mesh.sewn().filter(|pair| x(pair[0]) == 175.0).map(|pair| x(pair[1])).collect();
    caught.sort_by(f64::total_cmp);
    assert_eq!(caught, [175.0, 225.0, 275.0]);
    assert!(pattern.warnings().is_empty());
}

#[test]
fn a_bag_sewn_all_round_is_a_closed_surface() {
    let mut pattern = Pattern::default();
    let corners = [[0.0, 0.0], [0.3, 0.0], [0.1, 0.08]];
    let [front, back] = ["front", "back"].map(|name| pattern.add_polygon(name, &corners).outline.clone());
    for (a, b) in front.iter().zip(&back) {
        pattern.sew(Stretch::along(a.id), Stretch::along(b.id));
    }
    assert!(sewn_edges(&PatternMesh::new(&pattern, 0.02).unwrap()).values().all(|(count, _)| *count == 2));
}

#[test]
fn too_fine_a_mesh_is_refused_at_once() {
    let mut pattern = Pattern::default();
    rectangle(&mut pattern, 3.0, 3.0);
    assert!(matches!(PatternMesh::new(&pattern, 0.001), Err(PatternError::TooFine { .. })));
    assert!(matches!(PatternMesh::new(&pattern, f64::NAN), Err(PatternError::EdgeLength(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_stretches_gather_evenly_on_to_any_others(
        radii in prop::collection::vec(0.1..0.3, 5..9),
        bulge in -0.3..0.3,
        [from, to] in [0.0..0.4, 0.6..1.0],
        width in 0.1..0.5,
        edge_m in 0.01..0.06,
    ) {
        let corner = |(k, r): (usize, &f64)| [0.0, PI / 2.0].map(|lag| r * (2.0 * PI * k as f64 / radii.len() as f64 - lag).cos());
        let mut pattern = Pattern::default();
        let star = pattern.add_polygon("star", &radii.iter().enumerate().map(corner).collect::<Vec<_>>());
        star.outline[1].curve = Curve::Arc(bulge);
        let side = vec![Stretch::new(star.outline[0].id, from, 1.0), Stretch::new(star.outline[1].id, 0.0, to)];
        let band = rectangle(&mut pattern, width, 0.1);
        let sewn = pattern.sewn_length(&side.clone().into()) + width;
        pattern.sew(side, Stretch::against(band[2]));

        let mesh = PatternMesh::new(&pattern, edge_m).unwrap();
        let rim: f64 = pattern.pieces.iter().flat_map(|piece| &piece.outline).map(Edge::length).sum();
        prop_assert!((area(&mesh) / pattern.area() - 1.0).abs() < 0.01);
        prop_assert!((unsewn_length(&mesh) - (rim - sewn)).abs() < 0.55 * edge_m);
        prop_assert!(sewn_edges(&mesh).values().all(|(count, _)| *count <= 2));
    }
}
