use super::*;

/// The drape, and the stages that it went through.
fn redrape(pattern: &Pattern, body: &Mesh, options: &DrapeOptions, previous: Previous) -> (Drape, Vec<&'static str>) {
    let (mut stages, progress) = (Vec::new(), Progress::default());
    let watch = |frame: Frame| stages.push(frame.stage);
    let found =
        drape(pattern, Support::Body(body), &Fabric::default(), options, Some(previous), &progress, watch).unwrap();
    stages.dedup();
    (found, stages)
}

#[test]
fn a_small_change_starts_from_the_last_drape_and_a_large_one_afresh() {
    let first = wear(&shift(0.6, 0.8)).unwrap();
    let previous = Previous { drape: &first, poses: &[], tug: None };
    let (longer, stages) = redrape(&shift(0.63, 0.86), &FIGURE.mesh, &coarse(), previous);
    let lowered = heights(&first, 0)[0] - heights(&longer, 0)[0];
    assert!(stages == ["Settling"] && longer.at_rest && (lowered - 0.06).abs() < 0.02, "{stages:?} {lowered}");

    let (finer, stages) = redrape(&shift(0.6, 0.8), &FIGURE.mesh, &DrapeOptions { edge_m: 0.02, ..coarse() }, previous);
    assert!(stages == ["Settling"] && finer.at_rest);
    assert_eq!(redrape(&shift(0.6, 1.1), &FIGURE.mesh, &coarse(), previous).1, ["Sewing", "Settling"]);
}

#[test]
fn a_damaged_earlier_drape_is_passed_over() {
    let mut earlier = wear(&shift(0.6, 0.5)).unwrap();
    earlier.triangles[0] = [u32::MAX; 3];
    assert_eq!(
        redrape(&shift(0.6, 0.5), &FIGURE.mesh, &coarse(), Previous { drape: &earlier, poses: &[], tug: None }).1[0],
        "Sewing"
    );
}

#[test]
fn sleeves_follow_the_arms() {
    let tunic = Draft::template("bocksten-tunic").unwrap();
    let mut raised = Pose::default();
    raised.arms.iter_mut().for_each(|arm| arm.raise_deg += 15.0);
    let (first, moved) = (wear(tunic.pattern()).unwrap(), MANNEQUIN.posed(&raised));
    let (second, stages) =
        redrape(tunic.pattern(), &moved.mesh, &coarse(), Previous { drape: &first, poses: &[&FIGURE.mesh], tug: None });
    assert_eq!(stages, ["Following the pose", "Settling"]);
    let round_elbow = |drape: &Drape| {
        let elbow = moved.skeleton.elbows[0].cast();
        drape.positions.iter().any(|at| at.y > elbow.y + 0.025 && (at - elbow).xz().norm() < 0.025)
    };
    assert!(round_elbow(&second) && !round_elbow(&first));
}
