//! Which files a scan reaches, and which an export leaves alone.

use super::*;

/// `find/meshes/a.obj`, citing one texture.
fn citing(folder: &Folder, texture: &str) -> Loaded {
    folder.put("find/meshes/a.obj", "mtllib A.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    folder.put("find/meshes/a.mtl", format!("newmtl wool\nmap_Kd {texture}")).load("find/meshes/a.obj")
}

#[test]
fn textures_are_found_where_people_keep_them() {
    let cases = [
        ("C:\\Users\\Ann\\My scans\\Red Wool.PNG", "find/meshes/red wool.png"),
        (".\\Maps\\4k\\wool.png", "find/meshes/maps/4K/wool.png"),
        ("wool.png", "find/meshes/textures/wool.png"),
        ("wool.png", "find/materials/textures/wool.png"),
        ("../Textures/wool.png", "find/Textures/wool.png"),
        ("gr\u{fffd}n.png", "find/meshes/grün.png"),
        ("grün.png", "find/meshes/gru\u{308}n.png"),
        ("Gru\u{308}n.png", "find/meshes/grün.png"),
    ];
    for (cited, place) in cases {
        let loaded = citing(Folder::new().put(place, swatch(1).encoded), cited);
        assert!(loaded.scan.is_textured() && loaded.warnings.is_empty(), "{cited}");
    }
}

#[test]
fn pictures_elsewhere_and_files_that_are_not_pictures_are_left_out_by_name() {
    let folder = Folder::new();
    for place in ["private.png", "find/private.png", "find/letters/private.png", "find/meshes/.cache/private.png"] {
        folder.put(place, swatch(1).encoded);
    }
    folder.put("find/meshes/notes.png", "not a picture").put("find/meshes/notes.txt", swatch(1).encoded);
    let absolute = folder.path("private.png").display().to_string();
    let mut cases =
        vec![&*absolute, "../../private.png", "../private.png", "../letters/private.png", ".cache/private.png"];
    cases.extend(["notes.png", "notes.txt", "absent.png"]);
    #[cfg(unix)]
    for (target, link, cited) in
        [("private.png", "find/meshes/link.png", "link.png"), ("find/letters", "find/textures", "private.png")]
    {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
        cases.push(cited);
    }
    for cited in cases {
        let loaded = citing(&folder, cited);
        assert!(!loaded.scan.is_textured() && loaded.warnings[0].contains(cited), "{cited}");
        assert_eq!(load(&folder.path("find/meshes/a.obj")).unwrap().1.files.len(), 2);
    }
}

#[test]
fn side_files_never_replace_another_file_and_are_not_written_twice() {
    let folder = Folder::new();
    let others = ["tunic.mtl", "tunic.texture.png"];
    others.iter().for_each(|name| _ = folder.put(name, "someone's work"));
    let count = || std::fs::read_dir(folder.path("")).unwrap().count();
    folder.written("tunic.obj", &[Node::new("front", cloth(2))]);
    let after_first = count();
    folder.written("tunic.obj", &[Node::new("front", cloth(2))]);
    assert_eq!(count(), after_first);
    assert!(others.iter().all(|name| std::fs::read(folder.path(name)).unwrap() == b"someone's work"));
    assert!(folder.load("tunic.obj").scan.is_textured());
}

#[test]
fn names_cannot_become_statements() {
    let mut scan = cloth(1);
    scan.materials[0].name = "x\nmap_Kd other.png".into();
    let folder = Folder::new();
    folder.written("my #1 find.obj", &[Node::new("a\nv 9 9 9\\", scan)]);
    let Loaded { scan, warnings, .. } = folder.load("my #1 find.obj");
    assert_eq!((scan.mesh.positions.len(), scan.is_textured(), warnings.len()), (4, true, 0));
}

#[test]
fn a_failed_export_takes_away_the_side_files_that_it_made_and_no_others() {
    let folder = Folder::new();
    folder.put("tunic.texture.png", swatch(100).encoded);
    for name in ["tunic.obj", "tunic.ply"] {
        std::fs::create_dir(folder.path(name)).unwrap();
        assert!(write(&folder.path(name), &[Node::new("front", cloth(2))]).is_err());
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn a_lost_letter_does_not_choose_between_two_files() {
    let folder = Folder::new();
    folder.put("find/meshes/grün.png", swatch(1).encoded).put("find/meshes/grön.png", swatch(2).encoded);
    assert!(citing(&folder, "gr\u{fffd}n.png").warnings[0].contains("missing"));
}
