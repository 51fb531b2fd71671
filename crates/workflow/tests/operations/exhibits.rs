use std::path::Path;
use std::sync::LazyLock;

use nalgebra::{Point2, Point3};
use selvedge_formats::scan::Budget;
use selvedge_formats::scan::show::{Part, Show};
use selvedge_geometry::{Mesh, Progress, SurfaceTree};
use selvedge_imaging::render::Paint;
use selvedge_imaging::{Brush, Picture};
use selvedge_pattern::{Draft, Spot};
use selvedge_project::Snapshot;
use selvedge_project::records::{Capture, Fragment};
use selvedge_workflow::drape::{self, Beginning};
use selvedge_workflow::exhibit::{self, Contents, Disclosure, Preset, Staging, Variant};
use selvedge_workflow::export::{self, ExportOptions};
use selvedge_workflow::laying::Bundle;
use selvedge_workflow::restore::{self, FillOptions, Losses};
use selvedge_workflow::{Cache, Work, fabric, outfit, photograph, scale, still};

use crate::bench::Bench;

const RED: [u8; 3] = [170, 30, 30];
const CAPTION: &str = "</script><b>\"残片\" & more";

/// A gored tunic. A red fragment with a filled hole lies on its chest and over a seam; a second lies on no garment.
static FIND: LazyLock<Snapshot> = LazyLock::new(|| {
    let mut bench = Bench::new();
    bench.run(|work| Ok(outfit::begin_or_add(work, None, Path::new("bocksten-tunic"), None)?.0));
    let rival = bench.snapshot().all().next().unwrap().0;
    let [chest, _] = ["chest.png", "stray.png"].map(|name| {
        let id =
            bench.add_cloth(name, &Picture::from_pixel(240, if name == "chest.png" { 161 } else { 160 }, RED.into()));
        bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(0.001)))));
        bench.run(|work| photograph::brush(work, id, &[Point2::new(60.0, 80.0)], 20.0, Brush::Remove));
        id
    });
    bench.run(|work| restore::fill(work, chest, &Losses::Holes, &FillOptions::default()));
    let fragment = bench.capture(chest).fragment;
    bench.run(|work| {
        let bundle = Bundle::of(work, (rival, 0), fragment, true)?;
        let piece = Draft::template("bocksten-tunic").unwrap().pattern().pieces[0].id;
        let mut edit = bundle.lay(&work.snapshot, &bundle.fresh_at(&Spot { piece, point: Point2::new(0.2, -0.4) }));
        edit.update(outfit::of(&work.snapshot, rival)?.0, |outfit| outfit.edge_mm = 40.0);
        edit.update(fragment, |own| {
            (own.inventory_number, own.context, own.notes) = ("T.17".into(), "grave 4".into(), "ask the owner".into())
        });
        exhibit::relabel(&mut edit, Some(fragment), |label| label.caption = CAPTION.into());
        exhibit::relabel(&mut edit, None, |label| label.licence = "CC0".into());
        Ok(edit)
    });
    bench.run(|work| Ok(drape::drape(work, rival, Beginning::Afresh, None)?.edit));
    bench.snapshot().clone()
});

fn work() -> Work {
    Work::new(&FIND, &Cache::default(), &Progress::default())
}

fn contents() -> Contents {
    let fragments: Vec<_> = FIND.all::<Fragment>().map(|(id, _)| id).collect();
    Contents::of(&FIND, &fragments, FIND.all().next().map(|(id, _)| id))
}

/// As it comes back from its file.
fn exported(contents: &Contents, staging: Staging) -> Show {
    let show = exhibit::show(&work(), contents, &staging, Disclosure::default()).unwrap();
    Show::from_glb(show.to_glb().unwrap()).unwrap()
}

fn part<'a>(show: &'a Show, name: &str) -> &'a Part {
    show.parts.iter().find(|part| part.name.starts_with(name)).unwrap()
}

fn shaped(part: &Part, weights: &[f32]) -> Vec<Mesh> {
    part.surfaces.iter().map(|surface| Mesh::new(surface.shaped(weights).0, surface.mesh.triangles.clone())).collect()
}

#[test]
fn it_stands_on_the_origin_with_or_without_its_mannequin() {
    for with_support in [true, false] {
        let show = exported(&Contents { with_support, ..contents() }, Staging::default());
        let (whole, garment) = (show.bounds().unwrap(), show.parts[0].bounds().unwrap());
        assert!(whole.min.y.abs() < 1e-6 && garment.centre().xz().coords.norm() < 0.1, "{whole:?} {garment:?}");
        assert_eq!(show.parts.iter().any(|part| part.name == "Mannequin"), with_support);
        assert!(part(&show, "stray").bounds().unwrap().min.x > garment.max.x);
    }
}

#[test]
fn what_is_inferred_is_unseen_until_a_visitor_asks_for_it() {
    let show = exported(&contents(), Staging::default());
    let names: Vec<_> = show.variants.iter().map(|variant| variant.name.as_str()).collect();
    assert_eq!((names, show.first_variant), (vec!["As found", "Reconstructed", "Evidence"], 0));
    let chest = part(&show, "chest (place conjectured)");
    let (whole, hole) = (0.24 * 0.161, std::f64::consts::PI * 0.02 * 0.02);
    let seen = |variant| chest.node(variant).scan.mesh.area();
    assert!((seen(0) / (whole - hole) - 1.0).abs() < 0.03 && (seen(1) - seen(0) - hole).abs() < 0.3 * hole);

    let colour = |part: &Part, surface: usize, variant| {
        Paint::new(&part.surfaces[surface].scan(variant)).within(0, [1.0 / 3.0; 3])
    };
    assert!(
        [colour(chest, 0, 0), colour(chest, 1, 1)]
            .as_flattened()
            .iter()
            .zip(RED.iter().cycle())
            .all(|(a, b)| a.abs_diff(*b) < 12)
    );
    assert!(colour(&show.parts[0], 0, 0)[0] > colour(&show.parts[0], 0, 1)[0], "the mount is paler than the fabric");
    let keys: Vec<_> = show.variants[2].legend.iter().map(|key| key.colour).collect();
    assert!(
        [colour(chest, 0, 2), colour(chest, 1, 2), colour(&show.parts[0], 0, 2)].iter().all(|one| keys.contains(one))
    );
    assert_ne!(colour(chest, 0, 2), colour(chest, 1, 2));
}

#[test]
fn the_pattern_begins_flat_and_true_to_size_and_the_fragment_never_leaves_it() {
    let show = exported(&contents(), Staging::default());
    let chest = show.parts.iter().position(|part| part.name.starts_with("chest")).unwrap();
    let [together, sewing] = &show.animations[..] else { panic!("{} animations", show.animations.len()) };
    let gap_m = |animation, second| {
        let poses = show.poses(Some((animation, second)));
        let cloth: Vec<_> = shaped(&show.parts[0], &poses[0].weights).iter().filter_map(SurfaceTree::new).collect();
        let off =
            |at: &Point3<f32>| cloth.iter().map(|tree| (tree.nearest(at).point - at).norm()).fold(f32::MAX, f32::min);
        shaped(&show.parts[chest], &poses[chest].weights)[0].positions.iter().map(off).fold(0.0, f32::max)
    };
    assert!((0..=8).all(|second| gap_m(sewing, second as f32) < 0.002));
    assert!(gap_m(together, 0.0) > 0.1 && gap_m(together, together.length_s()) < 0.002);

    let start = show.poses(Some((sewing, 0.0)));
    for (index, area) in [(0, Draft::template("bocksten-tunic").unwrap().pattern().area()), (chest, 0.24 * 0.161)] {
        let flat = shaped(&show.parts[index], &start[index].weights);
        let facing = |mesh: &Mesh| (0..mesh.triangles.len()).map(|at| mesh.area_normal(at).z / 2.0).sum::<f64>();
        assert!(
            flat.iter()
                .all(|mesh| mesh.bounds().unwrap().size().z < 1e-4 && (facing(mesh) / mesh.area() - 1.0).abs() < 1e-3)
        );
        // The garment has a belt besides its pieces.
        assert!((0.98..1.05).contains(&(flat.iter().map(facing).sum::<f64>() / area)));
    }
}

#[test]
fn any_budget_is_met_with_the_outlines_kept() {
    // How much of its picture a fragment shows.
    let area = |show: &Show, name| {
        let surface = &part(show, name).surfaces[0];
        Mesh::new(surface.uvs.iter().map(|&[u, v]| Point3::new(u, v, 0.0)).collect(), surface.mesh.triangles.clone())
            .area()
    };
    let whole = exported(&contents(), Staging::default());
    for (most, side, preset) in [
        (3000, 100, None),
        (9000, 64, Some(Preset::Ar)),
        (20_000, 64, Some(Preset::Ar)),
        (20_000, 1, Some(Preset::Web)),
    ] {
        let budget = Budget { max_triangles: Some(most), max_texture: Some(side) };
        let show = exported(&contents(), Staging { budget, preset, ..Staging::default() });
        assert!((most * 9 / 10..=most).contains(&show.triangles()), "{} of {most}", show.triangles());
        let finishes = show.parts.iter().flat_map(|part| &part.surfaces).flat_map(|surface| &surface.finishes);
        let sizes = finishes
            .flat_map(|finish| finish.picture.iter().chain(&finish.relief))
            .map(|decal| decal.texture.size().unwrap());
        assert_eq!(sizes.map(|(width, height)| width.max(height)).max(), Some(side));
        let faces = if preset == Some(Preset::Ar) { 2.0 } else { 1.0 };
        for name in ["chest", "stray"] {
            assert!((area(&show, name) / faces / area(&whole, name) - 1.0).abs() < 0.02, "{name} in {most}");
        }
    }
    let starved = Staging { budget: Budget { max_triangles: Some(20), max_texture: None }, ..Staging::default() };
    assert!(
        exhibit::show(&work(), &contents(), &starved, Disclosure::default())
            .unwrap_err()
            .to_string()
            .contains("too few")
    );
}

#[test]
fn for_ar_every_triangle_of_cloth_has_a_back() {
    let show = exported(&contents(), Staging { preset: Some(Preset::Ar), ..Staging::default() });
    for surface in show.parts.iter().filter(|part| part.name != "Mannequin").flat_map(|part| &part.surfaces) {
        let facing: nalgebra::Vector3<f64> =
            (0..surface.mesh.triangles.len()).map(|at| surface.mesh.area_normal(at)).sum();
        assert!(facing.norm() < 1e-9 && !surface.finish(0).is_two_sided);
    }
    assert!(show.animations.is_empty());
}

#[test]
fn findspots_and_notes_travel_only_when_asked_for() {
    let told = |findspots, notes| {
        let glb = exhibit::show(&work(), &contents(), &Staging::default(), Disclosure { findspots, notes })
            .unwrap()
            .to_glb()
            .unwrap();
        ["T.17", "CC0", "grave 4", "ask the owner"].map(|words| String::from_utf8_lossy(&glb).contains(words))
    };
    assert_eq!(told(false, false), [true, true, false, false]);
    assert_eq!(told(true, false), [true, true, true, false]);
    assert_eq!(told(false, true), [true, true, false, true]);
    assert_eq!(exported(&contents(), Staging::default()).hotspots[0].label.caption, CAPTION);
}

#[test]
fn a_still_shows_the_fragment_on_its_own_side_and_gauze_is_sheer() {
    let (work, rival) = (work(), contents().reconstruction.unwrap());
    let red = |towards, variant| {
        let picture = still::of_garment(&work, &contents(), Some(variant), &[towards], 300).unwrap().picture;
        picture.pixels().filter(|pixel| pixel[0] > 90 && pixel[1] < 40).count()
    };
    assert!(red(still::FRONT, Variant::AsFound) > 4 * red(still::BACK, Variant::AsFound).max(50));
    assert_eq!(red(still::FRONT, Variant::Evidence), 0);

    let opacity = |work: &Work| {
        let show = exhibit::show(work, &contents(), &Staging::default(), Disclosure::default()).unwrap();
        show.parts[0].surfaces[0].finish(0).opacity
    };
    let mut edit = work.edit("");
    let gauze = fabric::named_or_read(Path::new("silk gauze")).unwrap();
    edit.update(drape::of(&FIND, rival).unwrap().0, |stored| stored.made_from.garments[0].fabric = gauze);
    assert!(opacity(&work) == 1.0 && (0.3..0.6).contains(&opacity(&work.after(&edit))));
}

#[test]
fn a_visitor_is_told_what_is_guessed() {
    let work = work();
    let stray = FIND.find(|capture: &Capture| capture.name == "stray").unwrap().0;
    let unscaled = work.after(&scale::set(&FIND, &[stray], None));
    let show = exhibit::show(&unscaled, &contents(), &Staging::default(), Disclosure::default()).unwrap();
    assert!(show.variants[..2].iter().all(|variant| variant.caption.contains("Where they lie is conjectured.")));
    assert!(part(&show, "stray").label.evidence.contains("scale is unknown"));
    assert!(!part(&show, "chest").label.evidence.contains("scale"));
}

#[test]
fn a_still_is_at_the_scale_that_it_states_and_a_mesh_is_in_the_variant_asked_for() {
    let (work, worn) = (work(), Contents::of_reconstruction(contents().reconstruction.unwrap()));
    let views = still::of_garment(&work, &worn, Some(Variant::Evidence), &[still::FRONT, still::SIDE], 300).unwrap();
    let rows = views.picture.rows().map(|mut row| row.any(|pixel| pixel[3] > 0)).filter(|&is_drawn| is_drawn).count();
    let height_m = exported(&worn, Staging::default()).bounds().unwrap().size().y;
    assert!((rows as f64 / views.pixels_per_metre / height_m - 1.0).abs() < 0.02);

    let folder = tempfile::tempdir().unwrap();
    let staging = Staging { variant: Some(Variant::Evidence), ..Staging::default() };
    let path = folder.path().join("tunic.obj");
    export::export(&work, &path, &worn, &ExportOptions { staging, ..ExportOptions::default() }).unwrap();
    let materials = selvedge_formats::scan::load(&path).unwrap().0.scan.materials;
    assert!(views.variant.legend.iter().any(|key| materials.iter().any(|material| material.colour == key.colour)));
}

#[test]
fn a_damaged_exhibit_is_refused_or_read_and_never_panics() {
    let small = Staging { budget: Budget { max_triangles: Some(600), max_texture: Some(8) }, ..Staging::default() };
    let glb = exported(&contents(), small).to_glb().unwrap();
    let header = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let digits: Vec<_> = (20..20 + header).filter(|&at| glb[at].is_ascii_digit() && glb[at - 1] == b':').collect();
    let (mut dice, mut refused) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..150 {
        let mut damaged = glb.clone();
        damaged[digits[dice.usize(..digits.len())]] = dice.u8(b'1'..=b'9');
        match Show::from_glb(damaged) {
            Ok(show) => show.animations.iter().for_each(|animation| _ = show.reach(animation)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 10);
}
