//! One pair at a time, on Saaty's scale in words.

use selvedge_ahp::MOST_COMPARED;
use selvedge_workflow::evaluate::{self, prototype, words};

use super::{Asked, cards, title};
use crate::egui::{self, Button, RichText, Ui};
use crate::session::Session;
use crate::widgets;

/// For 1, 3, 5, 7 and 9. The even steps lie between them.
const WORDS: [&str; 5] = ["Equally", "Moderately", "Strongly", "Very strongly", "Extremely"];
const BETWEEN_WIDTH: f32 = 12.0;

pub fn show(ui: &mut Ui, session: &mut Session, asked: Asked, chosen: &mut Option<(usize, usize)>) {
    let (question, answers, name) = (asked.question(), asked.own_answers(), &asked.weighed().name);
    let (things, pairs) = (&question.things, Vec::from_iter(answers.pairs()));
    let is_open = |pair: &(usize, usize)| answers.get(pair.0, pair.1).is_none();
    let wanted = pairs.iter().position(|&pair| Some(pair) == *chosen).or_else(|| pairs.iter().position(is_open));
    let Some((at, &(a, b))) = pairs.iter().enumerate().nth(wanted.unwrap_or(0)) else {
        let advice = match question.compares_criteria {
            _ if things.len() > MOST_COMPARED => {
                format!("At most {MOST_COMPARED} things can be compared in pairs. Score this by grades.")
            }
            true => "One criterion stands under this one, so it takes the whole weight.".into(),
            false => "This criterion compares reconstructions. Make two or more in the Garment tab.".into(),
        };
        widgets::empty(ui, "Nothing to compare here", &advice, None);
        return;
    };
    let asking = if question.compares_criteria { "Which matters more to" } else { "Which is better in" };
    let progress =
        format!("Pair {} of {}, {} answered. A pair may be left unanswered.", at + 1, pairs.len(), answers.answered());
    title(ui, format!("{asking} “{name}”?"), &progress);

    let reference = prototype::of(&session.snapshot()).picture.filter(|_| !question.compares_criteria);
    let height = if question.compares_criteria { 90.0 } else { (ui.clip_rect().height() - 250.0).max(140.0) };
    ui.columns(2 + usize::from(reference.is_some()), |columns| {
        cards::of_thing(&mut columns[0], session, &things[a], height);
        reference.iter().for_each(|picture| cards::of_reference(&mut columns[1], session, picture, height));
        cards::of_thing(&mut columns[columns.len() - 1], session, &things[b], height);
    });
    let current = answers.get(a, b);
    let given = scale(ui, [&things[a].1, &things[b].1], current);
    let said =
        current.map_or("Not yet answered".to_owned(), |ratio| words::comparison(&question.names(), (a, b), ratio));
    ui.vertical_centered(|ui| ui.label(said));
    ui.add_space(6.0);
    let [previous, withdraw, next] = widgets::buttons(
        ui,
        [
            ("Previous pair", "", at > 0),
            ("Withdraw this answer", "", current.is_some()),
            ("Next pair", "", at + 1 < pairs.len()),
        ],
    );
    if previous || next {
        *chosen = Some(pairs[if next { at + 1 } else { at - 1 }]);
    }
    if given.is_some() || withdraw {
        answer(session, asked, (a, b), given);
        *chosen = pairs[at + 1..].iter().copied().find(is_open).filter(|_| current.is_none()).or(Some((a, b)));
    }
    if pairs.len() > 1 {
        *chosen = matrix(ui, asked, (a, b)).or(*chosen);
    }
}

pub fn answer(session: &mut Session, asked: Asked, (a, b): (usize, usize), ratio: Option<f64>) {
    let (question, name) = (asked.question(), &asked.weighed().name);
    let [a, b] = [&question.things[a], &question.things[b]];
    session.edit(format!("Compare {} with {} under {name}", a.1, b.1), |edit| {
        evaluate::judge(edit, question.criterion, asked.speaker, [a.0, b.0], ratio);
    });
}

/// Gives back how many times the left outweighs the right, when a step is clicked.
fn scale(ui: &mut Ui, [left, right]: [&str; 2], current: Option<f64>) -> Option<f64> {
    let mut clicked = None;
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 0.0);
        let worded_width = ((ui.available_width() - 8.0 * BETWEEN_WIDTH - 17.0) / 9.0).floor();
        for step in -8..=8_i32 {
            let (away, side) = (step.unsigned_abs() as usize, [left, "", right][(step.signum() + 1) as usize]);
            let ratio = (1.0 + away as f64).powi(-step.signum());
            let (word, width, label) = match away % 2 {
                0 => (WORDS[away / 2], worded_width, format!("{} {side}", WORDS[away / 2])),
                _ => {
                    ("", BETWEEN_WIDTH, format!("{} to {} {side}", WORDS[away / 2], WORDS[away / 2 + 1].to_lowercase()))
                }
            };
            let is_current = current.is_some_and(|current| (current / ratio - 1.0).abs() < 1e-6);
            let button = Button::selectable(is_current, RichText::new(word.replace(' ', "\n")).size(12.5))
                .frame_when_inactive(true)
                .wrap();
            let response = ui.add_sized([width, if word.is_empty() { 24.0 } else { 46.0 }], button);
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_current, label.trim_end())
            });
            clicked = if response.on_hover_text(&label).clicked() { Some(ratio) } else { clicked };
        }
    });
    clicked
}

/// The speaker's answers so far. Gives back a pair that is clicked.
fn matrix(ui: &mut Ui, asked: Asked, shown: (usize, usize)) -> Option<(usize, usize)> {
    let (names, answers, mut clicked) = (asked.question().names(), asked.own_answers(), None);
    let whose = asked.assessment.expert_name(asked.assessment.number_of(asked.speaker));
    widgets::section(ui, &format!("{whose}: each row against each column"));
    let width = (ui.available_width() / (names.len() + 1) as f32 - 4.0).min(150.0);
    let name = |ui: &mut Ui, name: &str| {
        ui.add_sized([width, 24.0], egui::Label::new(RichText::new(name).size(13.0).weak()).truncate())
    };
    egui::Grid::new("answers").spacing([3.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
        [""].iter().chain(&names).for_each(|heading| _ = name(ui, heading));
        ui.end_row();
        for (row, heading) in names.iter().enumerate() {
            name(ui, heading);
            for column in 0..names.len() {
                let (pair, said) =
                    ((row.min(column), row.max(column)), answers.get(row, column).map_or("–".into(), words::ratio));
                if row == column {
                    name(ui, "1");
                } else if ui
                    .add_sized([width, 24.0], Button::selectable(pair == shown, said).frame_when_inactive(true))
                    .clicked()
                {
                    clicked = Some(pair);
                }
            }
            ui.end_row();
        }
    });
    clicked
}
