//! What holds for every verb: nothing is lost, and a failure names its file.

use selvedge_geometry::shapes;
use selvedge_imaging::{Material, Picture, Scan, Texture};

use crate::program::{Desk, number};

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    for arguments in
        ["align one.ply", "algin a.ply b.ply", "info a.ply --unit furlong", "convert a.ply", "info a.ply --threads 0"]
    {
        assert_eq!(desk.run(arguments).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn wrong_usage_that_is_found_late_leaves_no_half_made_project() {
    let desk = Desk::new();
    assert_eq!(desk.run("drape cloak --angle tail=10 -o cloak.selvedge").status.code(), Some(2));
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_points_to_the_command_line() {
    Desk::new().refuses("", &["window", "selvedge --help"]);
}

#[test]
fn an_empty_or_missing_file_of_any_kind_is_refused_by_name() {
    let desk = Desk::new();
    for extension in ["obj", "ply", "stl", "glb", "png", "json", "dxf", "svg", "csv", "selvedge", "xyz"] {
        let name = format!("empty.{extension}");
        desk.refuses(&format!("info {name}"), &[&name]);
        desk.write(&name, "");
        for verb in ["info", "convert -o out.glb", "unfold", "drape", "evaluate"]
            .into_iter()
            .filter(|&verb| (verb, extension) != ("unfold", "selvedge"))
        {
            desk.refuses(&format!("{verb} {name}"), &[&name]);
        }
    }
    assert!(!desk.path("out.glb").exists());
}

#[test]
fn an_output_replaces_neither_an_input_nor_its_texture_nor_a_project() {
    let desk = Desk::new();
    let mut sheet = shapes::sheet(2, 2, |u, v| [u, v, 0.0].into());
    sheet.corner_uvs = vec![[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]; sheet.triangles.len()];
    let texture = Texture::png("cloth", &Picture::new(4, 4)).ok();
    desk.write_scan(
        "hem.obj",
        Scan { mesh: sheet, materials: vec![Material { texture, ..Material::plain("cloth", [255; 3]) }] },
    );
    desk.json("convert hem.obj -o find.selvedge");
    for output in ["hem.obj", "./hem.obj", "hem.texture.png", "find.selvedge"] {
        let before = desk.read(output);
        desk.refuses(&format!("unfold hem.obj -o {output}"), &[output, "never replaces"]);
        assert_eq!(desk.read(output), before);
    }
}

#[test]
fn a_verb_leaves_the_project_that_it_reads_alone_and_carries_its_journal_into_a_new_one() {
    let desk = Desk::new();
    desk.write_scan("hem.ply", shapes::sheet(4, 4, |u, v| [u, v, 0.0].into()));
    desk.json("convert hem.ply -o first.selvedge --author conservator");
    let before = desk.read("first.selvedge");
    desk.json("unfold first.selvedge hem -o second.selvedge --author curator");
    assert_eq!(desk.read("first.selvedge"), before);
    let journal = &desk.json("info second.selvedge")["items"][0]["journal"];
    assert_eq!(
        [&journal[0]["author"], &journal[1]["author"], &journal[1]["summary"]],
        ["conservator", "curator", "Unfold hem"]
    );
}

#[test]
fn a_folder_with_a_bad_file_brings_in_the_rest_and_pairs_them_by_name() {
    let desk = Desk::new();
    for (index, name) in ["F2_back", "F2_front", "trench/model", "other/model"].into_iter().enumerate() {
        desk.write_scan(&format!("find/{name}.ply"), shapes::sphere(1.0 + index as f64, 4));
    }
    desk.write("find/F9.ply", "ply\nformat ascii");
    let answer = desk.json("convert find -o find.selvedge");
    assert!(answer["failures"][0].as_str().unwrap().contains("F9.ply"));
    let fragments = &desk.json("info find.selvedge")["items"][0]["fragments"];
    assert_eq!(fragments[0], serde_json::json!({ "name": "F2", "captures": ["F2_back", "F2_front"] }));
    assert_eq!(fragments.as_array().unwrap().len(), 3);
    desk.refuses("convert find/F2_back.ply find/F9.ply -o strict.selvedge", &["F9.ply"]);
    assert!(!desk.path("strict.selvedge").exists());
}

#[test]
fn gltf_is_in_metres_and_a_guessed_unit_is_never_silent() {
    let desk = Desk::new();
    desk.write_scan("bead.ply", shapes::sphere(100.0, 8));
    let width = |name: &str| desk.mesh(name).bounds().unwrap().size().y;
    assert_eq!(desk.json("convert bead.ply --unit cm -o known.glb -o own.obj")["warnings"], serde_json::json!([]));
    assert!((width("known.glb") - 2.0).abs() < 1e-6 && (width("own.obj") - 200.0).abs() < 1e-4);

    let guessed = desk.json("convert bead.ply -o guessed.glb");
    assert!(guessed["warnings"][0].as_str().unwrap().contains("taken to be in mm"));
    assert!(String::from_utf8_lossy(&desk.read("guessed.glb")).contains("bead (scale unknown)"));
    assert!(desk.json("info bead.ply")["items"][0]["size_cm"].is_null());
    assert!((number(&desk.json("info known.glb")["items"][0]["size_cm"][1]) - 200.0).abs() < 1e-3);
}

#[test]
fn a_kill_as_the_project_appears_leaves_it_whole() {
    let desk = Desk::new();
    let ball = shapes::sphere(1.0, 200);
    desk.write_scan("ball.ply", ball.clone());
    let mut writing =
        desk.command("convert ball.ply -o find.selvedge").stdout(std::process::Stdio::null()).spawn().unwrap();
    while !desk.path("find.selvedge").exists() && writing.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    writing.kill().and_then(|()| writing.wait()).unwrap();
    desk.json("convert find.selvedge -o again.ply");
    assert_eq!(desk.mesh("again.ply").triangles, ball.triangles);
}

#[test]
fn a_file_found_in_a_folder_is_an_input_too() {
    let desk = Desk::new();
    desk.write_scan("find/hem.ply", shapes::sphere(1.0, 4));
    desk.write("find/cut.ply", "ply");
    desk.refuses("convert find -o find/cut.ply", &["cut.ply", "never replaces"]);
    assert_eq!(desk.read("find/cut.ply"), b"ply");
}

#[test]
fn a_scale_comes_back_from_an_export_as_well_known_as_it_went_out() {
    let desk = Desk::new();
    desk.write_scan("bead.ply", shapes::sphere(100.0, 8));
    desk.json("convert bead.ply -o guessed.glb -o bare.obj -o bead.selvedge");
    desk.json("convert bead.selvedge --unit cm -o known.obj -o known.ply");
    let units = ["guessed.glb", "bare.obj", "known.obj", "known.ply"]
        .map(|name| desk.json(&format!("info {name}"))["items"][0]["unit"].clone());
    assert_eq!(serde_json::json!(units), serde_json::json!([null, null, "cm", "cm"]));
}

#[test]
fn one_failed_output_costs_neither_the_others_nor_the_project() {
    let desk = Desk::new();
    desk.write_scan("hem.ply", shapes::sheet(4, 4, |u, v| [u, v, 0.0].into()));
    desk.refuses("unfold hem.ply -o unscaled.svg -o flat.obj -o hem.selvedge", &["scale is unknown"]);
    assert!(desk.path("flat.obj").exists() && desk.path("hem.selvedge").exists());

    // A file stands where a folder is to be made, and a folder where a file is to be written.
    crate::imaging_files::write_cube(&desk.path(""));
    desk.write("taken", "");
    desk.write("taken.img/inside", "");
    let cause = std::fs::create_dir_all(desk.path("taken")).unwrap_err().to_string();
    for (at, (arguments, said)) in [
        ("restore cuff.hdr --fill none --into taken", &["taken", &cause][..]),
        ("assemble hem.selvedge cuff.hdr --placed taken", &["taken", &cause]),
        ("spectra cuff.hdr -o taken.hdr", &["taken.img"]),
    ]
    .into_iter()
    .enumerate()
    {
        desk.refuses(&format!("{arguments} -o kept{at}.selvedge"), said);
        assert!(desk.path(&format!("kept{at}.selvedge")).exists(), "{arguments}");
    }
}

#[test]
fn one_file_is_not_written_twice_under_two_spellings() {
    let desk = Desk::new();
    crate::imaging_files::write_cube(&desk.path(""));
    desk.refuses("spectra cuff.hdr --true-colour cuff.png --components ./cuff.png", &["cuff.png", "twice"]);
}

#[test]
fn an_option_that_does_nothing_says_so() {
    let desk = Desk::new();
    desk.write_scan("hem.ply", shapes::sheet(4, 4, |u, v| [u, v, 0.0].into()));
    desk.json("convert hem.ply -o hem.selvedge");
    let warnings = &desk.json("convert hem.selvedge --remove-table -o bare.ply")["warnings"];
    assert!(warnings[0].as_str().unwrap().starts_with("--remove-table did nothing"), "{warnings}");
    assert_eq!(desk.run("unfold hem.ply --warp upright").status.code(), Some(2));
}

#[test]
fn what_is_cut_away_does_not_travel_in_an_export() {
    let desk = Desk::new();
    let colour = |x: u32, y: u32| match (x, y) {
        (40..360, 40..100) | (40..100, 40..360) => [150, 40, 30],
        (200..320, 200..320) => [20, 40, 200],
        _ => [240; 3],
    };
    selvedge_formats::photo::write(
        &desk.path("tray.png"),
        &Picture::from_fn(400, 400, |x, y| colour(x, y).into()),
        None,
    )
    .unwrap();
    desk.json("convert tray.png --split-photographs --fragment tray -o piece.png");
    let piece = selvedge_formats::photo::load(&desk.path("piece.png")).unwrap().picture;
    assert!(piece.width() > 300 && piece.pixels().all(|pixel| pixel[0] > pixel[2] / 2));
    assert_eq!(desk.run("convert tray.png --fragment tray -o part.selvedge").status.code(), Some(2));
}
