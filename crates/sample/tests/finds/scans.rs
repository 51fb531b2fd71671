use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Mesh, PointTree};
use selvedge_imaging::render::Paint;
use selvedge_sample::{ClothOptions, Colouring, Decoration, FindOptions, Pass, SampleScan, Wear};

use crate::{correlation, find};

fn flat(scanned: &SampleScan) -> Mesh {
    let points: Vec<_> = scanned.true_places.iter().map(|place| Point3::new(place.x, place.y, 0.0)).collect();
    Mesh::from_points(&points, scanned.scan.mesh.triangles.clone())
}

#[test]
fn crumpling_keeps_the_area_and_the_visible_face_upwards() {
    for piece in find(&FindOptions { pieces: 6, face_down: 0.5, wear: Wear::NONE, ..FindOptions::default() }).pieces {
        let scanned = piece.scan(&Pass::default()).unwrap();
        let mesh = &scanned.scan.mesh;
        assert!((mesh.area() / flat(&scanned).area() - 1.0).abs() < 0.015);
        assert!(mesh.vertex_normals().iter().all(|normal| normal.y > 0.0));
        assert!(mesh.bounds().unwrap().size().y > 0.002);
    }
}

#[test]
fn a_texture_and_coloured_vertices_show_the_same_cloth() {
    let cloths = vec![ClothOptions { weave: None, decoration: Decoration::Painting, ..ClothOptions::default() }];
    for piece in find(&FindOptions { pieces: 3, cloths, face_down: 0.5, ..FindOptions::default() }).pieces {
        let [a, b] = [Colouring::Texture, Colouring::Vertices].map(|colouring| {
            Paint::new(&piece.scan(&Pass { colouring, ..Pass::default() }).unwrap().scan).at_vertices()
        });
        assert!(correlation(&a.iter().zip(b).map(|(a, b)| (a[0].into(), b[0].into())).collect::<Vec<_>>()) > 0.9);
    }
}

#[test]
fn folds_run_on_across_a_tear() {
    let find = find(&FindOptions { pieces: 2, wear: Wear::NONE, askew_deg: 0.0, ..FindOptions::default() });
    let [a, b] = [0, 1].map(|index| find.pieces[index].scan(&Pass::default()).unwrap());
    let [on_a, on_b] = [&a, &b].map(|scanned| flat(scanned).points().map(|point| point.cast()).collect::<Vec<_>>());
    let (tree, [normals_a, normals_b]) =
        (PointTree::new(&on_b).unwrap(), [&a, &b].map(|one| one.scan.mesh.vertex_normals()));
    let facing = on_a.iter().zip(normals_a).filter_map(|(place, normal)| {
        let nearest = tree.nearest(place).index as usize;
        ((on_b[nearest] - place).norm() < 0.0005).then(|| (normal, normals_b[nearest]))
    });
    let slopes = |(a, b): (Vector3<f32>, Vector3<f32>)| [(a.x.into(), b.x.into()), (a.z.into(), b.z.into())];
    let pairs: Vec<_> = facing.flat_map(slopes).collect();
    assert!(pairs.len() > 100 && correlation(&pairs) > 0.6, "{} {}", pairs.len(), correlation(&pairs));
}
