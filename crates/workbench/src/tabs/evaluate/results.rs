use selvedge_ahp::{ACCEPTABLE_RATIO, RANDOM_INDEX_SOURCE};
use selvedge_project::Snapshot;
use selvedge_workflow::evaluate::{self, Question};

use super::pair::in_words;
use crate::egui::{self, Ui};
use crate::{theme, widgets};

/// Gives back a pair that the user wants to look at again.
pub fn weights(ui: &mut Ui, question: &Question) -> Option<(usize, usize)> {
    if question.things.is_empty() {
        return None;
    }
    widgets::section(ui, "Weights under this criterion");
    let Some(priorities) = question.comparisons.priorities() else {
        widgets::remark(ui, "They appear once everything here has been compared, directly or through others.");
        return None;
    };
    question.things.iter().zip(&priorities.weights).for_each(|((_, name), &weight)| bar(ui, name, weight));
    let ratio = priorities.consistency_ratio;
    widgets::row(ui, "Consistency ratio", |ui| {
        ui.label(format!("{ratio:.3}"))
            .on_hover_text(format!("Acceptable below {ACCEPTABLE_RATIO}. Random index: {RANDOM_INDEX_SOURCE}."));
    });
    let misfit = question.comparisons.misfit().filter(|_| ratio > ACCEPTABLE_RATIO)?;
    let implied = in_words(question, misfit.a, misfit.b, misfit.implied);
    widgets::verdict(
        ui,
        theme::CAUTION,
        format!("These answers disagree with each other. One is most at odds: by the rest, {implied}."),
    );
    widgets::wide_button(ui, true, "Look at that pair").clicked().then_some((misfit.a, misfit.b))
}

pub fn ranking(ui: &mut Ui, snapshot: &Snapshot) {
    widgets::section(ui, "Ranking");
    let evaluation = match evaluate::evaluate(snapshot) {
        Ok(evaluation) => evaluation,
        Err(why) => return widgets::remark(ui, format!("None yet: {why}.")),
    };
    if evaluation.ranking.is_empty() {
        return widgets::remark(ui, "There are no reconstructions to rank. Make them in the Garment tab.");
    }
    evaluation.ranking.iter().for_each(|rank| bar(ui, &rank.name, rank.score));
    evaluate::outdated(snapshot).into_iter().for_each(|warning| widgets::verdict(ui, theme::CAUTION, warning));
    for doubtful in evaluation.criteria.iter().filter(|criterion| criterion.consistency_ratio > Some(ACCEPTABLE_RATIO))
    {
        widgets::verdict(ui, theme::CAUTION, format!("It rests on inconsistent answers under “{}”.", doubtful.name));
    }
}

fn bar(ui: &mut Ui, name: &str, share: f64) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::fact(ui, name, format!("{:.1}%", 100.0 * share));
        ui.add(egui::ProgressBar::new(share as f32).desired_height(6.0).fill(theme::MARK));
    });
}
