//! The fragments that are most like one, and why.

use selvedge_project::Id;
use selvedge_project::records::{Fragment, TieKind};
use selvedge_workflow::{Footprint, captures, group, ties};

use crate::egui::{self, Sense, Ui};
use crate::session::Session;
use crate::tabs::thumbnail;
use crate::{theme, widgets};

const SHOWN: usize = 5;

/// Each with its score and its reasons.
struct Alike(Vec<(Id<Fragment>, f32, String)>);

impl Footprint for Alike {
    fn bytes(&self) -> usize {
        1000
    }
}

pub fn panel(ui: &mut Ui, session: &mut Session, id: Id<Fragment>) {
    let snapshot = session.snapshot();
    widgets::section(ui, "Most alike");
    let fetched = session.fetch(id, snapshot.revision(), move |work| {
        let words = |reasons: &[_]| reasons.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        Ok(Alike(
            group::most_alike(work, id, SHOWN)?
                .into_iter()
                .map(|(id, found)| (id, found.score, words(&found.reasons)))
                .collect(),
        ))
    });
    let Some(alike) = fetched.value.filter(|alike| !alike.0.is_empty()) else {
        let advice =
            if fetched.is_current { "Measure this and some others, or group the whole find." } else { "Comparing…" };
        return widgets::remark(ui, fetched.error.as_deref().unwrap_or(advice));
    };
    for (other, score, reasons) in &alike.0 {
        let Some((fragment, &(capture_id, capture))) =
            snapshot.get(*other).zip(captures::of(&snapshot, *other).first())
        else {
            continue;
        };
        ui.horizontal(|ui| {
            let (rect, picture) = ui.allocate_exact_size(egui::Vec2::splat(58.0), Sense::click());
            ui.painter().rect_filled(rect, 4.0, theme::STAGE);
            thumbnail::of_capture(ui, session, capture_id, &capture.source, rect.shrink(2.0));
            ui.vertical(|ui| {
                if widgets::list_item(ui, false, &fragment.name, format!("likeness {score:.2}")).clicked()
                    || picture.clicked()
                {
                    session.selection.fragments = vec![*other];
                }
                let said = ties::holding_in(&snapshot, None)
                    .find(|(_, tie)| [[id, *other], [*other, id]].contains(&[tie.a, tie.b]));
                let kinds = [(Some(TieKind::BelongsWith), "Belongs with"), (Some(TieKind::NotWith), "Not with")];
                if let Some(Some(kind)) =
                    ui.horizontal(|ui| widgets::choice(ui, &said.map(|(_, tie)| tie.kind), kinds)).inner
                {
                    session.apply(ties::tie(&snapshot, &[id, *other], kind, None, ""));
                }
            });
        });
        widgets::remark(ui, reasons);
    }
}
