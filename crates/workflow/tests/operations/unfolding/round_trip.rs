//! From a pattern to a drape, and back from nothing but the drape's shape and where its seams run.

use std::collections::{BTreeMap, HashSet};

use nalgebra::{Point2, Point3};
use selvedge_cloth::{Drape, DrapeOptions, Fabric, Support, drape};
use selvedge_geometry::{Mesh, Progress};
use selvedge_mannequin::{Mannequin, Measurements, Pose};
use selvedge_pattern::{Draft, Level, Pattern, PatternMesh, Piece, Place, Site};
use selvedge_unfold::{Drafted, Drafting, FlattenOptions, Flattening, Guide, Panel, Stance, draft, unfold};

const COARSE_M: f64 = 0.025;

fn template(name: &str) -> (Pattern, (Measurements, Pose)) {
    let template = Draft::template(name).unwrap();
    (Pattern { belts: Vec::new(), ..template.pattern().opened_out() }, selvedge_cloth::wrap::wearer(&template))
}

fn hang(pattern: &Pattern, (body, pose): &(Measurements, Pose), edge_m: f64) -> Drape {
    let (mannequin, fabric) = (Mannequin::new(body).unwrap(), Fabric::named("linen tabby").unwrap());
    let options = DrapeOptions { edge_m, ..Default::default() };
    drape(pattern, Support::Mannequin(&mannequin, pose), &fabric, &options, None, &Progress::default(), |_| {}).unwrap()
}

fn unfolded(mesh: &Mesh, lines: Vec<Vec<Point3<f64>>>) -> (Flattening, Drafted) {
    let (guide, options) = (Guide { lines, garment: Some(Stance::default()) }, FlattenOptions::default());
    let flat =
        unfold(mesh, &guide, &FlattenOptions { tolerated_strain: 0.05, ..options }, &Progress::default()).unwrap();
    let panel =
        |piece: &selvedge_unfold::FlatPiece| Panel { outlines: piece.outlines.clone(), lie: piece.lie, warp: None };
    let drafting = Drafting { metres_per_unit: 1.0, level: Level::Shoulder, shrinkage: [0.0; 2] };
    let drafted = draft("", &flat.pieces.iter().map(panel).collect::<Vec<_>>(), &flat.cuts, &drafting);
    (flat, drafted)
}

/// The runs of border edges from each corner of the pattern to the next, as triangles and their corners.
fn edges_of(pattern: &Pattern, hung: &Drape) -> Vec<Vec<(usize, usize)>> {
    let ends = |(triangle, at): (usize, usize)| [at, (at + 1) % 3].map(|corner| hung.triangles[triangle][corner]);
    let sides = || (0..hung.triangles.len()).flat_map(|triangle| (0..3).map(move |at| (triangle, at)));
    let all: HashSet<_> = sides().map(ends).collect();
    let border = sides().filter(|&side| !all.contains(&[ends(side)[1], ends(side)[0]]));
    let leaving: BTreeMap<_, _> = border.map(|side| (ends(side)[0], side)).collect();
    let is_corner = |vertex: u32| {
        let piece = hung.pieces.iter().find(|piece| piece.vertices.contains(&(vertex as usize))).unwrap();
        let mut corners = pattern.piece(piece.id).unwrap().edges().flat_map(|(_, edge)| [edge.start, edge.end]);
        corners.any(|corner| (corner - hung.flat[vertex as usize]).norm() < 1e-4)
    };
    let onwards = |&side: &(usize, usize)| Some(ends(side)[1]).filter(|&end| !is_corner(end)).map(|end| leaving[&end]);
    let firsts = leaving.iter().filter(|(vertex, _)| is_corner(**vertex));
    firsts.map(|(_, &side)| std::iter::successors(Some(side), onwards).collect()).collect()
}

/// Along the piece's edges, between the places nearest to the first step's start and the last one's end.
fn length_between(piece: &Piece, [first, last]: [[Point2<f64>; 2]; 2]) -> f64 {
    let rings = std::iter::once(&piece.outline).chain(&piece.holes).map(|ring| {
        let steps: Vec<[Point2<f64>; 2]> =
            ring.iter().flat_map(|edge| edge.track().points().array_windows().copied().collect::<Vec<_>>()).collect();
        let girth: f64 = steps.iter().map(|[from, to]| (to - from).norm()).sum();
        // The lips of a slit lie side by side, and are told apart by the way that they run.
        let [start, end] = [(first, first[0]), (last, last[1])].map(|([tail, head], point)| {
            let (mut passed, mut best) = (0.0, (f64::INFINITY, 0.0));
            for [from, to] in &steps {
                let along = ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0);
                let apart = (from.lerp(to, along) - point).norm();
                if apart < best.0 && (to - from).dot(&(head - tail)) > 0.0 {
                    best = (apart, passed + along * (to - from).norm());
                }
                passed += (to - from).norm();
            }
            best
        });
        (start.0 + end.0, (end.1 - start.1).rem_euclid(girth))
    });
    rings.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

/// For each edge of a template, by what share its length has changed. The worst is first.
fn errors_of(name: &str, edge_m: f64) -> Vec<f64> {
    let (pattern, wearer) = template(name);
    let hung = hang(&pattern, &wearer, edge_m);
    let seams = PatternMesh::new(&pattern, edge_m).unwrap().seams;
    let line = |pairs: &[[u32; 2]]| pairs.iter().map(|pair| hung.positions[pair[0] as usize].cast()).collect();
    let (flat, drafted) = unfolded(&hung.mesh(), seams.iter().map(|seam| line(&seam.pairs)).collect());
    assert_eq!(drafted.pattern.pieces.len(), pattern.pieces.len());
    assert!(drafted.lines.iter().all(Option::is_some), "it got a cut that nobody drew");
    let again = hang(&drafted.pattern, &wearer, COARSE_M);
    let [before, after] = [&hung, &again].map(|drape| drape.mesh().bounds().unwrap());
    assert!((after.min.y - before.min.y).abs() < 0.04 && (after.max.y - before.max.y).abs() < 0.03, "{after:?}");

    let corners = |(triangle, at): (usize, usize)| [at, (at + 1) % 3].map(|at| hung.triangles[triangle][at]);
    let error = |run: Vec<(usize, usize)>| {
        let true_steps = run.iter().map(|&side| corners(side).map(|vertex| hung.flat[vertex as usize]));
        let true_length: f64 = true_steps.map(|[from, to]| (to - from).norm()).sum();
        let panel = flat.pieces.iter().position(|piece| piece.triangles.contains(&(run[0].0 as u32))).unwrap();
        let index = drafted.sources.iter().position(|source| source.0 == panel).unwrap();
        let found = |side: (usize, usize)| {
            corners(side).map(|source| {
                let vertex = flat.mesh.triangles[side.0].into_iter().find(|&at| flat.sources[at as usize] == source);
                drafted.sources[index].1.transform_point(&flat.mesh.point(vertex.unwrap() as usize).xy())
            })
        };
        let length = length_between(&drafted.pattern.pieces[index], [found(run[0]), found(run[run.len() - 1])]);
        (length / true_length - 1.0).abs()
    };
    let mut errors: Vec<_> = edges_of(&pattern, &hung).into_iter().map(error).collect();
    errors.sort_by(|a, b| b.total_cmp(a));
    errors
}

#[test]
fn every_edge_of_a_tunic_comes_back_within_two_percent_and_it_hangs_as_before() {
    let errors = errors_of("egyptian-tunic", 0.012);
    assert!(errors.len() >= 14 && errors[0] < 0.02, "{errors:?}");
}

/// The sleeves are pushed up the arm in folds finer than the mesh, so in 3D they are already 2% short.
#[test]
fn a_gored_tunic_comes_back_but_for_what_its_folds_hide() {
    let errors = errors_of("bocksten-tunic", COARSE_M);
    assert!(errors.len() >= 30 && errors[0] < 0.045 && errors[errors.len() / 4] < 0.02, "{errors:?}");
}

#[test]
fn with_no_seams_a_tunic_is_cut_as_a_tailor_would_whichever_way_it_is_wound() {
    let (pattern, wearer) = template("bocksten-tunic");
    let mut mesh = hang(&pattern, &wearer, COARSE_M).mesh();
    for turned_over in [false, true] {
        let made = unfolded(&mesh, Vec::new()).1.pattern;
        let places = made
            .pieces
            .iter()
            .filter_map(|piece| if let Place::Body(place) = piece.place { Some(place) } else { None });
        let places: Vec<_> = places.map(|place| (place.site, place.turned_over)).collect();
        let sites = [Site::Front, Site::Back, Site::LeftArm, Site::RightArm];
        assert!(
            made.pieces.len() == 4 && sites.iter().all(|&site| places.contains(&(site, turned_over))),
            "{places:?}"
        );
        assert!((made.area() / pattern.area() - 1.0).abs() < 0.02);
        assert!(made.validate().is_ok() && made.warnings().is_empty(), "{:?}", made.warnings());
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}
