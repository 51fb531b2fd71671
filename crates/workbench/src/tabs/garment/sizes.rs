//! A pattern's named dimensions, each with how well it is known.

use selvedge_pattern::{Dimension, Draft};
use selvedge_workflow::{outfit, wording};

use super::Chosen;
use crate::egui::{RichText, Ui};
use crate::session::Session;
use crate::{theme, widgets};

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen, draft: &Draft) {
    let (published, conjectured): (Vec<_>, Vec<_>) =
        draft.dimensions().iter().partition(|dimension| dimension.is_published());
    for (title, colour, dimensions) in
        [("Published", theme::GOOD, published), ("Conjectured", theme::CAUTION, conjectured)]
    {
        if !dimensions.is_empty() {
            ui.label(RichText::new(title).small().color(colour));
        }
        for dimension in dimensions {
            let row = ui.push_id(&dimension.name, |ui| row(ui, session, chosen, draft, dimension));
            row.response.on_hover_text(format!("{}\n{}", label_of(dimension), dimension.evidence().source).trim_end());
        }
    }
}

fn label_of(dimension: &Dimension) -> &str {
    if dimension.label.is_empty() { &dimension.name } else { &dimension.label }
}

fn row(ui: &mut Ui, session: &mut Session, chosen: &Chosen, draft: &Draft, dimension: &Dimension) {
    let unit = outfit::unit_of(draft, dimension);
    let Some(value) = widgets::number(ui, label_of(dimension), dimension.value, -1e5..=1e5, unit) else { return };
    let (rival, index, name) = (chosen.rival, chosen.index, dimension.name.clone());
    let summary = format!("Set {} to {} {unit}", label_of(dimension).to_lowercase(), wording::figure(value));
    chosen.change_later(session, summary.trim_end().to_owned(), move |work, edit| {
        outfit::redraft(work, edit, rival, index, |draft| draft.with_dimensions([(name.as_str(), value)]))
    });
}
