use selvedge_project::Project;
use selvedge_project::records::{Join, JoinStanding, Place};

use crate::driver::Window;
use crate::practice_find;

fn joins(project: &Project, standing: JoinStanding) -> Vec<Join> {
    project.snapshot().all::<Join>().map(|(_, join)| join.clone()).filter(|join| join.standing == standing).collect()
}

fn await_joins(window: &mut Window, standing: JoinStanding, test: impl Fn(usize) -> bool) -> Vec<Join> {
    window.saved(&format!("{standing:?} joins"), |project| Some(joins(project, standing)).filter(|all| test(all.len())))
}

#[test]
#[ignore = "needs a display"]
fn a_find_is_assembled_by_hand_and_by_program_and_survives_a_crash() {
    let folder =
        practice_find("--fragments 5 --decoration figures --wear fresh --as cut-outs --fragment-cm 4 --seed 4");
    let mut window = Window::open(&[&folder.path().join("fragments")]);
    window.find("5 fragments");
    window.click("Table");
    window.press("Escape");
    window.click("Suggestion 1*");
    window.click("Note");
    window.type_text("the stain does not run on");
    window.press("Return");
    window.press("x");
    let rejected = await_joins(&mut window, JoinStanding::Rejected, |count| count == 1);
    assert_eq!(rejected[0].note, "the stain does not run on");
    window.fall_idle();
    window.press("Return");
    let confirmed = await_joins(&mut window, JoinStanding::Confirmed, |count| count == 1).remove(0);
    assert_ne!(confirmed.a_from_b, rejected[0].a_from_b);

    // Withdrawn, the two lie together unjoined. One is dragged a little way off, and snaps back.
    window.press("Escape");
    window.press("ctrl+shift+h");
    window.click("Confirm the join of*");
    window.click("Withdraw this verdict alone");
    await_joins(&mut window, JoinStanding::Confirmed, |count| count == 0);
    window.press("ctrl+shift+h");
    window.press("f");
    let [x, y] = window.share_of("Piece F*", "Light table");
    window.drag("Light table", &[[x, y], [x + 0.1, y + 0.1], [x + 0.012, y + 0.008]]);
    window.find("Accept");
    window.press("Return");
    let snapped = await_joins(&mut window, JoinStanding::Confirmed, |count| count == 1).remove(0);
    let pair = |join: &Join| std::collections::BTreeSet::from([join.a.fragment, join.b.fragment]);
    assert!(pair(&snapped) == pair(&confirmed) && snapped.probability > Some(0.9), "{snapped:?}");

    window.click("Assemble the rest");
    let made = await_joins(&mut window, JoinStanding::ByProgram, |count| count > 0);
    assert!(made.iter().all(|join| pair(join) != pair(&rejected[0])));
    let project = window.project_path();
    window.restart(&[&project]);
    window.click("Table");
    window.find("1 join confirmed*");
    window.press("ctrl+z");
    await_joins(&mut window, JoinStanding::ByProgram, |count| count == 0);
    let kept =
        |project: &Project| Some((joins(project, JoinStanding::Confirmed), project.snapshot().all::<Place>().count()));
    assert_eq!(window.saved("what was done by hand", kept), (vec![snapped], 2));
    assert!(project.with_file_name("fragments backups").read_dir().unwrap().count() > 0);
}

#[test]
#[ignore = "needs a display"]
fn square_tiles_are_assembled_in_one_step_that_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    for at in 0..12_u32 {
        let pixel = |x: u32, y: u32| {
            let (x, y) = (f64::from(at % 4 * 32 + x), f64::from(at / 4 * 32 + y));
            [2.0 * x, 2.0 * y, 128.0 + 100.0 * (x * y / 400.0).sin()].map(|part| part as u8).into()
        };
        image::RgbImage::from_fn(32, 32, pixel).save(folder.path().join(format!("T{}.png", at * 5 % 12))).unwrap();
    }
    let mut window = Window::open(&[folder.path()]);
    window.find("12 fragments");
    window.click("Table");
    window.click("Assemble as square tiles");
    await_joins(&mut window, JoinStanding::ByProgram, |count| count == 17);
    window.press("ctrl+z");
    await_joins(&mut window, JoinStanding::ByProgram, |count| count == 0);
}
