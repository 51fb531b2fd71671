use nalgebra::{Matrix4, Vector3};
use selvedge_geometry::{Mesh, Welding};
use selvedge_imaging::render::Paint;

use super::*;

#[test]
fn every_format_gives_back_the_same_triangles_in_order_wherever_they_lie() {
    let turned = Matrix4::new_rotation(Vector3::new(0.3, 1.0, -0.2));
    let placements =
        [turned.append_scaling(1000.0), turned.append_translation(&Vector3::new(512_345.678, 6_543_210.987, 40.0))];
    for (extension, placement) in EXTENSIONS.into_iter().flat_map(|extension| placements.map(|each| (extension, each)))
    {
        let (folder, name, scan) = (Folder::new(), format!("a.{extension}"), cloth(6));
        let wanted = scan.mesh.transformed(&placement);
        folder.written(&name, &[Node { placement, ..Node::new("cloth", scan.clone()) }]);
        let Loaded { scan: back, unit, warnings } = folder.load(&name);
        assert_eq!((unit, warnings.len()), (extension.starts_with("gl").then_some(Unit::Metre), 0));
        assert_eq!(back.mesh.triangles.len(), wanted.triangles.len());
        assert_eq!(Welding::of(&back.mesh.positions).first_of.len(), wanted.positions.len());

        let tolerance = 1e-6 * wanted.bounds().unwrap().diagonal();
        let (before, after) = (Paint::new(&scan), Paint::new(&back));
        for triangle in 0..wanted.triangles.len() {
            let corner = |mesh: &Mesh, at: usize| mesh.point(mesh.triangles[triangle][at] as usize);
            assert!((0..3).all(|at| (corner(&wanted, at) - corner(&back.mesh, at)).norm() < tolerance), "{name}");
            if extension != "stl" {
                assert_eq!(after.within(triangle, [0.2, 0.3, 0.5]), before.within(triangle, [0.2, 0.3, 0.5]), "{name}");
                let [given, found] = [&wanted, &back.mesh].map(|mesh| mesh.corner_uvs[triangle][1]);
                assert!((given[0] - found[0]).hypot(given[1] - found[1]) < 1e-6, "{name}");
            }
        }
    }
}

#[test]
fn a_plain_node_beside_a_textured_one_keeps_its_own_colour() {
    let body = Scan { mesh: shapes::sphere(1.0, 3), materials: vec![Material::plain("body", [10, 200, 90])] };
    for name in ["a.obj", "a.ply", "a.glb"] {
        let folder = Folder::new();
        folder.written(name, &[Node::new("cloth", cloth(2)), Node::new("body", body.clone())]);
        assert_eq!(Paint::new(&folder.load(name).scan).within(9, [1.0, 0.0, 0.0]), [10, 200, 90], "{name}");
    }
}

#[test]
fn a_cloud_keeps_its_colours_and_normals() {
    let mesh = cloth(3).mesh;
    let cloud = Mesh { normals: vec![Vector3::z(); 16], colours: mesh.colours, ..Mesh::new(mesh.positions, vec![]) };
    let (folder, nodes) = (Folder::new(), [Node::new("cloud", Scan::from(cloud.clone()))]);
    for name in ["a.obj", "a.ply", "a.glb"] {
        folder.written(name, &nodes);
        assert_eq!(folder.load(name).scan.mesh, cloud, "{name}");
    }
    assert!(write(&folder.path("a.stl"), &nodes).unwrap_err().to_string().contains("cloud of points"));
    assert!(!folder.path("a.stl").exists());
}

#[test]
fn a_unit_that_is_stated_comes_back() {
    let (folder, comments) = (Folder::new(), ["Units: cm".to_owned(), "Marked: doubtful ".repeat(9)]);
    for name in ["a.obj", "a.ply", "a.stl"] {
        write_with_comments(&folder.path(name), &[Node::new("cloth", cloth(2))], &comments).unwrap();
        assert_eq!(folder.load(name).unit, Some(Unit::Centimetre), "{name}");
    }
}
