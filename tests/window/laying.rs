use selvedge_project::records::{Drape, Laying, Standing};

use crate::driver::Window;
use crate::{first, practice_find};

#[test]
#[ignore = "needs a display"]
fn a_fragment_is_laid_on_the_drape_and_moved_on_the_pattern() {
    let find = practice_find("--fragments 1 --fragment-cm 20 --px-per-cm 12 --wear none");
    let mut window = Window::open(&[&find.path().join("Sample.selvedge")]);
    window.click("Garment");
    window.click("New reconstruction");
    window.click("Egyptian*");
    window.saved("a drape", |project| first(project, |drape: &Drape| drape.at_rest));
    window.click("Front");
    window.click("Fragments");
    window.click("F1");
    window.fall_idle();
    window.click("3D view");
    let laid: Laying = window.saved("its place", |project| first(project, |_| true));
    assert!(laid.on_piece[0].abs() < 0.05 && (-0.6..-0.1).contains(&laid.on_piece[1]), "{laid:?}");

    window.click("Its place is");
    window.click("surviving");
    window.saved("the word on it", |project| first(project, |one: &Laying| one.standing == Standing::Surviving));

    // The piece is 134 cm long, about its origin.
    let down = 0.5 - laid.on_piece[1] / 1.34;
    window.fall_idle();
    window.drag("Piece tunic", &[[0.5, down], [0.5, 0.5], [0.5, 0.25]]);
    let moved = window.saved("it behind", |project| first(project, |one: &Laying| one.on_piece[1] > 0.2));
    assert_eq!(moved.standing, Standing::Conjectured);
    window.press("Delete");
    window.saved("it taken off", |project| first::<Laying>(project, |_| true).is_none().then_some(()));
}
