//! A spoilt file is refused with a reason, or else gives something that the next step can use.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use selvedge_formats::scan::Bundle;
use selvedge_formats::{self as formats, text_of};
use selvedge_geometry::Progress;
use selvedge_pattern::{Draft, PatternMesh};
use selvedge_project::Project;
use selvedge_project::records::Capture;
use selvedge_workflow::{Cache, Work, evaluate, flatten, import};

use crate::mutate::mutated;
use crate::{samples, trials};

/// Each file is read in milliseconds, so even on a crowded machine this is a hang.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_REPORTED: usize = 5;

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// `read` must take the sound file, and must come to an end on every spoilt one. A file that fails is kept.
fn fuzz(name: &str, sound: impl Into<Vec<u8>>, usual: u64, read: impl Fn(&[u8]) -> Outcome + Send + 'static) {
    let sound = sound.into();
    read(&sound).unwrap_or_else(|error| panic!("{name} is not sound: {error}"));
    let ((to_reader, files), (to_test, verdicts)) = (channel::<Vec<u8>>(), channel());
    std::thread::spawn(move || {
        for bytes in files {
            let is_sound =
                catch_unwind(AssertUnwindSafe(|| read(&bytes).err().is_none_or(|why| why.to_string().len() > 5)));
            _ = to_test.send(is_sound.unwrap_or(false));
        }
    });
    let mut failures = Vec::new();
    for (trial, mut random) in trials(usual).enumerate() {
        let bytes = mutated(&sound, &mut random);
        to_reader.send(bytes.clone()).unwrap();
        let verdict = verdicts.recv_timeout(PATIENCE);
        if verdict != Ok(true) {
            let kept = std::env::temp_dir().join(format!("selvedge-spoilt-{trial}-{name}"));
            std::fs::write(&kept, bytes).unwrap();
            failures.push(kept);
        }
        assert!(verdict != Err(RecvTimeoutError::Timeout), "the last of these hangs: {failures:?}");
        if failures.len() == MOST_REPORTED {
            break;
        }
    }
    assert!(failures.is_empty(), "these panic, or are refused for no reason: {failures:?}");
}

/// Spoils one of a scan's files.
fn fuzz_scan(bundle: Bundle, name: &str) {
    let (sound, key) = (bundle.files[name].to_vec(), name.to_owned());
    fuzz(name, sound, 1500, move |bytes| {
        let mut bundle = bundle.clone();
        bundle.files.insert(key.clone(), bytes.into());
        let mesh = formats::scan::parse(&bundle)?.scan.mesh;
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        assert!(mesh.points().all(|point| point.iter().all(|value| value.is_finite())));
        assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < vertices));
        assert!([mesh.normals.len(), mesh.colours.len()].iter().all(|count| [0, vertices].contains(count)));
        assert!(
            [mesh.corner_uvs.len(), mesh.triangle_materials.len()].iter().all(|count| [0, triangles].contains(count))
        );
        Ok(())
    });
}

#[test]
fn obj_and_mtl() {
    ["a.obj", "a.mtl"].into_iter().for_each(|name| fuzz_scan(samples::typed_scan("a.obj", samples::OBJ), name));
}

#[test]
fn ply() {
    fuzz_scan(samples::typed_scan("typed.ply", samples::TEXT_PLY), "typed.ply");
    fuzz_scan(samples::written_scan("ply"), "a.ply");
}

#[test]
fn stl() {
    fuzz_scan(samples::typed_scan("typed.stl", samples::TEXT_STL), "typed.stl");
    fuzz_scan(samples::written_scan("stl"), "a.stl");
}

#[test]
fn gltf() {
    fuzz_scan(samples::typed_scan("typed.gltf", samples::GLTF), "typed.gltf");
    fuzz_scan(samples::written_scan("gltf"), "a.gltf");
    fuzz_scan(samples::written_scan("glb"), "a.glb");
}

#[test]
fn exhibits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("exhibit.gltf");
    samples::show().write(&path).unwrap();
    fuzz("exhibit.gltf", std::fs::read(&path).unwrap(), 1500, move |bytes| {
        std::fs::write(&path, bytes)?;
        let show = formats::scan::show::Show::load(&path)?;
        assert!(show.variants.is_empty() || show.first_variant < show.variants.len());
        show.animations.iter().for_each(|animation| _ = show.reach(animation));
        show.parts.iter().for_each(|part| drop(part.node(show.first_variant)));
        Ok(())
    });
}

/// Brings a file into a new project, as dropping it on the window does.
fn imported(name: &str, bytes: &[u8]) -> Result<Work, Box<dyn std::error::Error>> {
    let (folder, mut project) = (tempfile::tempdir()?, Project::empty());
    let work = |project: &Project| Work::new(project.snapshot(), &Cache::default(), &Progress::default());
    std::fs::write(folder.path().join(name), bytes)?;
    let options = import::ImportOptions { is_strict: true, ..Default::default() };
    project.apply(import::import(&work(&project), &[folder.path().join(name)], &options)?.edit, "")?;
    Ok(work(&project))
}

#[test]
fn whatever_mesh_is_read_can_be_unfolded_or_is_refused() {
    use selvedge_project::records::Direction;
    use selvedge_workflow::unfolding::{self, UnfoldOptions};
    let ring = |y: u32| (0..6).map(move |at| format!("v {:.2} {y} {:.2}\n", f64::from(at).sin(), f64::from(at).cos()));
    let quad = |at: u32| {
        format!("f {} {} {} {}\n", at + 1, at / 6 * 6 + (at + 1) % 6 + 1, at / 6 * 6 + (at + 1) % 6 + 7, at + 7)
    };
    let tube: String =
        ["# Units: m\n".to_owned()].into_iter().chain((0..4).flat_map(ring)).chain((0..18).map(quad)).collect();
    fuzz("tube.obj", tube, 500, |bytes| {
        let work = imported("tube.obj", bytes)?;
        let id = work.snapshot.all::<Capture>().next().ok_or("nothing came of it")?.0;
        let options = UnfoldOptions { garment: Some(unfolding::stance(Direction::Y, None)), ..Default::default() };
        let unfolded = unfolding::unfold(&work, id, &options)?;
        Draft::of(&flatten::as_pattern(&work.after(&unfolded.edit), &unfolded.flattening)?)?;
        Ok(())
    });
}

fn fuzz_pattern(name: &'static str, sound: impl Into<Vec<u8>>, usual: u64) {
    fuzz(name, sound, usual, move |bytes| {
        let (draft, _) = formats::pattern::parse(name, bytes)?;
        let pattern = draft.pattern();
        assert_eq!(Draft::from_json(&draft.to_json()).unwrap().pattern().pieces.len(), pattern.pieces.len());
        PatternMesh::new(pattern, (pattern.area().sqrt() / 15.0).clamp(0.01, 0.5))?;
        Ok(())
    });
}

#[test]
fn dxf() {
    fuzz_pattern("typed.dxf", samples::dxf(), 600);
    fuzz_pattern("a.dxf", samples::written_pattern("skjoldehamn-hood", "dxf"), 150);
}

#[test]
fn svg() {
    let vast_arc = samples::SVG.replace("200 400 A", "3e38 400 A");
    let refusal = formats::pattern::parse("vast.svg", vast_arc.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("3e38"), "{refusal}");
    fuzz_pattern("typed.svg", samples::SVG, 400);
    fuzz_pattern("a.svg", samples::written_pattern("skjoldehamn-hood", "svg"), 100);
}

#[test]
fn garmentcode() {
    fuzz_pattern("garmentcode.json", samples::GARMENTCODE, 800);
}

#[test]
fn patterns() {
    Draft::TEMPLATES.iter().for_each(|name| fuzz_pattern("pattern.json", samples::written_pattern(name, "json"), 150));
}

#[test]
fn lists() {
    let read = |bytes: &[u8]| -> Outcome {
        let list = formats::list::parse(bytes)?;
        assert!(list.rows.iter().all(|row| row.len() == list.headings.len()));
        formats::list::columns::recognise(&list.headings);
        list.rows.iter().flatten().for_each(|cell| _ = formats::list::dates::years(cell));
        Ok(())
    };
    fuzz("list.csv", samples::LIST, 3000, read);
    fuzz("list.xlsx", include_bytes!("../../crates/formats/tests/lists/list.xlsx"), 300, read);
    fuzz("list.ods", include_bytes!("../../crates/formats/tests/lists/list.ods"), 300, read);
    fuzz("list.xls", include_bytes!("../../crates/formats/tests/lists/list.xls"), 300, read);
}

#[test]
fn studies() {
    for (name, sound) in [("study.json", samples::STUDY), ("matrix.csv", samples::MATRIX)] {
        fuzz(name, sound, 600, move |bytes| {
            formats::study::parse(name, bytes)?;
            let (folder, mut project) = (tempfile::tempdir()?, Project::empty());
            std::fs::write(folder.path().join(name), bytes)?;
            let work = Work::new(project.snapshot(), &Cache::default(), &Progress::default());
            project.apply(evaluate::read_study(&work, &folder.path().join(name))?, "")?;
            let evaluation = evaluate::evaluate(project.snapshot())?;
            assert!(!format!("{evaluation:?}").contains(": NaN"), "{evaluation:?}");
            Ok(())
        });
    }
}

#[test]
fn fabrics() {
    fuzz("fabric.json", selvedge_cloth::Fabric::built_in()[0].to_json(), 1500, |bytes| {
        let fabric = selvedge_cloth::Fabric::from_json(&text_of(bytes))?;
        assert!(fabric.bending_length_m().iter().all(|length| length.is_finite()));
        Ok(())
    });
}

#[test]
fn lines() {
    for (extension, sound) in [("obj", samples::OBJ), ("json", samples::LINES)] {
        fuzz(&format!("lines.{extension}"), sound, 1500, move |bytes| {
            let lines = formats::lines::parse(extension, &text_of(bytes))?;
            assert!(
                lines.iter().all(|line| line.len() > 1 && line.as_flattened().iter().all(|value| value.is_finite()))
            );
            Ok(())
        });
    }
}

#[test]
fn envi() {
    fuzz("cube.hdr", samples::ENVI, 3000, |bytes| {
        let header = formats::envi::Header::parse(bytes)?;
        let (plan, numbers) = (header.plan(), (0..100).collect::<Vec<u8>>());
        let values = header.values(&numbers, &plan)?;
        assert_eq!(values.len(), header.samples as usize * header.lines as usize * plan.places.len());
        Ok(())
    });
}

#[test]
fn light_positions() {
    fuzz("lights.lp", samples::LIGHTS, 3000, |bytes| {
        let list = formats::light_positions::parse(bytes)?;
        assert!(list.lights.iter().all(|light| (light.direction.norm() - 1.0).abs() < 1e-6));
        Ok(())
    });
}
