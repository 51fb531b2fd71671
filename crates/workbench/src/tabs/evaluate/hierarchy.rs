//! The tree of criteria, and the editing of it.

use selvedge_ahp::{Authority, Omission};
use selvedge_project::records::{Criterion, Scoring};
use selvedge_project::{Edit, Id};
use selvedge_workflow::evaluate::{self, Assessment, measure, words};

use super::Asked;
use crate::egui::{RichText, Ui};
use crate::session::Session;
use crate::{theme, widgets};

const INDENT: f32 = 12.0;

/// Gives back a criterion that the user has turned to.
pub fn show(ui: &mut Ui, session: &mut Session, asked: Asked) -> Option<Id<Criterion>> {
    widgets::section(ui, "Criteria");
    let Asked { assessment, at: selected, .. } = asked;
    let mut chosen = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for (at, criterion) in assessment.evaluation.criteria.iter().enumerate() {
            let (detail, tip) = state(assessment, at);
            let detail = if at == selected { detail.color(theme::TEXT) } else { detail };
            ui.horizontal(|ui| {
                ui.add_space(INDENT * criterion.depth.min(8) as f32);
                if widgets::list_item(ui, at == selected, &criterion.name, detail).on_hover_text(tip).clicked() {
                    chosen = Some(assessment.questions[at].criterion);
                }
            });
        }
    });
    if (0..assessment.questions.len()).any(|at| is_ours(assessment, at)) {
        widgets::remark(ui, "* Selvedge's own starting weight. Your answers take its place.");
    }
    editor(ui, session, asked).or(chosen)
}

fn is_ours(assessment: &Assessment, at: usize) -> bool {
    let criteria = &assessment.evaluation.criteria;
    criteria[at].parent.is_some_and(|parent| criteria[parent].authority != Some(Authority::Experts))
        && criteria[at].share.is_some()
}

/// Beside its name, and in its tooltip.
fn state(assessment: &Assessment, at: usize) -> (RichText, String) {
    let criterion = &assessment.evaluation.criteria[at];
    let weight = criterion.weight.filter(|_| at > 0).map(words::whole_percent).unwrap_or_default();
    match &criterion.scores {
        Ok(_) | Err(Omission::NothingUnder) => {
            let how = evaluate::scoring_name(assessment.questions[at].scoring);
            let mark = if is_ours(assessment, at) { "*" } else { "" };
            (RichText::new(weight + mark).color(theme::FAINT), format!("{how}. The figure is its share of the goal."))
        }
        Err(why) => {
            let word = if why.is_unjudged() { "to judge" } else { "left out" };
            (RichText::new(if at > 0 { word } else { "" }).color(theme::CAUTION), format!("Left out: {why}"))
        }
    }
}

fn editor(ui: &mut Ui, session: &mut Session, asked: Asked) -> Option<Id<Criterion>> {
    let (snapshot, question) = (session.snapshot(), asked.question());
    let (id, name) = (question.criterion, &asked.weighed().name);
    widgets::section(ui, "This criterion");
    session.text_field(ui, "Name", id, |criterion| &mut criterion.name);
    let [add, remove] = widgets::buttons(
        ui,
        [("Add one under it", "", true), ("Remove it", "With all that is under it", asked.at > 0)],
    );
    if !question.compares_criteria {
        ui.label(RichText::new("Scored by").small().weak());
        widgets::wide_menu(ui, &evaluate::scoring_name(question.scoring), |ui| {
            for scoring in [Scoring::Compared, Scoring::Graded].into_iter().chain(measure::ALL.map(Scoring::Measured)) {
                if ui.selectable_label(scoring == question.scoring, evaluate::scoring_name(scoring)).clicked() {
                    session.apply(evaluate::set_scoring(&snapshot, id, scoring));
                }
            }
        });
    }
    if asked.at > 0 {
        widgets::wide_menu(ui, "Move it under", |ui| {
            crate::egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                let parent = snapshot.get(id).and_then(|criterion| criterion.parent);
                for (home, record) in evaluate::homes_for(&snapshot, id) {
                    if ui.selectable_label(Some(home) == parent, &record.name).clicked() {
                        let summary = format!("Move {name} under {}", record.name);
                        session.edit(summary, |edit| edit.update(id, |criterion| criterion.parent = Some(home)));
                    }
                }
            });
        });
    }
    widgets::wide_menu(ui, "Replace all the criteria", |ui| {
        if ui.button("With the ready criteria").on_hover_text("Undo brings these back").clicked() {
            use_ready(session);
        }
        if ui.button("With a study or matrix…").on_hover_text("Undo brings these back").clicked() {
            ask_for_study(session);
        }
    });
    if remove {
        session.edit(format!("Remove {name}"), |edit| edit.remove(id));
    }
    let added = add.then(|| evaluate::add_criterion(&snapshot, id))?;
    let (edit, added) = added.map_err(|error| session.notices.error(error)).ok()?;
    session.apply(edit).then_some(added)
}

pub fn ask_for_study(session: &mut Session) {
    let kinds = [("AHP study or matrix", [&["json"][..], &selvedge_formats::list::EXTENSIONS].concat())];
    session.ask_to_open("Load a study or matrix", &kinds, |session, paths| {
        session.start_edit("Reading the study", move |work| evaluate::read_study(work, &paths[0]));
    });
}

pub fn use_ready(session: &mut Session) {
    let mut edit = Edit::new(&session.snapshot(), "Begin with the ready criteria");
    session.attempt(evaluate::use_ready_hierarchy(&mut edit).map(|()| edit));
}
