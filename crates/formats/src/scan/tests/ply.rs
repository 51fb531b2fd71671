use super::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";

/// A triangle, with more properties for its vertices and for its face.
fn triangle(vertex: (&str, [&str; 3]), face: (&str, &str)) -> String {
    let [a, b, c] = vertex.1;
    let header = format!("ply\nformat ascii 1.0\nelement vertex 3\n{XYZ}{}{FACE}{}end_header", vertex.0, face.0);
    format!("{header}\n0 0 0 {a}\n1 0 0 {b}\n0 1 0 {c}\n3 0 1 2 {}\n", face.1)
}

#[test]
fn all_three_encodings_agree_despite_extra_elements_properties_and_comments() {
    let header = |encoding: &str, newline: &str| {
        let text = format!(
            "ply\nformat {encoding} 1.0\ncomment units: mm\nmade by hand\nelement camera 1\nproperty list uchar short view\n\
             element vertex 4\nproperty short quality\nproperty double x\nproperty double y\nproperty double z\n\
             comment between\n{FACE}property uchar flags\nelement edge 0\nproperty int from\nend_header\n"
        );
        text.replace('\n', newline).into_bytes()
    };
    let points = [[0.0, 0.0], [0.001, 0.0], [0.001, 0.002], [0.0, 0.002]].map(|[x, y]| [5e5 + x, 6e6 + y, 9.0_f64]);
    let binary = |is_big: bool| {
        let mut fields = vec![vec![10], vec![7; 20]];
        points
            .iter()
            .for_each(|point| fields.extend([vec![1, 0]].into_iter().chain(point.map(|at| at.to_le_bytes().to_vec()))));
        fields.extend([vec![4]].into_iter().chain((0..4).map(|vertex| vec![vertex, 0, 0, 0])).chain([vec![0]]));
        fields.iter_mut().filter(|_| is_big).for_each(|field| field.reverse());
        fields.concat()
    };
    let rows: String = points.iter().map(|[x, y, z]| format!("1 {x} {y} {z}\n\ncomment stray\n")).collect();
    let text = attempt("a.ply", [header("ascii", "\n"), format!("1 7\n{rows}4 0 1 2 3 0").into()].concat()).unwrap();
    assert_eq!((text.unit, text.scan.mesh.triangles.len()), (Some(Unit::Millimetre), 2));
    assert!((text.scan.mesh.point(2) - Point3::from(points[2])).norm() < 1e-7);
    for (encoding, newline) in
        [("binary_little_endian", "\n"), ("binary_big_endian", "\n"), ("binary_little_endian", "\r\n")]
    {
        assert_eq!(
            attempt("a.ply", [header(encoding, newline), binary(encoding.contains("big"))].concat()).unwrap(),
            text
        );
    }
}

#[test]
fn texture_coordinates_are_found_under_any_usual_name() {
    let wanted = [[[0.0, 1.0], [1.0, 1.0], [0.5, 0.75]]];
    for [u, v] in [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]] {
        let text =
            triangle((&format!("property float {u}\nproperty float {v}\n"), ["0 0", "1 0", "0.5 0.25"]), ("", ""));
        assert_eq!(mesh_of("a.ply", text).corner_uvs, wanted);
    }
    let by_face = triangle(("", [""; 3]), ("property list uchar float texcoord\n", "6 0 0 1 0 0.5 0.25"));
    assert_eq!(mesh_of("a.ply", by_face).corner_uvs, wanted);
}

#[test]
fn colours_of_any_depth_on_vertices_or_faces_read_alike() {
    for (kind, prefix, values) in [
        ("uchar", "", "255 51 0"),
        ("float", "diffuse_", "1 0.2 0"),
        ("float", "", "255 51 0"),
        ("ushort", "", "65535 13107 0"),
    ] {
        let names = ["red", "green", "blue"].map(|name| format!("property {kind} {prefix}{name}\n")).concat();
        for text in [triangle((&names, [values; 3]), ("", "")), triangle(("", [""; 3]), (&names, values))] {
            assert_eq!(mesh_of("a.ply", text).colours, [[255, 51, 0]; 3]);
        }
    }
}

#[test]
fn any_way_of_saving_reads_alike() {
    let text = triangle(("", [""; 3]), ("", ""));
    savings(&text).iter().for_each(|saved| assert_eq!(mesh_of("a.ply", saved), mesh_of("a.ply", &text)));
}

#[test]
fn strips_face_one_way() {
    let header = format!(
        "ply\nformat ascii 1.0\nelement vertex 4\n{XYZ}element tristrips 1\nproperty list int int vertex_indices"
    );
    let mesh = mesh_of("a.ply", format!("{header}\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n5 0 1 2 3 -1"));
    assert_eq!(mesh.triangles, [[0, 1, 2], [1, 3, 2]]);
}

#[test]
fn a_splat_is_refused_as_what_it_is() {
    assert!(refusal("a.ply", triangle(("property float f_dc_0\n", ["1"; 3]), ("", ""))).contains("Gaussian splat"));
    assert!(refusal("a.splat", [0; 32]).contains("Gaussian splat"));
}

#[test]
fn a_header_that_boasts_is_refused_without_reading_on() {
    let boast = |count: u64| format!("ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{XYZ}end_header\n");
    assert!(refusal("a.ply", boast(4_000_000_000)).contains("limit is 50 million"));
    assert!(refusal("a.ply", boast(40_000_000)).contains("cut short"));
}
