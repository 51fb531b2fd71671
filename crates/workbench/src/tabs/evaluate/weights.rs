//! What the answers under one criterion come to, and whether they hang together.

use selvedge_ahp::{ACCEPTABLE_RATIO, Authority, RANDOM_INDEX_SOURCE};
use selvedge_workflow::evaluate::charts::{Bar, BarChart, Stretch, rival_colour, weights_by_expert};
use selvedge_workflow::evaluate::words;

use super::{Asked, charts, pair};
use crate::egui::Ui;
use crate::session::Session;
use crate::{theme, widgets};

/// Gives back a pair that the user wants to look at again.
pub fn show(ui: &mut Ui, session: &mut Session, asked: Asked) -> Option<(usize, usize)> {
    let Asked { assessment, at, .. } = asked;
    let (question, weighed, names) = (asked.question(), asked.weighed(), asked.question().names());
    names.first()?;
    widgets::section(
        ui,
        if question.compares_criteria { "Weights under this criterion" } else { "Scores under this criterion" },
    );
    let shares = match question.compares_criteria {
        true => assessment.children(at).map(|child| assessment.evaluation.criteria[child].share).collect(),
        false => weighed.scores.clone().ok(),
    };
    let bar = |(at, (name, length)): (usize, (&&str, f64))| {
        let colour = if question.compares_criteria { [theme::FAINT.r(); 3] } else { rival_colour(at) };
        let stretches = vec![Stretch { length, colour, words: (*name).to_owned() }];
        Bar { label: (*name).to_owned(), stretches, note: words::percent(length), ..Bar::default() }
    };
    match (shares, &weighed.scores) {
        (Some(shares), _) => charts::bars(
            ui,
            &BarChart { bars: names.iter().zip(shares).enumerate().map(bar).collect(), key: Vec::new() },
        ),
        (None, Err(why)) => widgets::remark(ui, format!("None yet: {why}.")),
        (None, Ok(_)) => {}
    }
    if let Some(authority) = weighed.authority.filter(|&whose| whose != Authority::Experts) {
        widgets::remark(ui, format!("These are {}, until answers link all the criteria.", words::authority(authority)));
    }

    let own = asked.own_answers();
    let together = weighed.consistency_ratio.filter(|_| question.opinions.len() > 1);
    for (label, ratio) in [("Consistency ratio", own.consistency_ratio()), ("Of all the experts together", together)] {
        let Some(ratio) = ratio.filter(|_| names.len() > 2) else { continue };
        widgets::row(ui, label, |ui| {
            ui.colored_label(
                if ratio > ACCEPTABLE_RATIO { theme::CAUTION } else { theme::GOOD },
                format!("{ratio:.3}"),
            )
            .on_hover_text(format!("Acceptable below {ACCEPTABLE_RATIO}. Random index: {RANDOM_INDEX_SOURCE}."));
        });
    }
    words::advice(&names, &own).and_then(|(misfit, advice)| {
        widgets::verdict(ui, theme::CAUTION, format!("These answers disagree with each other. {advice}."));
        let [look, mend] = widgets::buttons(ui, [("Look at that pair", "", true), ("Use that value", "", true)]);
        if mend {
            pair::answer(session, asked, (misfit.a, misfit.b), Some(misfit.implied));
        }
        (look || mend).then_some((misfit.a.min(misfit.b), misfit.a.max(misfit.b)))
    })
}

pub fn between_experts(ui: &mut Ui, Asked { assessment, at, .. }: Asked) {
    if let Some((words, is_wide)) = assessment.disagreement(at) {
        widgets::section(ui, "Between the experts");
        charts::bars(ui, &weights_by_expert(assessment, at));
        widgets::verdict(ui, if is_wide { theme::CAUTION } else { theme::FAINT }, format!("{words}."));
    }
}
