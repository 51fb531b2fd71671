use selvedge_geometry::Progress;
use selvedge_pattern::{Pattern, Standing};
use selvedge_project::Project;
use selvedge_workflow::{Cache, Work, drape, outfit};

use crate::driver::Window;

/// Once it has this many pieces and seams, and, if that is asked, has come to rest on the mannequin.
fn await_pattern(window: &mut Window, counts: [usize; 2], is_draped: bool) -> Pattern {
    window.saved(&format!("{counts:?} pieces and seams"), |project: &Project| {
        let (snapshot, rival) = (project.snapshot(), project.snapshot().all().next()?.0);
        let draft = outfit::whole_draft(&Work::new(snapshot, &Cache::default(), &Progress::default()), rival).ok()?;
        let rests = drape::hangs(snapshot, rival) && drape::of(snapshot, rival)?.1.at_rest;
        Some(draft.pattern().clone()).filter(|it| [it.pieces.len(), it.seams.len()] == counts && (rests || !is_draped))
    })
}

fn add_piece(window: &mut Window, top_left: [f64; 2], size: &str, name: &str, place: &str) {
    window.click("Rectangle");
    window.click_at("Pattern", top_left);
    window.type_text(size);
    window.press("Return");
    window.click("Name of the piece");
    window.press("ctrl+a");
    window.type_text(name);
    window.press("Return");
    window.click("Place");
    window.click(place);
}

#[test]
#[ignore = "needs a display"]
fn a_tunic_is_made_from_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tunic.selvedge");
    drop(selvedge_workflow::projects::create(&path).unwrap());
    let mut window = Window::open(&[&path]);
    window.click("Garment");
    window.click("New reconstruction");
    window.click("From nothing");
    window.find("0 pieces");
    add_piece(&mut window, [0.1, 0.25], "60x180", "body", "Over the shoulders");
    window.click("Hole");
    window.click("Piece body");
    add_piece(&mut window, [0.45, 0.25], "44x40", "left sleeve", "Round the left arm");

    window.click("Sew");
    window.click_at("Piece left sleeve", [0.0, 0.5]);
    window.click_at("Piece left sleeve", [1.0, 0.5]);
    window.click("left sleeve");
    window.click("Mirror");
    window.click("Sew");
    for (sleeve, side) in [("Piece left sleeve", 1.0), ("Piece right sleeve", 0.0)] {
        window.click_at(sleeve, [0.5, 0.0]);
        window.click_at("Piece body", [side, 0.5]);
        window.click_at("Piece body", [side, 0.85]);
        window.click_at("Piece body", [side, 0.15]);
    }
    window.click("The seam is");
    window.click("surviving");
    let tunic = await_pattern(&mut window, [3, 6], true);
    assert!((tunic.area() - (1.08 + 2.0 * 0.176 - 0.009 * std::f64::consts::PI)).abs() < 1e-3, "{}", tunic.area());
    assert!(tunic.seams.iter().all(|seam| !tunic.is_uneven(seam) && !tunic.is_twisted(seam)));
    assert_eq!(tunic.seams[5].evidence.standing, Standing::Surviving);

    window.click("Front");
    window.click("Line");
    window.fall_idle();
    window.drag("3D view", &[[0.44, 0.54], [0.5, 0.54], [0.56, 0.54]]);
    window.click("Make it a seam");
    await_pattern(&mut window, [4, 7], true);
    window.press("ctrl+z");
    await_pattern(&mut window, [3, 6], true);
}
