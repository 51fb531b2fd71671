//! An evaluation as a table and as JSON.

use selvedge_ahp::{Authority, Grade, Membership, RANDOM_INDEX_SOURCE, Rank, WeighedCriterion};
use selvedge_project::records::Scoring;
use selvedge_workflow::evaluate::{Assessment, measure, words};
use selvedge_workflow::wording;
use serde_json::{Map, Value, json};

use crate::report::Report;

pub fn report(assessment: &Assessment) -> Report {
    let (evaluation, mut report) = (&assessment.evaluation, Report::default());
    // They are the keys of objects, and a project may have given two criteria one name.
    let mut names: Vec<String> = Vec::new();
    for criterion in &evaluation.criteria {
        names.push(wording::unused_name(&criterion.name, names.iter().map(String::as_str)));
    }
    let by_name = |value: &dyn Fn(usize, &WeighedCriterion) -> Option<Value>| -> Map<_, _> {
        evaluation
            .criteria
            .iter()
            .enumerate()
            .filter_map(|(at, one)| Some((names[at].clone(), value(at, one)?)))
            .collect()
    };
    let by_rival = |values: Vec<Value>| {
        (!values.is_empty())
            .then(|| Value::from_iter(assessment.rivals.iter().map(|(_, name)| name.clone()).zip(values)))
    };
    let is_counted = |at: usize, one: &WeighedCriterion| at > 0 && one.counted_weight > 0.0;
    let rank = |rank: &Rank| {
        let adds = by_name(&|at, one| is_counted(at, one).then(|| one.contribution(rank.alternative).into()));
        json!({ "name": rank.name, "score": rank.score, "contributions": adds })
    };
    let sensitivity = |at, _: &_| {
        let one = evaluation.sensitivities.iter().find(|one| one.criterion == at)?;
        let (turning, winner) = one.upset.map(|upset| (upset.share, &assessment.rivals[upset.winner].1)).unzip();
        Some(json!({ "share": one.share, "winner_changes_at": turning, "new_winner": winner }))
    };
    let choices = evaluation.choices.iter().map(|choice| {
        let ranking =
            Vec::from_iter(choice.ranking.iter().map(|rank| json!({ "name": rank.name, "score": rank.score })));
        json!({ "name": assessment.expert_name(choice.expert), "ranking": ranking })
    });
    let starting = by_name(&|_, one| {
        one.authority.filter(|&whose| whose != Authority::Experts).map(|whose| words::authority(whose).into())
    });
    report
        .field("weights", by_name(&|at, one| one.weight.filter(|_| at > 0).map(Value::from)))
        .field("consistency", by_name(&|_, one| one.consistency_ratio.map(Value::from)))
        .field("ranking", Value::from_iter(evaluation.ranking.iter().map(rank)))
        .field("too_close_to_call", evaluation.closeness().is_some())
        .field("counted_weights", by_name(&|at, one| is_counted(at, one).then(|| one.counted_weight.into())))
        .field("starting_weights", starting)
        .field("left_out", by_name(&|_, one| Some(one.scores.as_ref().err()?.to_string().into())))
        .field("sensitivity", by_name(&sensitivity))
        .field("measured", by_name(&|at, _| by_rival(readings(assessment, at).map(|(_, json)| json).collect())))
        .field("grades", by_name(&|_, one| by_rival(one.grades.iter().map(membership).collect())))
        .field("experts", Value::from_iter(choices))
        .field("disagreement", by_name(&|at, _| disagreement(assessment, at)));
    rows(assessment, &mut report);
    report.fact("random_index", RANDOM_INDEX_SOURCE, RANDOM_INDEX_SOURCE);
    report
}

fn rows(assessment: &Assessment, report: &mut Report) {
    let evaluation = &assessment.evaluation;
    for (at, criterion) in evaluation.criteria.iter().enumerate() {
        let remarks = [
            criterion.weight.map(|weight| format!("{weight:.3}")),
            criterion.consistency_ratio.map(|ratio| format!("consistency ratio {ratio:.3}")),
            criterion
                .authority
                .filter(|&whose| whose != Authority::Experts)
                .map(|whose| words::authority(whose).into()),
            criterion.scores.is_err().then(|| "left out".into()),
        ];
        let grades =
            criterion.grades.iter().filter(|_| criterion.is_indicator()).map(|one| one.grade().word().to_lowercase());
        let said = readings(assessment, at).map(|(words, _)| words).chain(grades);
        let each = assessment.rivals.iter().zip(said).map(|((_, name), said)| format!("{name}: {said}"));
        let text = Vec::from_iter(remarks.into_iter().flatten().chain([Vec::from_iter(each).join("; ")])).join("  ");
        report.row("  ".repeat(criterion.depth) + &criterion.name, text);
    }
    for (place, rank) in (1..).zip(&evaluation.ranking) {
        report.row(format!("{place}. {}", rank.name), format!("{:.3}", rank.score));
    }
    if evaluation.ranking.len() > 1 {
        let words::Verdict { headline, grounds, .. } = assessment.verdict();
        let verdict = format!("{headline}. {grounds}");
        report.fact("verdict", verdict.clone(), verdict);
    }
}

/// Each rival's, in words and as JSON.
fn readings(assessment: &Assessment, criterion: usize) -> impl Iterator<Item = (String, Value)> {
    assessment.readings[criterion].iter().filter_map(move |reading| {
        let Scoring::Measured(which) = assessment.questions[criterion].scoring else { return None };
        let about = measure::about(which);
        let json = json!({ "value": reading.value, "merit": (about.merit)(reading.value), "detail": reading.detail });
        Some(((about.words)(reading.value), json))
    })
}

fn membership(membership: &Membership) -> Value {
    let shares = Value::from_iter(Grade::ALL.map(|grade| grade.word().to_lowercase()).into_iter().zip(membership.0));
    json!({ "grade": membership.grade().word().to_lowercase(), "merit": membership.merit(), "shares": shares })
}

fn disagreement(assessment: &Assessment, criterion: usize) -> Option<Value> {
    let question = &assessment.questions[criterion];
    let (apart, names) = (selvedge_ahp::disagreement(&question.opinions)?, question.names());
    let extremes =
        apart.extremes.map(|(expert, ratio)| json!({ "expert": assessment.expert_name(expert), "ratio": ratio }));
    Some(
        json!({ "spread": apart.spread, "widest_pair": [names[apart.pair.0], names[apart.pair.1]], "extremes": extremes }),
    )
}
