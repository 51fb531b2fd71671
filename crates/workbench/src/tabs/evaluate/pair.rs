//! One pair at a time, on Saaty's scale in words.

use selvedge_project::records::{Criterion, Reconstruction};
use selvedge_project::{AnyId, Id};
use selvedge_workflow::evaluate::{self, Question};
use selvedge_workflow::wording;

use crate::egui::{self, Button, RichText, Ui, vec2};
use crate::session::Session;
use crate::tabs::thumbnail;
use crate::{theme, widgets};

const GRADES: [(f64, &str); 4] = [(3.0, "Moderately"), (5.0, "Strongly"), (7.0, "Very strongly"), (9.0, "Extremely")];

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    criterion: Id<Criterion>,
    question: &Question,
    chosen: &mut Option<(usize, usize)>,
) {
    let Question { things, comparisons, compares_criteria } = question;
    let pairs: Vec<_> = comparisons.pairs().collect();
    let is_open = |pair: &(usize, usize)| comparisons.get(pair.0, pair.1).is_none();
    let wanted = pairs.iter().position(|&pair| Some(pair) == *chosen).or_else(|| pairs.iter().position(is_open));
    let Some((at, &(a, b))) = pairs.iter().enumerate().nth(wanted.unwrap_or(0)) else {
        let advice = match compares_criteria {
            true => "One criterion stands under this one, so it takes the whole weight.",
            false => "This criterion compares reconstructions. Make two or more in the Garment tab.",
        };
        widgets::empty(ui, "Nothing to compare here", advice, None);
        return;
    };
    let snapshot = session.snapshot();
    let name = snapshot.get(criterion).map_or("", |criterion| &criterion.name);
    egui::Frame::new().inner_margin(18).show(ui, |ui| {
        widgets::scrolling(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.heading(if *compares_criteria {
                    format!("Which matters more to “{name}”?")
                } else {
                    format!("Which is better in “{name}”?")
                });
                ui.label(RichText::new(format!("Pair {} of {}", at + 1, pairs.len())).weak());
            });
            let height = if *compares_criteria { 90.0 } else { (ui.available_height() - 200.0).max(120.0) };
            ui.columns(2, |columns| {
                for (ui, thing) in columns.iter_mut().zip([&things[a], &things[b]]) {
                    card(ui, session, thing, height);
                }
            });
            let current = comparisons.get(a, b);
            let mut answer = scale(ui, [&things[a].1, &things[b].1], current).map(Some);
            ui.vertical_centered(|ui| {
                ui.label(current.map_or("Not yet answered".to_owned(), |ratio| in_words(question, a, b, ratio)))
            });
            ui.add_space(6.0);
            ui.columns(3, |columns| {
                if widgets::wide_button(&mut columns[0], at > 0, "Previous pair").clicked() {
                    *chosen = Some(pairs[at - 1]);
                }
                if widgets::wide_button(&mut columns[1], current.is_some(), "Withdraw this answer").clicked() {
                    answer = Some(None);
                }
                if widgets::wide_button(&mut columns[2], at + 1 < pairs.len(), "Next pair").clicked() {
                    *chosen = Some(pairs[at + 1]);
                }
            });
            if let Some(ratio) = answer {
                session.apply(evaluate::judge(&snapshot, criterion, [&things[a], &things[b]], ratio));
                let next_open = pairs[at + 1..].iter().copied().find(is_open).filter(|_| current.is_none());
                *chosen = next_open.or(Some((a, b)));
            }
        });
    });
}

fn card(ui: &mut Ui, session: &mut Session, (id, name): &(AnyId, String), height: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
    let rival = id.typed::<Reconstruction>();
    let is_rival = session.snapshot().get(rival).is_some();
    ui.painter().rect_filled(rect, 6.0, if is_rival { theme::STAGE } else { theme::CARD });
    let mut caption = rect;
    if is_rival {
        caption.min.y = rect.max.y - 36.0;
        thumbnail::of_drape(ui, session, rival, rect.with_max_y(caption.min.y).shrink(8.0));
    }
    ui.place(caption, egui::Label::new(RichText::new(name).size(18.0)).truncate());
}

/// Gives back how many times the left outweighs the right, when a step is clicked.
fn scale(ui: &mut Ui, [left, right]: [&str; 2], current: Option<f64>) -> Option<f64> {
    let towards_left = GRADES.iter().rev().map(|&(ratio, word)| (ratio, word, left));
    let towards_right = GRADES.iter().map(|&(ratio, word)| (1.0 / ratio, word, right));
    let steps: Vec<_> = towards_left.chain([(1.0, "Equally", "")]).chain(towards_right).collect();
    let mut clicked = None;
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 1.0;
    ui.columns(steps.len(), |columns| {
        for (ui, (ratio, word, side)) in columns.iter_mut().zip(steps) {
            let is_current = current.is_some_and(|current| (current / ratio - 1.0).abs() < 1e-6);
            let button =
                Button::selectable(is_current, RichText::new(word).size(12.5)).frame_when_inactive(true).wrap();
            let response = ui.add_sized([ui.available_width(), 46.0], button);
            let label = format!("{word} {side}");
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_current, label.trim_end())
            });
            clicked = if response.on_hover_text(&label).clicked() { Some(ratio) } else { clicked };
        }
    });
    clicked
}

pub fn in_words(question: &Question, a: usize, b: usize, ratio: f64) -> String {
    let (more, less, ratio) = if ratio >= 1.0 { (a, b, ratio) } else { (b, a, 1.0 / ratio) };
    let (more, less) = (&question.things[more].1, &question.things[less].1);
    match wording::figure((ratio * 10.0).round() / 10.0).as_str() {
        "1" => format!("{more} and {less} are equal"),
        times => format!("{more} outweighs {less} by {times} to 1"),
    }
}
