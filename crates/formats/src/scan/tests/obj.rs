use super::*;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn colours_on_vertex_lines_may_run_to_1_or_to_255() {
    for text in ["v 0 0 0 1 0.2 0\nv 1 0 0 0 0 1 0.5\nv 0 1 0 1\n", "v 0 0 0 255 51 0\nv 1 0 0 0 0 255\nv 0 1 0\n"] {
        assert_eq!(mesh_of("a.obj", text).colours, [[255, 51, 0], [0, 0, 255], [255; 3]]);
    }
}

#[test]
fn survey_coordinates_keep_their_tenths_of_a_millimetre() {
    let mesh =
        mesh_of("a.obj", "v 512345.6781 6543210.9871 12\nv 512345.6782 6543210.9873 12\nv 512346 6543211 12\nf 1 2 3");
    assert!((mesh.point(1) - Point3::new(512_345.678_2, 6_543_210.987_3, 12.0)).norm() < 1e-6);
}

#[test]
fn faces_may_cite_normals_and_texture_coordinates_that_are_missing() {
    let mesh = mesh_of("a.obj", format!("{SQUARE}f 1//1 2//2 3//3\nf 1/7/7 3/8 -1/\n"));
    assert_eq!((mesh.triangles, mesh.normals.len(), mesh.corner_uvs.len()), (vec![[0, 1, 2], [0, 2, 3]], 0, 0));
}

#[test]
fn unknown_statements_curves_comments_and_continued_lines_do_no_harm() {
    let odd = "# from C:\\scans\\\nv 0 0 0 # first\ng\no a b\ncstype bezier\nv 1,0 0 0\nv +1. 1e0 \\\n0\nv .0 1 0\nl 1 2\nf 1 2\nf 1 2 3 4";
    assert_eq!(mesh_of("a.obj", odd), mesh_of("a.obj", format!("{SQUARE}f 1 2 3 4")));
}

#[test]
fn any_way_of_saving_reads_alike() {
    let text = format!("# Units: mm\n{SQUARE}vt 0 0\nvt 1 0\nf 1/1 2/2 3/1\n");
    let clean = attempt("a.obj", &text).unwrap();
    assert_eq!((clean.unit, clean.scan.mesh.corner_uvs[0][1]), (Some(Unit::Millimetre), [1.0, 1.0]));
    savings(&text).iter().for_each(|saved| assert_eq!(attempt("A.OBJ", saved).unwrap(), clean));
}

#[test]
fn a_concave_face_is_cut_within_its_outline() {
    let mesh = mesh_of("a.obj", "v 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\nf 1 2 3 4 5 6");
    assert_eq!((mesh.triangles.len(), mesh.area()), (4, 5.0));
}

#[test]
fn backward_indices_and_materials_carry_across_chunks() {
    let face = |at: u32| {
        format!("v {at} 0 0\nv {at} 1 0\nv {at} 0 1\nf -3 -2 -1\n{}", if at == 9000 { "usemtl red\n" } else { "" })
    };
    let folder = Folder::new();
    folder.put("a.obj", "mtllib a.mtl\n".to_owned() + &(0..20_000).map(face).collect::<String>());
    let Scan { mesh, materials } = folder.put("a.mtl", "newmtl red\nKd 1 0 0").load("a.obj").scan;
    assert!(mesh.triangles.as_flattened().iter().copied().eq(0..60_000));
    assert!((0..20_000).all(|at| (materials[mesh.material_of(at)].colour == [255, 0, 0]) == (at > 9000)));
}

#[test]
fn transparency_and_a_black_base_do_not_hide_a_textured_scan() {
    let folder = Folder::new();
    folder.put("a.obj", format!("mtllib a.mtl\n{SQUARE}vt 0.5 0.5\nusemtl my wool\nf 1/1 2/1 3/1"));
    folder.put("a.mtl", "newmtl my wool\nTr 1\nd 0\nKd 0 0 0\ndisp x.png\nmap_Kd -s 0.5 0.5 -o 0.1 -clamp on t 1.png");
    let Loaded { scan, warnings, .. } = folder.put("t 1.png", swatch(9).encoded).load("a.obj");
    assert_eq!(selvedge_imaging::render::Paint::new(&scan).within(0, [1.0, 0.0, 0.0]), [9, 20, 30]);
    assert_eq!((scan.mesh.corner_uvs[0][0], warnings.len()), ([0.35, 0.75], 0));
}

#[test]
fn undefined_vertices_and_fins_are_mended_with_a_warning() {
    for word in ["nan", "-nan(ind)", "1.#QNAN", "inf", "1e99"] {
        let Loaded { scan, warnings, .. } =
            attempt("a.obj", format!("v {word} 0 0\n{SQUARE}f 1 2 3\nf 2 3 4")).unwrap();
        assert_eq!((scan.mesh.positions.len(), scan.mesh.triangles), (4, vec![[0, 1, 2]]));
        assert!(warnings[0].contains("not numbers"));
    }
    let fins = attempt("a.obj", format!("{SQUARE}v 0 0 1\nf 1 2 3\nf 2 1 4\nf 1 2 5")).unwrap();
    assert!(fins.warnings[0].contains("non-manifold") && fins.scan.mesh.triangles[2] == [5, 6, 7]);
}

#[test]
fn a_fault_is_refused_by_its_line() {
    assert!(refusal("a.obj", format!("{SQUARE}f 1 2 9\n")).contains("line 5"));
    assert!(refusal("a.obj", format!("{SQUARE}v 1 2")).contains("line 5"));
    assert!(refusal("a.obj", format!("{SQUARE}f 1 2")).contains("cut short"));
    assert!(refusal("a.obj", "Fragment 12, found in trench B\n").contains("not a scan"));
}

#[test]
fn a_texture_that_is_lost_to_a_renamed_material_is_a_warning() {
    let folder = Folder::new();
    folder.put("a.mtl", "newmtl wool\nmap_Kd t.png\nnewmtl linen\nKd 1 1 1").put("t.png", swatch(9).encoded);
    let warnings = |first: &str| {
        let text = format!("mtllib a.mtl\n{SQUARE}vt 0 0\nusemtl {first}\nf 1/1 2/1 3/1\nusemtl None\nf 1 3 4");
        folder.put("a.obj", text).load("a.obj").warnings
    };
    assert!(warnings("wool").is_empty() && warnings("wool.001")[0].contains("\"wool.001\""));
}
