use std::f64::consts::FRAC_PI_2;

use selvedge_geometry::shapes;

use super::*;
use crate::GRAVITY;

fn level_at(height: f64, z: f64) -> Isometry3<f64> {
    Isometry3::new(Vector3::new(0.0, height, z), Vector3::x() * -FRAC_PI_2)
}

#[test]
fn a_pinned_strip_stretches_under_its_weight_as_its_grain_says() {
    let fabric = Fabric { mass_kg_m2: 1.0, stretch_n_m: [3000.0, 500.0], ..Fabric::default() };
    for (grain, stiffness) in [(FRAC_PI_2, 3000.0), (0.0, 500.0)] {
        let mut strip = Pattern::new("strip");
        add_rectangle(&mut strip, "strip", [0.06, 1.0], Isometry3::identity());
        strip.pieces[0].grain = grain;
        for x in [-0.03, 0.0, 0.03] {
            let spot = Spot { piece: strip.pieces[0].id, point: Point2::new(x, 0.0) };
            strip.pins.push(Pin { name: "pin".into(), spot, to: PinnedTo::Point(Point3::new(x, 0.0, 0.0)) });
        }
        let found = hang(&strip, Support::Nothing, &fabric, &coarse()).unwrap();
        let [bottom, top] = heights(&found, 0);
        let (stretch, exact) = (f64::from(top - bottom) - 1.0, GRAVITY / (2.0 * stiffness));
        assert!(top.abs() < 0.001 && (stretch - exact).abs() < 0.001, "{stretch} m, not {exact}");
        assert!(found.body_distance.quantile(0.5).is_none());
    }
}

/// The slope is 20°, which friction of 0.36 just holds.
#[test]
fn cloth_stays_on_a_slope_only_if_its_friction_can_hold_it() {
    let tilt = Isometry3::rotation(Vector3::x() * 20_f64.to_radians());
    let hill = shapes::sphere(1.0, 24);
    let flattened = hill.points().map(|at| tilt * Point3::new(0.5 * at.x, 0.05 * at.y.min(0.2) - 0.01, 0.5 * at.z));
    let slope = Mesh::from_points(&flattened.collect::<Vec<_>>(), hill.triangles.clone());
    let mut patches = Pattern::new("patches");
    add_rectangle(&mut patches, "under", [0.3, 0.3], tilt * level_at(0.004, -0.15));
    let rough = |friction| Fabric { name: "own".into(), friction, ..Fabric::default() };
    let slide = |pattern: &Pattern, under, own| {
        let options = DrapeOptions { fabrics: vec![rough(own)], floor_m: Some(-0.3), ..coarse() };
        let found = hang(pattern, Support::Body(&slope), &rough(under), &options).unwrap();
        let last = found.pieces[found.pieces.len() - 1].vertices.clone();
        furthest(&found.start[last.clone()], &found.positions[last])
    };
    assert!(slide(&patches, 0.45, 0.0) < 0.01 && slide(&patches, 0.25, 0.0) > 0.1);

    // Between two cloths, friction is the mean of theirs.
    add_rectangle(&mut patches, "over", [0.1, 0.1], tilt * level_at(0.008, -0.05));
    patches.pieces[1].fabric = Some("own".into());
    assert!(slide(&patches, 0.5, 0.5) < 0.01 && slide(&patches, 0.5, 0.0) > 0.05);
}

#[test]
fn sheets_dropped_on_a_floor_lie_in_their_order() {
    let mut sheets = Pattern::new("sheets");
    for layer in 0..3 {
        add_rectangle(
            &mut sheets,
            "sheet",
            [0.3 - 0.04 * f64::from(layer), 0.3],
            level_at(0.3 + 0.05 * f64::from(layer), 0.0),
        );
    }
    let found =
        hang(&sheets, Support::Nothing, &Fabric::default(), &DrapeOptions { floor_m: Some(0.1), ..coarse() }).unwrap();
    let tops = [0, 1, 2].map(|piece| heights(&found, piece)[1]);
    assert!(found.at_rest && 0.1 < tops[0] && tops[0] < tops[1] && tops[1] < tops[2] && tops[2] < 0.115, "{tops:?}");
}

#[test]
fn gauze_hangs_as_smoothly_as_linen() {
    let roughness = |fabric: &Fabric| {
        let mesh = hang(&shift(0.7, 0.9), Support::Body(&FIGURE.mesh), fabric, &coarse()).unwrap().mesh();
        let normals = mesh.vertex_normals();
        let turn =
            |(index, corners): (usize, &[u32; 3])| mesh.area_normal(index).cast().angle(&normals[corners[0] as usize]);
        mesh.triangles.iter().enumerate().map(turn).sum::<f32>() / mesh.triangles.len() as f32
    };
    let gauze = Fabric::from_measures("gauze", 0.008, 0.000_05, [0.02, 0.018]).unwrap();
    let (gauze, linen) = (roughness(&gauze), roughness(&Fabric::default()));
    assert!(gauze < 1.3 * linen, "{gauze} against {linen}");
}

#[test]
fn a_sash_drawn_tight_stays_outside_two_layers_of_gauze() {
    let (gown, figure) = (Draft::template("mawangdui-gown").unwrap(), MANNEQUIN.posed(&Pose::ARMS_OUT));
    let options = DrapeOptions { edge_m: 0.025, ..coarse() };
    let found =
        hang(gown.pattern(), Support::Figure(&figure), &Fabric::named("silk gauze").unwrap(), &options).unwrap();
    let sash = found.pieces.iter().find(|piece| piece.name == "sash").unwrap();
    let mut cloth = found.mesh();
    cloth.triangles.drain(sash.triangles.clone());
    let (cloth, waist) = (selvedge_geometry::SurfaceTree::new(&cloth).unwrap(), figure.skeleton.waist.cast::<f32>());
    let is_covered =
        |at: &&Point3<f32>| cloth.first_hit(at, &Vector3::new(at.x - waist.x, 0.0, at.z - waist.z)).is_some();
    let covered = found.positions[sash.vertices.clone()].iter().filter(is_covered).count();
    assert!(covered < sash.vertices.len() / 10, "{covered} of {}", sash.vertices.len());
}
