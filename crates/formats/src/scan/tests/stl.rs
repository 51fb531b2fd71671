use super::*;

#[test]
fn a_binary_file_may_begin_with_solid_and_its_corners_are_welded() {
    let ball = shapes::sphere(1.0, 6);
    let mut bytes = Folder::new().written("a.stl", &[Node::new("ball", Scan::from(ball.clone()))]);
    bytes[..20].copy_from_slice(b"solid ball UNITS=mm\n");
    let Loaded { scan, unit, .. } = attempt("a.stl", &bytes).unwrap();
    bytes[80..84].fill(0);
    assert_eq!(mesh_of("a.stl", bytes), scan.mesh, "with its count left out");
    assert_eq!((scan.mesh.positions.len(), scan.mesh.triangles.len()), (ball.positions.len(), ball.triangles.len()));
    assert_eq!(unit, Some(Unit::Millimetre));
}

#[test]
fn text_of_several_solids_reads_alike_however_it_is_saved() {
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nVERTEX 1e0 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
    let text = format!(
        "solid vertex find\n{facet}endsolid vertex find\nsolid\n{}endsolid\n",
        facet.replace("0 1 0", "0 -1 0")
    );
    assert_eq!(mesh_of("a.stl", &text).triangles, [[0, 1, 2], [0, 1, 3]]);
    savings(&text).iter().for_each(|saved| assert_eq!(mesh_of("a.stl", saved), mesh_of("a.stl", &text)));
    assert!(refusal("a.stl", format!("solid\n{facet}")).contains("cut short"));
}
