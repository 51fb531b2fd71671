//! Fine meshes, which start from a coarser drape and whose sway is hastened.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use nalgebra::{Isometry3, Point2, Point3};
use selvedge_cloth::{Drape, DrapeError, DrapeOptions, Fabric, Frame, GRAVITY, Support, drape, wrap};
use selvedge_geometry::{Mesh, Progress, SurfaceTree};
use selvedge_mannequin::{Figure, Mannequin};
use selvedge_pattern::{Draft, Pattern, Pin, PinnedTo, Place, Spot, Stretch};

/// A drape, and the stage and edge in millimetres of each of its frames.
type Watched = (Drape, Vec<(&'static str, f64)>);

fn hang(pattern: &Pattern, support: Support, fabric: &Fabric, edge_mm: f64) -> Watched {
    let (options, mut frames) = (DrapeOptions { edge_m: edge_mm / 1000.0, ..DrapeOptions::default() }, Vec::new());
    let watch = |frame: Frame| frames.push((frame.stage, (1000.0 * frame.mesh.edge_m).round()));
    (drape(pattern, support, fabric, &options, None, &Progress::default(), watch).unwrap(), frames)
}

fn template(name: &str) -> (Pattern, Figure) {
    let draft = Draft::template(name).unwrap();
    let (measurements, pose) = wrap::wearer(&draft);
    (draft.pattern().clone(), Mannequin::new(&measurements).unwrap().posed(&pose))
}

/// The median distance of the points from the surface, and the greatest.
fn distances(points: &[Point3<f32>], surface: &Mesh) -> [f32; 2] {
    let tree = SurfaceTree::new(surface).unwrap();
    let mut all: Vec<_> = points.iter().map(|at| (tree.nearest(at).point - at).norm()).collect();
    all.sort_by(f32::total_cmp);
    [all[all.len() / 2], all[all.len() - 1]]
}

/// How many faces pass through a surface, judged by a ray across each and not by the drape's own test.
fn faces_through(drape: &Drape, surface: &Mesh) -> usize {
    let tree = SurfaceTree::new(surface).unwrap();
    let passes = |&[from, to]: &[Point3<f32>; 2]| {
        let (start, along) = (from.lerp(&to, 0.1), to - from);
        tree.first_hit(&start, &along.normalize()).is_some_and(|hit| (hit.point - start).norm() < 0.8 * along.norm())
    };
    let mesh = drape.mesh();
    // A ray that lay in its own face would meet it.
    let lifted = (0..mesh.triangles.len()).map(|index| {
        let ([a, b, c], lift) = (mesh.corners(index), mesh.area_normal(index).normalize().cast() * 2e-5);
        [a + lift, nalgebra::center(&b, &c) + lift]
    });
    lifted.filter(passes).count()
}

#[test]
fn a_fine_drape_agrees_with_the_coarse_one_is_at_rest_and_passes_through_nothing() {
    let ((tunic, figure), wool) = (template("bocksten-tunic"), Fabric::named("wool twill").unwrap());
    let [(coarse, coarse_frames), (fine, frames)] =
        [20.0, 10.0].map(|edge_mm| hang(&tunic, Support::Figure(&figure), &wool, edge_mm));
    let (first, own) = frames.split_at(coarse_frames.len());
    assert!(first == coarse_frames && own.iter().all(|&frame| frame == ("Settling", 10.0)));
    // Frames of settling are all of as many steps, so this is the work for each vertex.
    let settling = first.iter().filter(|frame| frame.0 == "Settling").count();
    assert!(own.len() < settling, "{} frames against {settling}", own.len());

    let [usual, furthest] = distances(&fine.positions, &coarse.mesh());
    assert!(usual < 0.006 && furthest < 0.07, "{usual} and {furthest} m");
    let hem = |drape: &Drape| drape.mesh().bounds().unwrap().min.y;
    assert!((hem(&fine) - hem(&coarse)).abs() < 0.02);
    assert!(fine.strain.quantile(0.99).unwrap() < 2.0);
    assert!(distances(&fine.start, &Mesh::new(coarse.start, coarse.triangles))[1] < 0.005);

    assert!(fine.at_rest && fine.body_distance.quantile(0.0).unwrap() > 1.0);
    assert_eq!([&figure.mesh, &fine.mesh()].map(|surface| faces_through(&fine, surface)), [0, 0]);
    let sunk =
        Mesh::new(fine.positions.iter().map(|at| at - nalgebra::Vector3::y() * 0.01).collect(), fine.triangles.clone());
    assert!(faces_through(&fine, &sunk) > 100);
}

/// Its middle is held by nothing but cloth, so all of that is hastened.
#[test]
fn a_fine_strip_stretches_under_its_weight_as_theory_says() {
    let fabric = Fabric { mass_kg_m2: 1.0, stretch_n_m: [500.0, 500.0], ..Fabric::default() };
    let mut strip = Pattern::new("strip");
    let piece = strip.add_polygon("strip", &[[0.0, 0.0], [0.0, -1.0], [0.1, -1.0], [0.1, 0.0]]);
    piece.place = Place::Rigid(Isometry3::identity());
    let piece = piece.id;
    for x in (0..=20).map(|step| 0.005 * f64::from(step)) {
        let (spot, to) = (Spot { piece, point: Point2::new(x, 0.0) }, PinnedTo::Point(Point3::new(x, 0.0, 0.0)));
        strip.pins.push(Pin { name: "pin".into(), spot, to });
    }
    let (found, frames) = hang(&strip, Support::Nothing, &fabric, 5.0);
    let (stretch, exact) = (found.mesh().bounds().unwrap().size().y - 1.0, GRAVITY / (2.0 * 500.0));
    assert!(found.at_rest && frames[0].1 == 10.0 && (stretch - exact).abs() < 0.001, "{stretch} m, not {exact}");
}

#[test]
fn gathers_are_carried_to_a_fine_mesh_in_limp_cloth_and_in_stiff() {
    let mut curtain = Pattern::new("curtain");
    let [band, skirt] = [("band", 0.2, 0.0, -0.05), ("skirt", 0.45, -0.06, -0.5)].map(|(name, half, top, bottom)| {
        let piece = curtain.add_polygon(name, &[[half, top], [-half, top], [-half, bottom], [half, bottom]]);
        piece.place = Place::Rigid(Isometry3::rotation(nalgebra::Vector3::x() * top));
        piece.clone()
    });
    curtain.sew(Stretch::along(band.outline[2].id), Stretch::against(skirt.outline[0].id));
    for x in [-0.2, 0.0, 0.2] {
        let spot = Spot { piece: band.id, point: Point2::new(x, 0.0) };
        curtain.pins.push(Pin { name: "pin".into(), spot, to: PinnedTo::Point(Point3::new(x, 0.0, 0.0)) });
    }
    for name in ["silk gauze", "felt"] {
        let (found, frames) = hang(&curtain, Support::Nothing, &Fabric::named(name).unwrap(), 10.0);
        assert!(found.at_rest && !frames.contains(&("Sewing", 10.0)), "{name}");
    }
}

#[test]
fn the_thread_count_makes_no_difference_and_the_coarse_drape_can_be_cancelled() {
    let (hood, figure) = template("skjoldehamn-hood");
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| hang(&hood, Support::Figure(&figure), &Fabric::default(), 10.0))
    };
    assert!(on(1) == on(3));

    let (progress, mut frames) = (Progress::default(), 0);
    let cancel = |_: Frame| {
        frames += 1;
        progress.cancel();
    };
    let options = DrapeOptions { edge_m: 0.005, ..DrapeOptions::default() };
    let outcome = drape(&hood, Support::Figure(&figure), &Fabric::default(), &options, None, &progress, cancel);
    assert!(matches!(outcome, Err(DrapeError::Cancelled(_))) && frames == 1);
}
