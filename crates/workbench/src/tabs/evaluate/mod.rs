//! The Evaluate tab: the hierarchy, one pair at a time, and the ranking that results.

mod pair;
mod results;

use selvedge_project::records::Criterion;
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_workflow::evaluate;

use crate::egui::{RichText, Ui};
use crate::session::Session;
use crate::{theme, widgets};

#[derive(Default)]
pub struct EvaluateTab {
    criterion: Option<Id<Criterion>>,
    /// Indices into what the criterion compares. `None` takes the first unanswered pair.
    pair: Option<(usize, usize)>,
}

impl EvaluateTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        let Some(goal) = evaluate::goal(&snapshot) else {
            return widgets::middle(ui, |ui| begin(ui, session));
        };
        let criterion = self.criterion.filter(|&id| snapshot.get(id).is_some()).unwrap_or(goal);
        widgets::left_panel(ui, "evaluate", |ui| {
            widgets::scrolling(ui, |ui| self.hierarchy(ui, session, goal, criterion))
        });
        let question = evaluate::question(&snapshot, criterion);
        widgets::right_panel(ui, "evaluate", |ui| {
            if let Ok(question) = &question {
                self.pair = results::weights(ui, question).or(self.pair);
            }
            results::ranking(ui, &snapshot);
        });
        widgets::middle(ui, |ui| match &question {
            Ok(question) => pair::show(ui, session, criterion, question, &mut self.pair),
            Err(error) => drop(widgets::empty(ui, "Too many to compare", &error.to_string(), None)),
        });
    }

    fn hierarchy(&mut self, ui: &mut Ui, session: &mut Session, goal: Id<Criterion>, selected: Id<Criterion>) {
        let snapshot = session.snapshot();
        widgets::section(ui, "Criteria");
        self.branch(ui, &snapshot, goal, selected);
        widgets::section(ui, "This criterion");
        session.text_field(ui, "Name", selected, |criterion| &mut criterion.name);
        if widgets::wide_button(ui, true, "Add a criterion under it").clicked() {
            match evaluate::add_criterion(&snapshot, selected) {
                Ok((edit, added)) => (self.criterion, self.pair) = (session.apply(edit).then_some(added), None),
                Err(error) => session.notices.error(error),
            }
        }
        if widgets::wide_button(ui, selected != goal, "Remove it").clicked() {
            session.edit("Remove a criterion", |edit| edit.remove(selected));
        }
        ui.add_space(6.0);
        load_button(ui, session);
    }

    fn branch(&mut self, ui: &mut Ui, snapshot: &Snapshot, id: Id<Criterion>, selected: Id<Criterion>) {
        let name = snapshot.get(id).map_or("", |criterion| &criterion.name);
        let progress = evaluate::question(snapshot, id).map_or_else(
            |_| RichText::default(),
            |question| {
                let all = &question.comparisons;
                let (answered, pairs) =
                    (all.pairs().filter(|&(a, b)| all.get(a, b).is_some()).count(), all.pairs().count());
                let text = if pairs == 0 { String::new() } else { format!("{answered}/{pairs}") };
                RichText::new(text).color(if all.first_unlinked().is_some() { theme::CAUTION } else { theme::FAINT })
            },
        );
        if widgets::list_item(ui, id == selected, name, progress).on_hover_text("Pairs answered").clicked() {
            (self.criterion, self.pair) = (Some(id), None);
        }
        let children = evaluate::children(snapshot, id);
        if !children.is_empty() {
            ui.indent(id, |ui| children.into_iter().for_each(|(child, _)| self.branch(ui, snapshot, child, selected)));
        }
    }
}

fn begin(ui: &mut Ui, session: &mut Session) {
    let advice = "Rival reconstructions are ranked by comparing them, two at a time, under criteria that you weigh the same way. \
                  Begin with shape, structure and fabric, or drop a study (JSON) or a comparison matrix (CSV) here.";
    if widgets::empty(ui, "No criteria yet", advice, Some("Begin with the ready criteria")) {
        let mut edit = Edit::new(&session.snapshot(), "Begin with the ready criteria");
        match evaluate::use_ready_hierarchy(&mut edit) {
            Ok(()) => drop(session.apply(edit)),
            Err(error) => session.notices.error(error),
        }
    }
}

fn load_button(ui: &mut Ui, session: &mut Session) {
    let button = widgets::wide_button(ui, true, "Load a study or matrix…");
    if button.on_hover_text("It takes the place of these criteria. Undo brings them back.").clicked() {
        session.ask_to_open(
            "Load a study or matrix",
            &[("AHP study or matrix", vec!["json", "csv", "tsv"])],
            Session::open_files,
        );
    }
}
