use selvedge_project::records::{Colouring, Filling};

use crate::driver::Window;
use crate::{first, practice_find};

#[test]
#[ignore = "needs a display"]
fn a_loss_is_marked_filled_dyed_and_exported_with_its_evidence() {
    let folder = practice_find(
        "--fragments 2 --cloths 1 --decoration motifs --as cut-outs --fragment-cm 8 --px-per-cm 40 --seed 1",
    );
    let mut window = Window::open(&[&folder.path().join("Sample.selvedge")]);
    window.click("F1");
    window.click("Restore");
    window.click("Mark a loss");
    window.drag("Restored picture", &[[0.45, 0.5], [0.5, 0.5], [0.55, 0.52]]);
    window.saved("the mark", |project| first(project, |filling: &Filling| filling.marked.is_some()));
    window.click("Fill the losses");
    window.saved("the fill", |project| first(project, |filling: &Filling| filling.fill.is_some()));

    window.click("Colours");
    window.click("Even out fading");
    window.saved("the evening", |project| first(project, |colouring: &Colouring| colouring.evening.is_some()));
    window.click("Choose dyes");
    window.click("Dye 1");
    window.click("woad");
    let is_dyed = |colouring: &Colouring| colouring.dyes.iter().any(|dye| dye.chosen.is_some());
    window.saved("the dye", |project| first(project, is_dyed));
    window.press("ctrl+z");
    window.saved("its undoing", |project| first(project, is_dyed).is_none().then_some(()));

    window.click("Export the restored picture…");
    window.choose(&folder.path().join("restored.png"));
    window.find("Exported*");
    let evidence = image::open(folder.path().join("restored-evidence.png")).unwrap().into_rgb8();
    assert!(evidence.pixels().any(|pixel| pixel[0] != pixel[2]));
}
