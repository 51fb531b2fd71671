//! The selected piece or seam.

use selvedge_pattern::{BodyPlace, Evidence, Pattern, Piece, Place, Seam, Site};
use selvedge_workflow::{outfit, wording};

use super::{Chosen, Part};
use crate::egui::Ui;
use crate::session::Session;
use crate::widgets;

const SITES: [(Site, &str); 9] = [
    (Site::Front, "In front"),
    (Site::Back, "Behind"),
    (Site::OverShoulders, "Over the shoulders"),
    (Site::RoundBody, "Round the body"),
    (Site::Head, "Over the head"),
    (Site::LeftArm, "Round the left arm"),
    (Site::RightArm, "Round the right arm"),
    (Site::LeftLeg, "Round the left leg"),
    (Site::RightLeg, "Round the right leg"),
];
const FOLLOWS: &str = "Follows its seams";

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen, pattern: &Pattern, part: Part) {
    match part {
        Part::Piece(id) => pattern.piece(id).into_iter().for_each(|piece| piece_panel(ui, session, chosen, piece)),
        Part::Seam(id) => pattern.seam(id).into_iter().for_each(|seam| seam_panel(ui, pattern, seam)),
    }
}

fn piece_panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen, piece: &Piece) {
    let [low, high] = piece.bounds();
    widgets::section(ui, &piece.name);
    widgets::fact(ui, "Size", wording::size_cm([high.x - low.x, high.y - low.y]));
    evidence(ui, &piece.evidence);
    let mut changed = piece.clone();
    let (site, shown) = match &piece.place {
        Place::Body(place) => {
            (Some(place.site), SITES.iter().find(|(site, _)| *site == place.site).map_or("", |(_, name)| name))
        }
        Place::Rigid(_) => (None, "Where its file puts it"),
        Place::None => (None, FOLLOWS),
    };
    let sites = SITES.map(|(site, name)| (Some(site), name)).into_iter().chain([(None, FOLLOWS)]);
    if let Some(site) = widgets::pick(ui, "Place", &site, shown, sites) {
        changed.place = site.map_or(Place::None, |site| Place::Body(BodyPlace::at(site)));
    }
    if let Place::Body(place) = &mut changed.place {
        place.drop_m = widgets::number(ui, "Further down by", 100.0 * place.drop_m, -200.0..=200.0, "cm")
            .map_or(place.drop_m, |cm| cm / 100.0);
    }
    changed.grain = widgets::number(ui, "Warp direction", piece.grain.to_degrees(), -180.0..=180.0, "°")
        .map_or(piece.grain, f64::to_radians);
    changed.layer = widgets::number(ui, "Layer", piece.layer.into(), -20.0..=20.0, "")
        .map_or(piece.layer, |layer| layer.round() as i32);
    if changed != *piece {
        let (rival, index) = (chosen.rival, chosen.index);
        chosen.change_later(session, format!("Change {}", piece.name), move |work, edit| {
            outfit::redraft(work, edit, rival, index, |draft| {
                let mut pattern = draft.pattern().clone();
                pattern
                    .pieces
                    .iter_mut()
                    .filter(|piece| piece.id == changed.id)
                    .for_each(|piece| piece.clone_from(&changed));
                draft.revised(&pattern)
            })
        });
    }
}

fn seam_panel(ui: &mut Ui, pattern: &Pattern, seam: &Seam) {
    widgets::section(ui, &seam.label());
    for side in &seam.sides {
        let piece = side.stretches.first().and_then(|stretch| pattern.edge(stretch.edge));
        widgets::fact(ui, piece.map_or("", |(piece, _)| &piece.name), wording::length(pattern.sewn_length(side)));
    }
    evidence(ui, &seam.evidence);
}

fn evidence(ui: &mut Ui, evidence: &Evidence) {
    widgets::fact(ui, "Evidence", evidence.standing.word());
    if !evidence.source.is_empty() {
        widgets::remark(ui, &evidence.source);
    }
}
