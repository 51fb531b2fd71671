//! A pattern's named dimensions, each with how well it is known.

use selvedge_pattern::{Dimension, Draft, Evidence};
use selvedge_workflow::{evidence, outfit, tailoring, wording};

use super::Chosen;
use super::part::pick_standing;
use super::pen::rgb;
use crate::egui::{self, Sense, Stroke, Ui, vec2};
use crate::session::Session;
use crate::{theme, widgets};

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen, draft: &Draft) {
    widgets::remark(ui, "Click a dot to say how well that dimension is known.");
    let slot = ui.id().with("opened");
    let mut opened: Option<String> = ui.data(|data| data.get_temp(slot)).flatten();
    for dimension in draft.dimensions() {
        ui.push_id(&dimension.name, |ui| {
            let is_open = opened.as_ref() == Some(&dimension.name);
            ui.horizontal(|ui| {
                if dot(ui, dimension, is_open) {
                    opened = (!is_open).then(|| dimension.name.clone());
                }
                value(ui, session, chosen, draft, dimension);
            });
            if is_open {
                ui.indent("grounds", |ui| grounds(ui, session, chosen, dimension));
            }
        });
    }
    ui.data_mut(|data| data.insert_temp(slot, opened));
}

fn label_of(dimension: &Dimension) -> &str {
    if dimension.label.is_empty() { &dimension.name } else { &dimension.label }
}

/// Says whether it was clicked.
fn dot(ui: &mut Ui, dimension: &Dimension, is_open: bool) -> bool {
    let (Evidence { standing, source }, label) = (dimension.evidence(), label_of(dimension));
    let (rect, response) = ui.allocate_exact_size(vec2(14.0, 22.0), Sense::click());
    let ring = if is_open || response.hovered() { Stroke::new(1.5, theme::TEXT) } else { Stroke::NONE };
    ui.painter().circle(rect.center(), 5.5, rgb(evidence::colour(standing)), ring);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Evidence for {label}")));
    response.on_hover_text(format!("{label}: {}\n{source}", standing.word()).trim_end()).clicked()
}

fn value(ui: &mut Ui, session: &mut Session, chosen: &Chosen, draft: &Draft, dimension: &Dimension) {
    let unit = outfit::unit_of(draft, dimension);
    let Some(value) = widgets::number(ui, label_of(dimension), dimension.value, -1e5..=1e5, unit) else { return };
    let summary = format!("Set {} to {} {unit}", label_of(dimension).to_lowercase(), wording::figure(value));
    chosen.write(session, summary.trim_end(), |work, edit| {
        tailoring::set_dimension(work, edit, chosen.worn(), &dimension.name, value)
    });
}

fn grounds(ui: &mut Ui, session: &mut Session, chosen: &Chosen, dimension: &Dimension) {
    let (Evidence { standing, source }, worn, name) = (dimension.evidence(), chosen.worn(), dimension.name.clone());
    if let Some(standing) = pick_standing(ui, "It is", standing) {
        let summary = format!("Mark {} as {}", label_of(dimension).to_lowercase(), standing.word());
        let evidence = Evidence { standing, source: source.clone() };
        chosen.write(session, summary, |work, edit| tailoring::vouch_for_dimension(work, edit, worn, &name, evidence));
    }
    chosen.typed(ui, session, ("Source of the dimension", &dimension.name), &source, move |work, edit, source| {
        tailoring::vouch_for_dimension(work, edit, worn, &name, Evidence { standing, source })
    });
}
