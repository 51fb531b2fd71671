#[allow(dead_code, reason = "the crate's own tests use the rest")]
#[path = "../../../spectra/tests/spectra/cloth.rs"]
mod cloth;

use cloth::Cloth;
use nalgebra::{Point2, Vector3};
use selvedge_assemble::CueKind;
use selvedge_formats::envi;
use selvedge_geometry::Progress;
use selvedge_imaging::{Mask, Picture, srgb};
use selvedge_project::Id;
use selvedge_project::records::{Capture, FibreLabel, Filling, Form, Patch, Relief, StainRemoval, Tilt};
use selvedge_sample::{ClothOptions, Decoration, Find, FindOptions, Wear};
use selvedge_spectra::Cube;
use selvedge_workflow::rti::{self, Light};
use selvedge_workflow::spectra::{self, Marking, Study, View};
use selvedge_workflow::table::pictures::{self, Seeing};
use selvedge_workflow::table::{Solver, Stock, Table};
use selvedge_workflow::{captures, flat, group, photograph, scale};

use crate::bench::Bench;

/// Photographs a surface on black under eight lights, and brings the set in.
fn add_set(
    bench: &mut Bench,
    name: &str,
    (picture, mask): (&Picture, &Mask),
    height: impl Fn(f64, f64) -> f64,
) -> Id<Capture> {
    let normal = |(x, y): (u32, u32)| {
        let at = |across: f64, down: f64| height(f64::from(x) + across, f64::from(y) + down);
        Vector3::new(at(-0.5, 0.0) - at(0.5, 0.0), at(0.0, 0.5) - at(0.0, -0.5), 1.0).normalize().cast::<f32>()
    };
    let (normals, mut list): (Vec<_>, _) = (mask.pixels().map(normal).collect(), "8\n".to_owned());
    for at in 0..8 {
        let light = Light { azimuth_deg: 45.0 * at as f32, elevation_deg: 50.0 }.direction();
        let mut shot = Picture::new(picture.width(), picture.height());
        for (pixel, normal) in mask.pixels().zip(&normals) {
            shot[pixel].0 =
                picture[pixel].0.map(|byte| srgb::from_linear(srgb::to_linear(byte) * normal.dot(&light).max(0.0)));
        }
        bench.picture_file(&format!("{name} {at}.png"), &shot);
        list += &format!("{name} {at}.png {} {} {}\n", light.x, light.y, light.z);
    }
    std::fs::write(bench.path(&format!("{name}.lp")), list).unwrap();
    bench.add(bench.path(&format!("{name}.lp")))
}

fn add_cube(bench: &mut Bench, name: &str, cube: &Cube) -> Id<Capture> {
    let path = bench.path(&format!("{name}.hdr"));
    envi::write(&path, cube.size(), Some(&cube.bands().places), cube.values(), "").unwrap();
    let id = bench.add(path);
    bench.run(|work| photograph::keep_whole(work, id));
    id
}

fn table(bench: &Bench) -> Table {
    Table::new(bench.snapshot(), &Stock::of(&bench.work()).unwrap(), None, Form::Flat)
}

#[test]
fn creases_that_run_on_speak_for_a_join() {
    let cloths = vec![ClothOptions { decoration: Decoration::Plain, ..ClothOptions::default() }];
    let options =
        FindOptions { seed: 3, pieces: 2, cloths, wear: Wear::FRESH, px_per_cm: [25.0; 2], ..FindOptions::default() };
    let mut bench = Bench::new();
    for (at, piece) in Find::new(&options, &Progress::default()).unwrap().pieces.iter().enumerate() {
        let view = piece.cut_out();
        let height = |x, y| {
            let mm = view.cloth_from_pixels.transform_point(&Point2::new(x, y)) * 1000.0;
            1.2 * (0.5 * mm.x + 0.2 * mm.y).sin() + (0.13 * mm.x - 0.6 * mm.y).sin()
        };
        let id = add_set(&mut bench, &format!("F{at}"), (&view.picture, &view.mask), height);
        bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(0.01 / view.px_per_cm)))));
    }
    let table = table(&bench);
    let best = &Solver::new(&bench.work(), &table).unwrap().suggestions(&table, &Progress::default()).unwrap()[0];
    let relief = best.cues.iter().find(|cue| cue.kind == CueKind::Relief).unwrap();
    assert!(relief.strength > 0.5, "{:?}", best.cues);
}

#[test]
fn a_slope_keeps_its_way_on_the_table_and_through_a_correction_of_tilt() {
    let (mut bench, grey) = (Bench::new(), Picture::from_pixel(40, 40, [140; 3].into()));
    // It rises towards the bottom, and so faces the top.
    let id = add_set(&mut bench, "ramp", (&grey, &Mask::full(40, 40)), |_, y| 0.3 * y);
    let brightest_from = |bench: &Bench| {
        let seen = |from_deg: &u16| {
            let seeing = Seeing::Raking { from_deg: (*from_deg).into() };
            pictures::of(&bench.work(), &table(bench).items[0].piece, 20, seeing).unwrap()[(10, 10)][0]
        };
        [0, 90, 180, 270].into_iter().max_by_key(seen).unwrap()
    };
    assert_eq!(brightest_from(&bench), 270);
    let heights = flat::recipe(bench.snapshot(), id).unwrap().heights(&bench.work()).unwrap().unwrap();
    assert!((heights[21 * 40 + 20] - heights[20 * 40 + 20] - 0.3).abs() < 0.02);

    // The photograph's top becomes the left.
    let tilt = Tilt { corners: [[35.0, 5.0], [35.0, 35.0], [5.0, 35.0], [5.0, 5.0]], size_m: [0.1; 2] };
    bench.run(|work| photograph::straighten(work, id, Some(tilt)));
    assert_eq!(brightest_from(&bench), 180);
}

#[test]
fn a_set_says_that_it_is_computed_and_its_tone_can_be_overruled_and_undone() {
    let (mut bench, grey) = (Bench::new(), Picture::from_pixel(20, 20, [140; 3].into()));
    let id = add_set(&mut bench, "hem_back", (&grey, &Mask::full(20, 20)), |x, _| (0.5 * x).sin());
    let before = bench.capture(id);
    assert_eq!((before.name.as_str(), before.source.original.files.len()), ("hem_back (computed from RTI)", 10));
    assert!(captures::derivation(&before.source).is_some());
    assert_eq!(bench.add_cloth("hem_front.png", &grey), bench.snapshot().all::<Capture>().last().unwrap().0);
    assert_eq!(captures::of(bench.snapshot(), before.fragment).len(), 2);

    let frame = |bench: &Bench| flat::recipe(bench.snapshot(), id).unwrap().basis().frame;
    let drawn = Filling { capture: id, frame: frame(&bench), marked: None, lines: vec![vec![[1.0; 2]; 2]], fill: None };
    bench.run(|work| {
        let mut edit = work.edit("Draw a line");
        edit.insert(drawn.clone());
        Ok(edit)
    });
    bench.run(|work| rti::solve_again(work, id, rti::Tone::Linear));
    assert_ne!(frame(&bench), drawn.frame);
    assert_eq!(bench.snapshot().all::<Filling>().next().unwrap().1, &Filling { frame: frame(&bench), ..drawn });
    let is_linear = |bench: &Bench| rti::relief_of(bench.snapshot(), &bench.capture(id).source).unwrap().is_linear;
    assert!(is_linear(&bench));
    bench.project.undo("").unwrap();
    assert!(!is_linear(&bench) && bench.snapshot().all::<Relief>().count() == 1);
}

#[test]
fn a_planted_stain_and_planted_fibres_are_both_recovered() {
    let (mut bench, cloth) = (Bench::new(), Cloth::new(0));
    let id = add_cube(&mut bench, "stained", &cloth.cube());
    let clean = add_cube(&mut bench, "clean", &Cloth { stain: 0.0, ..cloth }.cube());
    let (before, disc) = (bench.capture(id), |x, y, radius| Patch { path: vec![[x, y]], radius });
    let label = |fibre: &str, x| Marking::Fibre(FibreLabel { fibre: fibre.into(), patch: disc(x, 8.0, 5.0) });
    bench.run(|work| spectra::mark(work, clean, label("Linen", 12.0)));
    for marking in [
        Marking::Stain(disc(29.0, 40.0, 23.0)),
        Marking::Cleaning(Some(StainRemoval::Subtracting)),
        label("wool", 48.0),
        label(" linen", 20.0),
    ] {
        bench.run(|work| spectra::mark(work, id, marking));
    }
    let work = bench.work();
    let picture = |id, view| Study::required(&work, id).unwrap().picture(&work, view).unwrap();
    let off = |view| {
        picture(id, view)
            .0
            .iter()
            .zip(&*picture(clean, View::Colour).0)
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum::<u32>()
    };
    assert!(
        20 * off(View::Cleaned) < off(View::Colour) && picture(id, View::Cleaned).1.starts_with("Digitally cleaned")
    );
    assert_eq!(bench.capture(id), before);

    let map = Study::required(&work, id).unwrap().fibres(&work).unwrap();
    assert_eq!(map.shares.iter().map(|share| share.0.as_str()).collect::<Vec<_>>(), ["wool", "Linen", "unknown"]);
    assert!(map.shares.iter().all(|share| (share.2 - 1.0 / 3.0).abs() < 0.04), "{:?}", map.shares);
    (0..2).for_each(|_| bench.run(|work| spectra::record_fibres(work, id)));
    assert_eq!(bench.snapshot().get(before.fragment).unwrap().fibre.matches("wool 3").count(), 1);
    assert!(spectra::mark(&work, id, Marking::Stain(disc(500.0, 8.0, 5.0))).is_err());
}

#[test]
fn spectra_part_cloths_that_look_the_same() {
    let mut bench = Bench::new();
    // They all share these first 25 bands, which reach to 900 nm.
    let look = Cloth { size: (216, 72), stain: 0.0, ..Cloth::new(9) }.cube();
    for seed in 0..6 {
        // The first third of it is linen, and the second wool.
        let whole = Cloth { size: (216, 72), stain: 0.0, ..Cloth::new(seed) }.cube();
        let left = 72 * (seed as u32 % 2);
        let spectrum = |(x, y)| [&look.spectrum(x, y)[..25], &whole.spectrum(left + x, y)[25..]].concat();
        let values = Mask::full(72, 72).pixels().flat_map(spectrum).collect();
        add_cube(&mut bench, &format!("F{seed}"), &Cube::new((72, 72), whole.bands().clone(), values).unwrap());
    }
    bench.run(|work| Ok(group::group(work)?.edit));
    let name = |id| {
        bench.snapshot().get(id).map(|fragment: &selvedge_project::records::Fragment| fragment.name.as_str()).unwrap()
    };
    let groups: Vec<Vec<_>> =
        group::groups(bench.snapshot()).into_iter().map(|one| one.into_iter().map(name).collect()).collect();
    assert_eq!(groups, [["F0", "F2", "F4"], ["F1", "F3", "F5"]]);

    let (id, first) = bench.snapshot().all::<Capture>().map(|(id, one)| (id, one.fragment)).next().unwrap();
    let said = |at: usize| format!("{:?}", group::most_alike(&bench.work(), first, 5).unwrap()[at].1.reasons);
    assert!(said(0).contains("Spectra(Alike)") && said(4).contains("Spectra(Unlike)"), "{}", said(4));
    assert!(!group::is_out_of_date(bench.snapshot()));
    bench.run(|work| spectra::mark(work, id, Marking::Stain(Patch { path: vec![[9.0; 2]], radius: 4.0 })));
    assert!(group::is_out_of_date(bench.snapshot()));
}
