use selvedge_project::records::{Expert, Judgement, Measure, Measurement, Rating};

use crate::driver::Window;
use crate::first;

#[test]
#[ignore = "needs a display"]
fn an_expert_weighs_grades_and_measures_two_rivals() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_selvedge"));
    command.args(["convert", "bocksten-tunic", "egyptian-tunic", "-o", "rivals.selvedge"]).current_dir(folder.path());
    assert!(command.output().unwrap().status.success());
    let mut window = Window::open(&[&folder.path().join("rivals.selvedge")]);
    window.click("Evaluate");
    window.click("Begin with the ready criteria");
    window.click("Add an expert");
    let expert = window.saved("an expert", |project| project.snapshot().all::<Expert>().next().map(|(id, _)| id));

    // Shape over structure, fabric over shape, and structure over fabric: a circle.
    for answer in ["Moderately Overall shape", "Moderately Fabric", "Next pair", "Moderately Structure"] {
        window.click(answer);
    }
    window.click("Use that value");
    let is_mended = |said: &Judgement| said.expert == Some(expert) && said.ratio.ln().abs() > 2.0;
    window.saved("the mended answer", |project| first(project, is_mended));

    window.click("Hang of the cloth");
    window.click("Good Bocksten*");
    window.click("Good Egyptian*");
    window.saved("two grades", |project| (project.snapshot().all::<Rating>().count() == 2).then_some(()));
    window.find("Too close to call");

    window.click("Prototype");
    window.click("Cloth area");
    window.type_text("0.9");
    window.press("Return");
    window.click("Measure now");
    window.saved("dimensions", |project| {
        first(project, |one: &Measurement| one.measure == Measure::Dimensions && one.readings.is_ok())
    });
    window.click("Results");
    window.find("Egyptian cross-shaped tunic leads so far");
}
