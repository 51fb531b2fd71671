//! The Evaluate tab: the hierarchy, the answers and measures under it, and the ranking that results.

mod cards;
mod charts;
mod graded;
mod hierarchy;
mod measured;
mod pair;
mod prototype;
mod results;
mod weights;

use std::sync::Arc;

use selvedge_project::records::{Criterion, Expert, Scoring};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_workflow::evaluate::{self, Assessment, Speaker, words};

use crate::egui::{self, RichText, Ui};
use crate::session::Session;
use crate::widgets;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Judge,
    Prototype,
    Results,
}

#[derive(Default)]
pub struct EvaluateTab {
    page: Page,
    criterion: Option<Id<Criterion>>,
    /// Indices into what the criterion compares. `None` takes the first unanswered pair.
    pair: Option<(usize, usize)>,
    /// Until one is chosen, the first expert answers.
    speaker: Option<Speaker>,
    /// With the revision that it is of.
    worked_out: Option<(i64, Option<Arc<WorkedOut>>)>,
}

/// What is too slow to work out at every frame.
struct WorkedOut {
    assessment: Assessment,
    cautions: Vec<String>,
}

/// The criterion in hand, and who is answering.
#[derive(Clone, Copy)]
struct Asked<'a> {
    assessment: &'a Assessment,
    at: usize,
    speaker: Speaker,
}

impl<'a> Asked<'a> {
    fn question(self) -> &'a evaluate::Question {
        &self.assessment.questions[self.at]
    }

    fn weighed(self) -> &'a selvedge_ahp::WeighedCriterion {
        &self.assessment.evaluation.criteria[self.at]
    }

    fn own_answers(self) -> selvedge_ahp::Comparisons {
        self.question().answers_of(self.assessment.number_of(self.speaker))
    }
}

impl EvaluateTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(worked_out) = self.work_out(&session.snapshot()) else {
            return widgets::middle(ui, |ui| begin(ui, session));
        };
        let WorkedOut { assessment, cautions } = &*worked_out;
        let exists = |speaker: &Speaker| speaker.is_none() || assessment.number_of(*speaker).is_some();
        let speaker = self.speaker.filter(exists).unwrap_or(assessment.experts.first().map(|(id, _)| *id));
        let asked =
            Asked { assessment, at: self.criterion.and_then(|id| assessment.index_of(id)).unwrap_or(0), speaker };

        widgets::left_panel(ui, "evaluate", |ui| {
            widgets::scrolling(ui, |ui| {
                if let Some(chosen) = hierarchy::show(ui, session, asked) {
                    (self.criterion, self.pair) = (Some(chosen), None);
                    self.page = if self.page == Page::Prototype { Page::Judge } else { self.page };
                }
            });
        });
        widgets::right_panel(ui, "evaluate", |ui| {
            results::summary(ui, session, assessment, cautions.len());
            if let Some(pair) = weights::show(ui, session, asked) {
                (self.pair, self.page) = (Some(pair), Page::Judge);
            }
            self.experts(ui, session, asked);
            weights::between_experts(ui, asked);
        });
        widgets::middle(ui, |ui| {
            widgets::toolbar(ui, "evaluate", |ui| {
                let pages = [(Page::Judge, "Judge"), (Page::Prototype, "Prototype"), (Page::Results, "Results")];
                widgets::switch(ui, &mut self.page, pages);
                if self.page == Page::Results {
                    results::export_button(ui, session, assessment);
                }
            });
            ui.push_id(self.page as u8, |ui| {
                widgets::scrolling(ui, |ui| {
                    _ = egui::Frame::new().inner_margin(18).show(ui, |ui| self.page(ui, session, asked, cautions))
                });
            });
        });
    }

    fn page(&mut self, ui: &mut Ui, session: &mut Session, asked: Asked, cautions: &[String]) {
        match (self.page, asked.question().scoring) {
            (Page::Prototype, _) => prototype::show(ui, session),
            (Page::Results, _) => results::show(ui, asked, cautions),
            (Page::Judge, _) if asked.question().things.is_empty() => {
                widgets::empty(
                    ui,
                    "Nothing to score yet",
                    "This indicator scores reconstructions. Make them in the Garment tab.",
                    None,
                );
            }
            (Page::Judge, Scoring::Compared) => pair::show(ui, session, asked, &mut self.pair),
            (Page::Judge, Scoring::Graded) => graded::show(ui, session, asked),
            (Page::Judge, Scoring::Measured(measure)) => {
                if measured::show(ui, session, asked, measure) {
                    self.page = Page::Prototype;
                }
            }
        }
    }

    fn work_out(&mut self, snapshot: &Snapshot) -> Option<Arc<WorkedOut>> {
        self.worked_out.take_if(|(revision, _)| *revision != snapshot.revision());
        let work_out = || {
            Assessment::of(snapshot)
                .map(|assessment| Arc::new(WorkedOut { cautions: assessment.cautions(), assessment }))
        };
        self.worked_out.get_or_insert_with(|| (snapshot.revision(), work_out())).1.clone()
    }

    fn experts(&mut self, ui: &mut Ui, session: &mut Session, Asked { assessment, speaker, .. }: Asked) {
        widgets::section(ui, "Experts");
        let named = assessment.experts.iter().map(|(id, name)| (Some(*id), name.as_str()));
        let shown = assessment.expert_name(assessment.number_of(speaker));
        if let Some(other) = widgets::pick(ui, "Answering as", &speaker, shown, named.chain([(None, words::UNNAMED)])) {
            (self.speaker, self.pair) = (Some(other), None);
        }
        if let Some(id) = speaker {
            session.text_field(ui, "Expert's name", id, |expert: &mut Expert| &mut expert.name);
        }
        let [add, remove] = widgets::buttons(
            ui,
            [
                ("Add an expert", "Experts answer apart, and are combined by the geometric mean", true),
                ("Remove this expert", "Their answers go too. Undo brings them back", speaker.is_some()),
            ],
        );
        if add {
            let mut edit = Edit::new(&session.snapshot(), "Add an expert");
            let added = evaluate::add_expert(&mut edit);
            (self.speaker, self.pair) = (added.as_ref().ok().map(|&id| Some(id)), None);
            session.attempt(added.map(|_| edit));
        }
        if let Some(id) = speaker.filter(|_| remove) {
            session.edit(format!("Remove {shown}"), |edit| edit.remove(id));
        }
    }
}

fn begin(ui: &mut Ui, session: &mut Session) {
    let advice = "Rival reconstructions are ranked under criteria that you weigh two at a time. Begin with shape, structure, \
                  fabric and fit to the evidence, or with a study (JSON) or a comparison matrix (CSV) of your own.";
    if widgets::empty(ui, "No criteria yet", advice, Some("Begin with the ready criteria")) {
        hierarchy::use_ready(session);
    }
    if ui.vertical_centered(|ui| ui.button("Load a study or matrix…")).inner.clicked() {
        hierarchy::ask_for_study(session);
    }
}

/// At the head of a page.
fn title(ui: &mut Ui, heading: impl Into<RichText>, remark: &str) {
    ui.vertical_centered(|ui| {
        ui.heading(heading);
        widgets::remark(ui, remark);
    });
    ui.add_space(4.0);
}
