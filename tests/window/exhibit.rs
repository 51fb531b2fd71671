use std::process::Command;

use selvedge_formats::scan::show::Show;
use selvedge_project::records::Exhibit;

use crate::driver::Window;
use crate::first;

#[test]
#[ignore = "needs a display"]
fn a_label_reaches_the_kiosk_and_the_file_whose_size_was_shown() {
    let folder = tempfile::tempdir().unwrap();
    let (project, glb) = (folder.path().join("tunic.selvedge"), folder.path().join("tunic.glb"));
    let mut drape = Command::new(env!("CARGO_BIN_EXE_selvedge"));
    assert!(
        drape
            .args(["drape", "egyptian-tunic", "--edge-mm", "50", "-o"])
            .arg(&project)
            .output()
            .unwrap()
            .status
            .success()
    );
    let mut window = Window::open(&[&project]);
    window.click("Exhibit");
    window.find("▶ From pattern to garment");
    window.click("Title");
    window.type_text("A linen tunic");
    window.press("Return");
    window.saved("the title", |project| first(project, |label: &Exhibit| label.title == "A linen tunic"));

    window.click("Present full-screen");
    window.find("A linen tunic");
    window.click("Evidence");
    window.find("Strong colours*");
    window.click("Start again");
    window.find("This garment is a reconstruction*");
    window.press("Escape");

    window.click("Export as glTF…");
    window.choose(&glb);
    window.find("Exported*");
    assert_eq!(Show::load(&glb).unwrap().label.title, "A linen tunic");
    let megabytes = std::fs::metadata(&glb).unwrap().len() as f64 / 1e6;
    window.find(&format!("{} MB", selvedge_workflow::wording::figure(megabytes)));
}
