//! Fragments on the drape.

use nalgebra::Point2;
use selvedge_pattern::{Spot, Standing};
use selvedge_project::records::Drape;
use selvedge_workflow::chart::Chart;
use selvedge_workflow::laying::{Dressing, main_rings};
use selvedge_workflow::{Work, WorkError, evidence, wording};

use super::{Chosen, LayingTool, Look, dressing, selected};
use crate::egui::{Align2, Pos2, Stroke, Ui, vec2};
use crate::session::Session;
use crate::tabs::garment::pen::paint_beside;
use crate::theme;
use crate::view::{Model, Prop, Shown};

/// An outline is drawn on the drape through about this many of its points.
const OUTLINE_POINTS: usize = 150;

/// One for each fragment, of every garment.
pub fn props(session: &mut Session, chosen: &Chosen, stored: &Drape, look: Look) -> Vec<Prop> {
    let Some(dressing) = dressing(session, chosen) else { return Vec::new() };
    let model = |index: usize| {
        let (laid, dressing, owned): (_, std::sync::Arc<Dressing>, _) =
            (&dressing.laid[index], dressing.clone(), stored.clone());
        let ways: Vec<_> = laid.parts.iter().map(|part| (part.piece, part.piece_from_pixels)).collect();
        let standing = Some(laid.evidence.standing).filter(|_| look == Look::Evidence);
        let make = move |work: &Work| {
            let (laid, chart) = (dressing.laid.get(index).ok_or(WorkError::Gone)?, Chart::of(work, &owned)?);
            Ok(match standing {
                Some(standing) => Model::plain(&laid.worn(&chart).mesh, evidence::colour(standing)),
                None => Model::of(&laid.scan(work, &chart)?),
            })
        };
        let fetched = session.fetch(laid.id, (&stored.positions, &laid.fragment.footing.basis, ways, standing), make);
        fetched.value.filter(|model| model.bounds.diagonal() > 0.0).map(Prop::new)
    };
    (0..dressing.laid.len()).filter_map(model).collect()
}

/// Says how many of the fragments in view lie where they do by inference or by guess.
pub fn paint_doubt(shown: &Shown, session: &mut Session, chosen: &Chosen) {
    let Some(dressing) = dressing(session, chosen) else { return };
    let count = |standing: Standing| {
        let count = dressing.laid.iter().filter(|laid| laid.evidence.standing == standing).count();
        (count > 0).then(|| format!("{} {}", wording::count(count, "place"), standing.word()))
    };
    let doubts: Vec<_> = [Standing::Inferred, Standing::Conjectured].into_iter().filter_map(count).collect();
    if !doubts.is_empty() {
        let corner = shown.response.rect.right_top() + vec2(-14.0, 34.0);
        theme::paint_tag(&shown.painter, corner, Align2::RIGHT_TOP, &doubts.join(" · "), theme::CAUTION);
    }
}

impl LayingTool {
    /// While it is the tool in hand.
    pub fn on_drape(&mut self, ui: &Ui, shown: &Shown, session: &mut Session, chosen: &Chosen, chart: &Chart) {
        let pointer = shown.response.interact_pointer_pos().or(shown.response.hover_pos());
        let under =
            pointer.map(|pointer| shown.ray_at(pointer)).and_then(|(from, way)| chart.spot(&chart.along(&from, &way)?));
        let spot = under.filter(|(garment, _)| *garment == chosen.index).map(|(_, spot)| spot);
        self.point(ui, session, chosen, &shown.response, spot);

        let outline = |pixels: &[Point2<f64>], spot_of: &dyn Fn(&Point2<f64>) -> Option<Spot>| {
            let stops = pixels.iter().step_by(pixels.len() / OUTLINE_POINTS + 1).chain(pixels.first());
            paint_line(shown, chart, chosen.index, stops.map(spot_of));
        };
        if let Some(ghost) = self.ghost(session, chosen) {
            for (member, bundle_from_pixels) in &ghost.bundle.members {
                let (piece, way) = (ghost.hold.piece, ghost.hold.piece_from_bundle * bundle_from_pixels);
                let spot_of = |pixel: &_| Some(Spot { piece, point: way.transform_point(pixel) });
                main_rings(member).for_each(|ring| outline(ring, &spot_of));
            }
            if let Some(pointer) = pointer.filter(|_| !ghost.snaps.is_empty()) {
                paint_beside(&shown.painter, pointer, &ghost.words(), theme::GOOD);
            }
        } else {
            let dressing = dressing(session, chosen);
            if let Some(laid) = selected(session, chosen, dressing.as_deref()) {
                main_rings(&laid.fragment).for_each(|ring| outline(ring, &|pixel| laid.spot_of(pixel)));
            }
        }
    }
}

/// Only where the cloth faces the viewer.
fn paint_line(shown: &Shown, chart: &Chart, garment: usize, spots: impl Iterator<Item = Option<Spot>>) {
    let (_, away) = shown.ray_at(Pos2::ZERO);
    let seen = |spot: Option<Spot>| {
        let place = chart.locate(garment, &spot?).filter(|place| chart.normal(place).dot(&away) < 0.0)?;
        Some(shown.place_of(&chart.point(&place)))
    };
    for run in spots.map(seen).collect::<Vec<_>>().split(Option::is_none) {
        shown.painter.line(run.iter().flatten().copied().collect(), Stroke::new(2.0, theme::MARK));
    }
}
