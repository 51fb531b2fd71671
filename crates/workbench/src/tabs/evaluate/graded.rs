//! One of five grades for each reconstruction.

use selvedge_ahp::Grade;
use selvedge_workflow::evaluate::{self, prototype};

use super::{Asked, cards, charts, title};
use crate::egui::{self, Button, Ui};
use crate::session::Session;
use crate::widgets;

pub fn show(ui: &mut Ui, session: &mut Session, asked: Asked) {
    let (things, name) = (&asked.question().things, &asked.weighed().name);
    title(
        ui,
        format!("How good is each in “{name}”?"),
        "It counts once every reconstruction has a grade. Click a grade again to withdraw it.",
    );
    let reference = prototype::of(&session.snapshot()).picture;
    let (first, height) = (usize::from(reference.is_some()), (ui.clip_rect().height() - 420.0).clamp(140.0, 380.0));
    let across = (first + things.len()).min(cards::MOST_IN_A_ROW);
    for row in Vec::from_iter(0..things.len()).chunks(across - first) {
        ui.columns(across, |columns| {
            reference.iter().for_each(|picture| cards::of_reference(&mut columns[0], session, picture, height));
            for (ui, &rival) in columns[first..].iter_mut().zip(row) {
                cards::of_thing(ui, session, &things[rival], height);
                grades(ui, session, asked, rival);
            }
        });
    }
    if !asked.weighed().grades.is_empty() {
        widgets::section(ui, "Everybody's grades");
        charts::bars(ui, &evaluate::charts::grades(asked.assessment, asked.at));
    }
}

fn grades(ui: &mut Ui, session: &mut Session, asked: Asked, alternative: usize) {
    let (question, (rival, name)) = (asked.question(), &asked.assessment.rivals[alternative]);
    let expert = asked.assessment.number_of(asked.speaker);
    ui.spacing_mut().item_spacing.y = 3.0;
    for grade in Grade::ALL.into_iter().rev() {
        let is_given =
            question.ratings.iter().any(|one| (one.alternative, one.expert, one.grade) == (alternative, expert, grade));
        let response = ui.add_sized(
            [ui.available_width(), 24.0],
            Button::selectable(is_given, grade.word()).frame_when_inactive(true),
        );
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_given, format!("{} {name}", grade.word()))
        });
        if response.clicked() {
            session.edit(format!("Grade {name} under {}", asked.weighed().name), |edit| {
                evaluate::rate(edit, question.criterion, asked.speaker, *rival, (!is_given).then_some(grade));
            });
        }
    }
}
