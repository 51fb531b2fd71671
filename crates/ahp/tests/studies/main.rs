#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use proptest::prelude::*;
use selvedge_ahp::*;

fn opinion(expert: Option<usize>, count: usize, answers: &[(usize, usize, f64)]) -> Opinion {
    let mut comparisons = Comparisons::unanswered(count).unwrap();
    answers.iter().for_each(|&(a, b, ratio)| comparisons.set(a, b, ratio));
    Opinion { expert, comparisons }
}

fn compared(name: &str, ratio: f64) -> Criterion {
    Criterion { name: name.into(), opinions: vec![opinion(None, 2, &[(0, 1, ratio)])], ..Criterion::default() }
}

fn measured(weight: f64, merits: Result<Vec<f64>, String>) -> Criterion {
    let scoring = Scoring::Measured { measure: String::new(), merits };
    Criterion { starting_weight: Some(weight), scoring, ..Criterion::default() }
}

fn over(children: Vec<Criterion>) -> Criterion {
    Criterion { children, ..Criterion::default() }
}

fn study(alternatives: usize, goal: Criterion) -> Study {
    Study { alternatives: (0..alternatives).map(|at| format!("Rival {at}")).collect(), experts: Vec::new(), goal }
}

fn shape_and_fabric(ratio: f64, shape: f64, fabric: f64) -> Study {
    study(
        2,
        Criterion { children: vec![compared("Shape", shape), compared("Fabric", fabric)], ..compared("Best", ratio) },
    )
}

fn scores(study: &Study) -> Vec<f64> {
    study.weigh().swap_remove(0).scores.unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], wanted: &[f64]) {
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

#[test]
fn scores_are_weighted_up_the_tree() {
    let second = 0.75 * 5.0 / 6.0 + 0.25 / 3.0;
    assert_near(&scores(&shape_and_fabric(3.0, 0.2, 2.0)), &[1.0 - second, second]);
}

#[test]
fn what_cannot_be_scored_is_left_out_and_changes_no_score() {
    let counted = || vec![measured(1.0, Ok(vec![1.0, 0.0])), measured(3.0, Ok(vec![0.5, 0.5]))];
    assert_near(&scores(&study(2, over(counted()))), &[0.6, 0.4]);
    let lacking = [measured(2.0, Err("no picture".into())), measured(2.0, Ok(vec![1.0])), Criterion::default()];
    let with_gaps = study(2, over([counted(), lacking.into()].concat()));
    assert_near(&scores(&with_gaps), &[0.6, 0.4]);
    assert_eq!(with_gaps.evaluate().left_out().count(), 3);
    assert_near(&[with_gaps.evaluate().coverage()], &[0.4]);
    assert!(study(2, over(vec![measured(1.0, Err(String::new()))])).evaluate().ranking.is_empty());
}

#[test]
fn answers_take_over_from_the_starting_weights_pair_by_pair() {
    let weigh = |answers: &[_]| {
        let children = [0.5, 0.3, 0.2].map(|weight| measured(weight, Ok(Vec::new()))).into();
        let all = study(0, Criterion { opinions: vec![opinion(None, 3, answers)], ..over(children) }).weigh();
        (all[0].authority.unwrap(), all[1..].iter().map(|one| one.weight.unwrap()).collect::<Vec<_>>())
    };
    for (answers, authority, weights) in [
        (&[][..], Authority::Starting, [0.5, 0.3, 0.2]),
        (&[(1, 0, 3.0)], Authority::PartlyStarting, [0.2, 0.6, 0.2]),
        (&[(1, 0, 3.0), (1, 2, 0.5)], Authority::Experts, [0.1, 0.3, 0.6]),
    ] {
        assert_eq!(weigh(answers).0, authority);
        assert_near(&weigh(answers).1, &weights);
    }
}

#[test]
fn experts_meet_at_the_geometric_mean_and_each_keeps_a_choice() {
    let opinions = vec![opinion(Some(0), 2, &[(0, 1, 8.0)]), opinion(Some(1), 2, &[(0, 1, 0.5)])];
    let apart = disagreement(&opinions).unwrap();
    assert_near(&[apart.spread, apart.width()], &[4.0, 16.0]);
    let panel = study(2, Criterion { opinions, ..Criterion::default() });
    assert_near(&scores(&panel), &[2.0 / 3.0, 1.0 / 3.0]);
    assert_eq!(Vec::from_iter(panel.evaluate().choices.iter().map(|one| one.ranking[0].alternative)), [0, 1]);
}

#[test]
fn shares_of_grades_are_weighted_up_the_tree() {
    let graded = |weight, tally: &[(Grade, f64)]| {
        let ratings = tally.iter().map(|&(grade, raters)| Rating { alternative: 0, expert: None, grade, raters });
        Criterion { starting_weight: Some(weight), scoring: Scoring::Graded(ratings.collect()), ..Criterion::default() }
    };
    let indicators = vec![graded(3.0, &[(Grade::Good, 8.0), (Grade::Fair, 2.0)]), graded(1.0, &[(Grade::Poor, 1.0)])];
    let overall = study(1, over(indicators.clone())).weigh()[0].grades[0];
    assert_near(&overall.0, &[0.0, 0.25, 0.15, 0.6, 0.0]);
    assert_eq!(overall.grade(), Grade::Good);
    assert_eq!(study(2, over(indicators)).weigh()[1].scores, Err(Omission::Ungraded("Rival 1".into())));
}

#[test]
fn a_slight_lead_or_a_fragile_one_is_too_close_to_call() {
    assert!(matches!(shape_and_fabric(1.0, 3.0, 1.0 / 3.0).evaluate().closeness(), Some(Closeness::Lead(_))));
    assert!(matches!(shape_and_fabric(1.15, 9.0, 1.0 / 9.0).evaluate().closeness(), Some(Closeness::Weight(_))));
    assert_eq!(shape_and_fabric(3.0, 9.0, 1.0 / 9.0).evaluate().closeness(), None);
    assert_eq!(shape_and_fabric(1.0, 3.0, 1.0).evaluate().most_sensitive(), None);
}

#[test]
fn a_slip_is_pointed_out_before_everything_is_linked() {
    let answers = opinion(None, 4, &[(1, 2, 5.0), (2, 3, 5.0), (1, 3, 1.0)]).comparisons;
    assert!(answers.consistency_ratio().unwrap() > ACCEPTABLE_RATIO);
    let misfit = answers.misfit().unwrap();
    // Mending the third answer would need 25, which is off the scale.
    assert!([(1, 2), (2, 3)].contains(&(misfit.a, misfit.b)));
    assert_near(&[misfit.implied], &[0.2]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 200, ..Default::default() })]

    #[test]
    fn the_winner_changes_just_where_the_sensitivity_says(
        merits in prop::array::uniform4(prop::collection::vec(0.0..1.0, 3)),
        share in 0.05..0.95,
    ) {
        let at = |share: f64| {
            let leaf = |at: usize, weight| measured(weight, Ok(merits[at].clone()));
            let branch = over(vec![leaf(0, 500.0 * share), leaf(1, 200.0 * (1.0 - share)), leaf(2, 300.0 * (1.0 - share))]);
            study(3, over(vec![Criterion { starting_weight: Some(3.0), ..branch }, leaf(3, 1.0)])).evaluate()
        };
        let sensitivity = at(share).sensitivities.into_iter().find(|one| one.criterion == 2).unwrap();
        for reign in sensitivity.reigns.iter().filter(|reign| reign.to - reign.from > 1e-3) {
            for inside in [reign.from + 1e-4, reign.to - 1e-4] {
                prop_assert_eq!(at(inside).ranking[0].alternative, reign.winner);
            }
        }
        prop_assert_eq!(sensitivity.upset.is_some(), sensitivity.reigns.len() > 1);
    }
}
