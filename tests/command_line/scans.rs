//! Registering and flattening.

use nalgebra::{Isometry3, Matrix4, Point3, vector};
use selvedge_geometry::{Mesh, shapes};
use serde_json::json;

use crate::program::{Desk, matrix, number};

/// Part of one uneven surface, in millimetres.
fn relief(from: f64, to: f64) -> Mesh {
    shapes::sheet(90, 110, |u, v| {
        let (x, y) = (from + u * (to - from), 120.0 * v);
        let z = 7.0 * (x / 13.0 + (y / 23.0).sin()).sin()
            + 5.0 * (y * y / 900.0 + x / 31.0).cos()
            + 2.0 * (x * y / 410.0).sin();
        Point3::new(x, y, z)
    })
}

fn farthest(a: &Mesh, b: &Mesh) -> f64 {
    a.points().zip(b.points()).map(|(a, b)| (a - b).norm()).fold(0.0, f64::max)
}

fn away(turn: f64) -> Matrix4<f64> {
    Isometry3::new(vector![300.0, -40.0, 90.0], vector![turn, -1.1, 0.4]).to_homogeneous()
}

#[test]
fn a_moved_pass_finds_its_place_from_any_pose_or_from_points_on_any_number_of_threads() {
    let (desk, truth) = (Desk::new(), relief(40.0, 140.0));
    let moving = truth.transformed(&away(2.0));
    desk.write_scan("fixed.ply", relief(0.0, 100.0));
    desk.write_scan("moving.obj", moving.clone());
    let answer = desk.json("align moving.obj fixed.ply -o placed.ply");
    assert_eq!(answer["confident"], true);
    assert!((number(&answer["overlap"]) - 0.6).abs() < 0.08 && number(&answer["normal_coherence"]) > 0.95, "{answer}");
    assert!(farthest(&moving.transformed(&matrix(&answer["transform"])), &truth) < 0.1);
    assert!(farthest(&desk.mesh("placed.ply"), &truth) < 0.1);
    assert_eq!(desk.json("align moving.obj fixed.ply --threads 1")["transform"], answer["transform"]);

    let roughly = vector![1.0, -1.0, 0.5];
    desk.write(
        "pairs.json",
        json!([5, 40, 9000].map(|vertex| (moving.point(vertex), truth.point(vertex) + roughly))).to_string(),
    );
    desk.json("align moving.obj fixed.ply --pairs pairs.json -o picked.ply");
    assert!(farthest(&desk.mesh("picked.ply"), &truth) < 0.1);
}

#[test]
fn scans_in_different_units_register_at_true_scale() {
    let (desk, truth) = (Desk::new(), relief(40.0, 140.0));
    desk.write_scan("moving.glb", truth.transformed(&(Matrix4::new_scaling(0.001) * away(1.0))));
    desk.write_scan("fixed.ply", relief(0.0, 100.0));
    desk.json("convert fixed.ply --unit mm -o find.selvedge");
    let answer = desk.json("align find.selvedge moving.glb fixed");
    assert!(farthest(&desk.mesh("moving.glb").transformed(&matrix(&answer["transform"])), &truth) < 0.1);
}

#[test]
fn an_unsure_placement_says_so_in_the_export() {
    let desk = Desk::new();
    desk.write_scan("a.ply", shapes::sheet(40, 40, |u, v| [u, v, 0.0].into()));
    assert_eq!(desk.json("align a.ply a.ply --unit m -o slid.glb")["confident"], false);
    assert!(String::from_utf8_lossy(&desk.read("slid.glb")).contains("a (placement in doubt)"));
}

#[test]
fn passes_become_one_fragment_and_a_stranger_stays_apart() {
    let desk = Desk::new();
    let passes = [0.0, 40.0, 80.0].map(|from| relief(from, from + 100.0));
    for (index, pass) in passes.iter().enumerate() {
        desk.write_scan(
            &format!("passes/{index}.ply"),
            pass.transformed(&if index == 0 { Matrix4::identity() } else { away(index as f64) }),
        );
    }
    desk.write_scan("passes/3.ply", shapes::sphere(40.0, 40));
    desk.write("passes/4.ply", "ply");
    let answer = desk.json("align passes --passes -o find.selvedge");
    assert!(answer["failures"][0].as_str().unwrap().contains("4.ply"));
    assert!(
        farthest(&desk.mesh("passes/2.ply").transformed(&matrix(&answer["passes"][2]["transform"])), &passes[2]) < 0.2
    );
    assert!(answer["passes"][3]["transform"].is_null());
    assert_eq!(desk.json("info find.selvedge")["items"][0]["fragments"][0]["captures"], json!(["0", "1", "2"]));
}

#[test]
fn half_a_cylinder_unrolls_to_its_true_size_in_every_format() {
    let desk = Desk::new();
    let half_turn = std::f64::consts::PI;
    desk.write_scan(
        "cuff.obj",
        shapes::sheet(60, 10, |u, v| [-50.0 * (half_turn * u).cos(), 80.0 * v, 50.0 * (half_turn * u).sin()].into()),
    );
    let answer = desk.json("unfold cuff.obj --unit mm -o flat.obj -o flat.png -o outline.svg -o outline.dxf");
    assert!(answer["pieces"] == 1 && number(&answer["max_strain"]) < 1e-4);
    let (flat, area_mm2) = (desk.mesh("flat.obj"), half_turn * 50.0 * 80.0);
    assert!((0..flat.triangles.len()).all(|triangle| flat.area_normal(triangle).normalize().z > 0.999_999));
    assert!((flat.area() / area_mm2 - 1.0).abs() < 1e-3);
    for outline in ["outline.svg", "outline.dxf"] {
        assert!(
            (100.0 * number(&desk.json(&format!("info {outline}"))["items"][0]["pieces"][0]["area_cm2"]) / area_mm2
                - 1.0)
                .abs()
                < 1e-3
        );
    }
    desk.refuses("unfold cuff.obj -o unscaled.svg", &["cuff", "scale is unknown"]);
}
