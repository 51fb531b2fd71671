use std::path::Path;

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_imaging::{Brush, Mask, Picture};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Repeat, Standing};
use selvedge_workflow::laying::Bundle;
use selvedge_workflow::restore::{self, FillOptions, Losses};
use selvedge_workflow::{flat, outfit, photograph, scale};

use crate::bench::Bench;

const SIDE: u32 = 240;
const MIDDLE: [Point2<f64>; 1] = [Point2::new(120.0, 120.0)];

/// It repeats every 40 pixels across and 50 down.
fn colour_at(x: f64, y: f64) -> [u8; 3] {
    let (x, y) = (x.rem_euclid(40.0), y.rem_euclid(50.0));
    match ((x - 14.0).hypot(y - 16.0) < 10.0, (26.0..37.0).contains(&x) && y > 28.0) {
        (true, _) => [150, 50, 40],
        (_, true) => [50, 70, 120],
        _ => [200, 180, 140],
    }
}

fn patterned() -> Picture {
    Picture::from_fn(SIDE, SIDE, |x, y| colour_at(x.into(), y.into()).into())
}

/// With a hole in its middle, through which the backdrop shows.
fn holed(bench: &mut Bench) -> (Id<Capture>, Mask) {
    let (mut picture, mut hole) = (patterned(), Mask::empty(SIDE, SIDE));
    hole.stroke(&MIDDLE, 24.0, Brush::Add);
    hole.pixels().for_each(|at| picture[at].0 = [255; 3]);
    let id = bench.add_cloth("holed.png", &picture);
    bench.run(|work| photograph::brush(work, id, &MIDDLE, 24.0, Brush::Remove));
    (id, hole)
}

fn fill(bench: &mut Bench, id: Id<Capture>, losses: Losses) {
    bench.run(|work| restore::fill(work, id, &losses, &FillOptions::default()));
}

fn mean_error(pairs: impl Iterator<Item = ([u8; 3], [u8; 3])>) -> f64 {
    let errors: Vec<_> = pairs.flat_map(|(a, b)| [0, 1, 2].map(|at| f64::from(a[at].abs_diff(b[at])))).collect();
    errors.iter().sum::<f64>() / errors.len() as f64
}

/// `None` where there is no cloth.
fn standing_at(restored: &restore::Restored, x: u32, y: u32) -> Option<Standing> {
    let masks = [
        (&restored.inferred, Standing::Inferred),
        (&restored.conjectured, Standing::Conjectured),
        (&restored.surviving(), Standing::Surviving),
    ];
    masks.into_iter().find(|(mask, _)| mask.contains(x, y)).map(|(_, standing)| standing)
}

#[test]
fn a_fill_shows_in_the_restored_picture_and_never_in_what_is_measured() {
    let (mut bench, truth) = (Bench::new(), patterned());
    let (id, hole) = holed(&mut bench);
    let measured = |bench: &Bench| {
        let recipe = flat::recipe(bench.snapshot(), id).unwrap();
        let flat = recipe.flat(&bench.work()).unwrap();
        (bench.capture(id), recipe, flat.picture, flat.mask)
    };
    let before = measured(&bench);
    fill(&mut bench, id, Losses::Holes);
    assert!(measured(&bench) == before);

    let restored = restore::restored(&bench.work(), id).unwrap();
    assert_eq!((&restored.inferred, restored.surviving()), (&hole, hole.inverted()));
    assert_eq!(
        [standing_at(&restored, 120, 120), standing_at(&restored, 3, 3)],
        [Standing::Inferred, Standing::Surviving].map(Some)
    );
    assert!(mean_error(hole.pixels().map(|at| (restored.flat.picture[at].0, truth[at].0))) < 2.0);
    assert!(hole.inverted().pixels().all(|at| restored.flat.picture[at] == truth[at]));
    let (_, repeat) = bench.snapshot().find(|_: &Repeat| true).unwrap();
    assert_eq!(restore::repeat_in_words(repeat, restored.metres_per_pixel), "4 mm by 5 mm");

    bench.project.undo("").unwrap();
    assert_eq!(standing_at(&restore::restored(&bench.work(), id).unwrap(), 120, 120), None);
}

#[test]
fn a_fill_gives_way_to_cloth_that_is_brushed_back_and_says_that_it_is_out_of_date() {
    let mut bench = Bench::new();
    let (id, _) = holed(&mut bench);
    fill(&mut bench, id, Losses::Holes);
    assert!(!restore::is_out_of_date(bench.snapshot(), id));
    bench.run(|work| photograph::brush(work, id, &MIDDLE, 5.0, Brush::Add));
    let restored = restore::restored(&bench.work(), id).unwrap();
    assert!(restore::is_out_of_date(bench.snapshot(), id));
    assert_eq!(
        (standing_at(&restored, 120, 120), restored.flat.picture[(120, 120)].0),
        (Some(Standing::Surviving), [255; 3])
    );
}

#[test]
fn marks_holes_and_bays_each_take_in_more() {
    let mut bench = Bench::new();
    let (id, _) = holed(&mut bench);
    bench.run(|work| photograph::brush(work, id, &[Point2::new(0.0, 100.0)], 20.0, Brush::Remove));
    bench.run(|work| restore::mark(work, id, &[Point2::new(200.0, 60.0)], 10.0, Brush::Add));
    for (losses, count) in [(Losses::Marked, 1), (Losses::Holes, 2), (Losses::Bays, 3)] {
        fill(&mut bench, id, losses);
        let restored = restore::restored(&bench.work(), id).unwrap();
        let standings = [(200, 60), (120, 120), (8, 100)].map(|(x, y)| standing_at(&restored, x, y));
        assert_eq!(standings, [0, 1, 2].map(|at| (at < count).then_some(Standing::Inferred)));
    }
}

#[test]
fn a_faded_fragment_is_brought_to_the_better_one_and_both_are_dyed() {
    let (mut bench, mut faded) = (Bench::new(), patterned());
    faded.iter_mut().for_each(|level| *level = *level / 2 + 45);
    let ids = [bench.add_cloth("faded.png", &faded), bench.add_cloth("fresh.png", &patterned())];
    let (edit, like) = restore::even_out(&bench.work(), &restore::cloth_of(bench.snapshot(), ids[0]), None).unwrap();
    assert_eq!(like, ids[1]);
    bench.run(|_| Ok(edit));
    let mut dyes = restore::palette(&bench.work(), like, Some(3)).unwrap();
    dyes[1].chosen = restore::colour_named("#2a7a3c");
    bench.run(|work| Ok(restore::choose_dyes(&work.snapshot, &ids, &dyes)));
    for id in ids {
        let restored = restore::restored(&bench.work(), id).unwrap();
        let pairs = [((14, 16), [0x2a, 0x7a, 0x3c]), ((2, 40), [200, 180, 140])];
        assert!(
            restored.is_recoloured
                && mean_error(pairs.into_iter().map(|(at, colour)| (restored.flat.picture[at].0, colour))) < 6.0
        );
    }
    assert!(restore::even_out(&bench.work(), &ids[..1], None).is_err());
}

#[test]
fn a_repeat_is_carried_over_its_piece_in_phase_and_borrowed_by_the_next() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("cloth.png", &patterned());
    bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(1e-3)))));
    let draft = outfit::template(Path::new("bocksten-tunic")).unwrap();
    let (edit, rival) = outfit::wear(&bench.work(), None, &draft).unwrap();
    bench.run(|_| Ok(edit));
    let mut pieces = draft.pattern().pieces.clone();
    pieces.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let [low, high] = pieces[0].bounds();
    let piece_from_pixels = Matrix3::new_nonuniform_scaling(&Vector2::new(1e-3, -1e-3))
        .append_translation(&Vector2::new(low.x.midpoint(high.x) - 0.12, low.y + 0.4));
    let (fragment, work) = (bench.capture(id).fragment, bench.work());
    let bundle = Bundle::of(&work, (rival, 0), fragment, true).unwrap();
    bench.run(|work| {
        Ok(bundle.lay(&work.snapshot, &bundle.hold_of(fragment, pieces[0].id, &piece_from_pixels).unwrap()))
    });
    let carried = |bench: &Bench, index: usize| {
        restore::carried(&bench.work(), rival, 0, pieces[index].id.0, &pieces[index].outline_points(), 1000).unwrap()
    };
    assert!(carried(&bench, 0).is_none());

    bench.run(|work| restore::find_repeats(work, &[id]));
    let [own, borrowed] = [0, pieces.len() - 1].map(|index| carried(&bench, index).unwrap());
    assert_eq!([own.standing, borrowed.standing], [Standing::Inferred, Standing::Conjectured]);
    let cloth_from_whole = (own.pixel_from_piece * piece_from_pixels).try_inverse().unwrap();
    let pairs = own.picture.enumerate_pixels().map(|(x, y, pixel)| {
        let at = cloth_from_whole.transform_point(&Point2::new(x, y).cast());
        (pixel.0, colour_at(at.x, at.y))
    });
    assert!(mean_error(pairs) < 8.0);

    let (record, _) = bench.snapshot().find(|_: &Repeat| true).unwrap();
    let mut edit = bench.work().edit("Keep it off");
    edit.update(record, |repeat| repeat.is_carried = false);
    bench.run(|_| Ok(edit));
    assert!(carried(&bench, 0).is_none());
}
