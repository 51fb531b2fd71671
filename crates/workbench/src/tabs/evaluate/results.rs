//! The ranking, what it is made of, and how firm it is.

use selvedge_workflow::evaluate::{self, Assessment, measure};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::{input, wording};

use super::{Asked, charts, title};
use crate::egui::{Button, RichText, Ui};
use crate::session::{Lane, Session};
use crate::tabs::exhibit::ask_to_export;
use crate::{theme, widgets};

/// For the side panel, where it is always in view.
pub fn summary(ui: &mut Ui, session: &mut Session, assessment: &Assessment, cautions: usize) {
    widgets::section(ui, "Ranking");
    let verdict = assessment.verdict();
    ui.colored_label(if verdict.is_firm { theme::GOOD } else { theme::CAUTION }, verdict.headline)
        .on_hover_text(verdict.grounds);
    charts::bars(ui, &evaluate::charts::contributions(assessment));
    let left_out = assessment.evaluation.left_out().count();
    let counts = [(left_out, format!("{left_out} left out")), (cautions, wording::count(cautions, "caution"))];
    let said = Vec::from_iter(counts.into_iter().filter(|one| one.0 > 0).map(|(_, words)| words));
    if !said.is_empty() {
        widgets::verdict(ui, theme::CAUTION, format!("{}: see Results.", said.join(" and ")));
    }
    if assessment.is_measuring_due {
        let button = widgets::main_button(ui, !session.jobs.is_busy(Lane::Main), "Measure now");
        if button.on_hover_text("Some measures are not yet taken, or are out of date").clicked() {
            session.start_edit("Measuring the reconstructions", measure::take);
        }
    }
}

pub fn export_button(ui: &mut Ui, session: &mut Session, assessment: &Assessment) {
    ui.separator();
    let button = ui.add_enabled(!assessment.evaluation.ranking.is_empty(), Button::new("Export as CSV…"));
    if button.on_hover_text("The ranking and its weights. The dossier, in the Exhibit tab, has everything").clicked() {
        let name = format!("{} ranking.csv", input::stem_of(session.snapshot().path()));
        let contents = Contents { is_of_evaluation: true, ..Contents::default() };
        ask_to_export(session, &[("Table", vec!["csv"])], &name, contents);
    }
}

pub fn show(ui: &mut Ui, Asked { assessment, at, .. }: Asked, cautions: &[String]) {
    let (evaluation, verdict) = (&assessment.evaluation, assessment.verdict());
    title(
        ui,
        RichText::new(verdict.headline).color(if verdict.is_firm { theme::GOOD } else { theme::CAUTION }),
        &verdict.grounds,
    );
    if !evaluation.ranking.is_empty() {
        widgets::section(ui, "What each criterion contributes");
        charts::bars(ui, &evaluate::charts::contributions(assessment));
    }
    cautions.iter().for_each(|caution| widgets::verdict(ui, theme::CAUTION, format!("{caution}.")));
    for (criterion, why) in evaluation.left_out() {
        widgets::verdict(ui, theme::CAUTION, format!("\"{}\" is left out: {why}.", criterion.name));
    }
    let chosen = evaluation.sensitivities.iter().find(|one| one.criterion == at);
    if let Some(shown) = chosen.or(evaluation.most_sensitive()).or(evaluation.sensitivities.first()) {
        widgets::section(ui, "How far a weight must move to change the winner");
        widgets::remark(ui, evaluate::charts::HOW_TO_READ_SENSITIVITY);
        charts::bars(ui, &evaluate::charts::sensitivity(assessment));
        widgets::section(
            ui,
            &format!("Scores as “{}” is weighed otherwise", evaluation.criteria[shown.criterion].name),
        );
        let upset = assessment.upset(shown).unwrap_or("No share of it changes the winner.".into());
        widgets::remark(ui, format!("{upset} Choose another criterion on the left."));
        charts::lines(ui, &evaluate::charts::scores_against(assessment, shown));
    }
    for (heading, chart) in [
        ("How each criterion is shared", evaluate::charts::by_criterion(assessment)),
        ("Grades, weighted up the tree", evaluate::charts::grades(assessment, 0)),
        ("On each expert's word alone", evaluate::charts::by_expert(assessment)),
    ] {
        if !chart.bars.is_empty() && !evaluation.ranking.is_empty() {
            widgets::section(ui, heading);
            charts::bars(ui, &chart);
        }
    }
}
