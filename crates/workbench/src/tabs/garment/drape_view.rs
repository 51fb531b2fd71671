//! The garment in three dimensions: as it hangs, as it falls, or as pieces that wait to be sewn.

use std::sync::Arc;

use nalgebra::Point3;
use selvedge_pattern::Spot;
use selvedge_project::records::{Drape, Support};
use selvedge_workflow::chart::Chart;
use selvedge_workflow::tailoring::{self, Aim};
use selvedge_workflow::{Footprint, drape, evidence};

use super::editor::{Basting, Editor, Pointer, REACH};
use super::pen::{INK, paint_beside, paint_evidence_legend};
use super::{Chosen, Colouring, draping, laying, placing};
use crate::egui::{self, Align2, Color32, FontId, Pos2, Stroke, Ui, vec2};
use crate::session::{Fetched, Lane, Session};
use crate::tabs::scans::paint_waiting;
use crate::theme;
use crate::view::{Model, Prop, Ruler, Shown, StageView};

/// A point with other cloth further than this in front of it is hidden.
const HIDDEN_M: f64 = 0.01;
/// However close the view, a curved edge may lie this far from the mesh's straight one.
const LEAST_REACH_M: f64 = 0.01;

struct Charted(Arc<Chart>);

impl Footprint for Charted {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// Unless it `is_alone`, the pattern beside it has the legend.
pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    chosen: &Chosen,
    view: &mut StageView,
    editor: &mut Editor,
    (colouring, is_alone): (Colouring, bool),
) {
    let snapshot = session.snapshot();
    let is_current = drape::hangs(&snapshot, chosen.rival);
    let is_troubled = {
        let trouble = &mut session.live_drape.latest().trouble;
        trouble.take_if(|(outfit, _)| is_current && outfit.reconstruction == chosen.rival);
        trouble.as_ref().is_some_and(|(outfit, _)| outfit.reconstruction == chosen.rival)
    };
    let stored = drape::of(&snapshot, chosen.rival).map(|(_, stored)| stored).filter(|_| !is_troubled);
    let hanging = stored.map(|stored| hanging(session, stored, colouring)).unwrap_or_default();
    let waiting = stored.is_none().then(|| placing::fetch(session, chosen));

    // The last live picture stays until what is to take its place is ready.
    let is_ready = hanging.iter().all(|model| model.is_current) && waiting.iter().all(|pieces| pieces.is_current);
    let is_draping = session.jobs.is_busy(Lane::Drape);
    session.live_drape.latest().picture.take_if(|_| !is_draping && is_ready);
    let live = session.live_drape.latest().picture.clone().filter(|(rival, _)| *rival == chosen.rival);
    let waiting_pieces = waiting.as_ref().and_then(|pieces| pieces.value.clone()).filter(|_| live.is_none());
    let still = hanging
        .iter()
        .filter_map(|model| model.value.clone())
        .chain(waiting_pieces.iter().flat_map(|all| all.models.clone()));
    let models = live.as_ref().map_or_else(|| still.collect(), |(_, models)| models.to_vec());
    let mut props: Vec<_> = models.into_iter().map(Prop::new).collect();
    let stored = stored.filter(|_| live.is_none());
    if let Some((stored, look)) = stored.zip(colouring.of_fragments()) {
        props.extend(laying::props(session, chosen, stored, look));
    }
    let linked = stored.filter(|_| is_current);
    props.extend(linked.and_then(|stored| cords(session, chosen, stored, editor, colouring)).map(Prop::new));
    let chart = linked.and_then(|stored| chart(session, stored));

    let is_lying = chosen.outfit.support == Support::Table;
    view.first_look = Some(if is_lying { [0.0, 1.1] } else { [0.25, 0.08] });
    (view.leaves_dragging, view.holds_still) = (editor.takes_dragging(chosen, true), editor.is_tugging());
    let shown = view.show(ui, &mut session.stage, egui::Id::new(is_lying), props, Ruler::METRES);
    let unsewn = waiting_pieces.as_deref().filter(|_| is_ready);
    let charts = [chart.as_ref().map(|chart| &*chart.0), unsewn.and_then(|all| all.chart.as_ref())];
    point(ui, session, chosen, editor, &shown, charts);
    waiting_pieces.iter().for_each(|all| placing::offer(ui, session, chosen, &shown, all, editor.part.as_ref()));

    let state = match (draping::trouble(session, chosen), stored) {
        _ if live.is_some() => "Falling into place…".to_owned(),
        (Some(trouble), _) => trouble,
        (None, Some(_)) => if is_current { "" } else { "Out of date" }.to_owned(),
        (None, None) => {
            let advice = unsewn.and_then(|all| all.unfinished.as_ref());
            advice.map_or("Not draped yet".to_owned(), |advice| format!("Not draped: {advice}."))
        }
    };
    paint_state(ui, &shown, &state);
    laying::paint_doubt(&shown, session, chosen);
    if colouring == Colouring::Evidence && is_alone && stored.is_some() {
        paint_evidence_legend(&shown.painter);
    }
    hanging.iter().filter(|_| live.is_none()).for_each(|model| paint_waiting(&shown.painter, model));
    waiting.iter().filter(|_| live.is_none()).for_each(|pieces| paint_waiting(&shown.painter, pieces));
}

/// Hands the pointer to the tool, and shows where it is on the cloth when it is over the pattern. The cloth either hangs
/// or waits to be sewn, and has no chart while it moves.
fn point(
    ui: &Ui,
    session: &mut Session,
    chosen: &Chosen,
    editor: &mut Editor,
    shown: &Shown,
    [hanging, unsewn]: [Option<&Chart>; 2],
) {
    let (chart, wants_edges) = (hanging.or(unsewn), editor.wants_edges());
    let reach_m = f64::from(REACH) * shown.orbit.units_per_point;
    let aim_at = |at: Pos2| {
        let (chart, (from, way)) = (chart?, shown.ray_at(at));
        let edge = wants_edges.then(|| chart.edge_along(chosen.index, (&from, &way), reach_m)).flatten();
        let (garment, spot) = chart.spot(&edge.or_else(|| chart.along(&from, &way))?)?;
        let place = chosen.sheet.place_of(&spot).filter(|_| garment == chosen.index)?;
        Some(Aim { place, reach_m: reach_m.max(LEAST_REACH_M), piece: Some(spot.piece) })
    };
    let on_drape = Some((shown, hanging));
    let pointer = Pointer { response: &shown.response, aim_at: &aim_at, on_drape, drift: egui::Vec2::ZERO };
    editor.follow(&pointer);
    match (editor.fragments(), hanging) {
        (Some(tool), Some(chart)) => tool.on_drape(ui, shown, session, chosen, chart),
        (Some(_), None) => {}
        (None, _) => editor.act(ui, session, chosen, &pointer),
    }
    let Some(chart) = chart else { return };
    if let Some(basting) = chosen.pattern().and_then(|pattern| editor.basting(pattern, &chosen.sheet)) {
        paint_basting(shown, chart, chosen, &basting);
    }
    let spot = editor.aim().filter(|aim| aim.piece.is_none()).and_then(|aim| chosen.sheet.spot_at(&aim.place));
    spot.into_iter().for_each(|spot| paint_link(shown, chart, chosen.index, &spot));
}

fn is_hidden(shown: &Shown, chart: &Chart, point: &Point3<f64>) -> bool {
    let (from, way) = shown.ray_at(Pos2::ZERO);
    chart.cover_m(point, (&from, &way)) > HIDDEN_M
}

/// Thin where it is out of sight, and with a dot where each side starts.
fn paint_basting(shown: &Shown, chart: &Chart, chosen: &Chosen, Basting { sides, colour, words }: &Basting) {
    let sheet = &*chosen.sheet;
    for side in sides {
        let edges = side.stretches.iter().filter_map(|stretch| Some((sheet.edge_of(stretch)?.piece, stretch)));
        let lift = |(piece, stretch)| tailoring::lifted(chart, (chosen.index, sheet), piece, &sheet.line_of(stretch));
        let points: Vec<_> = edges.flat_map(lift).flatten().collect();
        for [from, to] in points.array_windows() {
            let width = if is_hidden(shown, chart, from) { 1.0 } else { 3.5 };
            shown.painter.line_segment([shown.place_of(from), shown.place_of(to)], Stroke::new(width, *colour));
        }
        if let Some(start) = points.first() {
            shown.painter.circle(shown.place_of(start), 4.5, *colour, Stroke::new(1.0, INK));
        }
    }
    if let Some(at) = shown.response.hover_pos().filter(|_| !words.is_empty()) {
        paint_beside(&shown.painter, at, words, *colour);
    }
}

/// A ring where the point is on the far side, or in a fold.
fn paint_link(shown: &Shown, chart: &Chart, garment: usize, spot: &Spot) {
    let Some(point) = chart.locate(garment, spot).map(|place| chart.point(&place)) else { return };
    match is_hidden(shown, chart, &point) {
        true => shown.painter.circle_stroke(shown.place_of(&point), 5.0, Stroke::new(2.0, theme::ACCENT)),
        false => shown.painter.circle(shown.place_of(&point), 5.0, theme::MARK, Stroke::new(1.0, INK)),
    };
}

fn paint_state(ui: &Ui, shown: &Shown, state: &str) {
    let view = shown.response.rect;
    let galley =
        shown.painter.layout(state.to_owned(), FontId::proportional(12.0), theme::CAUTION, view.width() - 28.0);
    let rect = Align2::RIGHT_TOP.anchor_size(view.right_top() + vec2(-14.0, 12.0), galley.size());
    if !state.is_empty() {
        shown.painter.rect_filled(rect.expand2(vec2(4.0, 2.0)), 3.0, Color32::from_black_alpha(200));
        shown.painter.galley(rect.min, galley, theme::CAUTION);
        let spot = ui.interact(rect, ui.id().with("state"), egui::Sense::hover());
        spot.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, state));
    }
}

fn chart(session: &mut Session, stored: &Drape) -> Option<Arc<Charted>> {
    let owned = stored.clone();
    let inputs = (&stored.positions, &stored.flat, &stored.pieces);
    let fetched = session.fetch(stored.reconstruction, inputs, move |work| Ok(Charted(Chart::of(work, &owned)?)));
    fetched.value.filter(|_| fetched.is_current)
}

fn cords(
    session: &mut Session,
    chosen: &Chosen,
    stored: &Drape,
    editor: &Editor,
    colouring: Colouring,
) -> Option<Arc<Model>> {
    let (owned, index, selected) = (stored.clone(), chosen.index, editor.highlighted(chosen));
    let with_seams = colouring == Colouring::Evidence;
    let (slot, inputs) = ((chosen.rival, "cords"), (stored, index, editor.highlight_key(), with_seams));
    let fetched = session.fetch(slot, inputs, move |work| {
        let [red, green, blue, _] = theme::ACCENT.to_array();
        let colour = if with_seams { [255; 3] } else { [red, green, blue] };
        let all = tailoring::lines_on_drape(work, &owned, with_seams, (index, &selected, colour))?;
        Ok(Cords((!all.is_empty()).then(|| Model::of(&tailoring::cords(&all).into()).into())))
    });
    fetched.value.filter(|_| fetched.is_current)?.0.clone()
}

struct Cords(Option<Arc<Model>>);

impl Footprint for Cords {
    fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |model| model.bytes())
    }
}

/// The cloth, then its support.
fn hanging(session: &mut Session, stored: &Drape, colouring: Colouring) -> Vec<Fetched<Model>> {
    let (for_cloth, for_support) = (stored.clone(), stored.clone());
    let is_mounted = selvedge_workflow::laying::of(&session.snapshot(), stored.reconstruction).next().is_some();
    let cloth = session.fetch((stored.reconstruction, "cloth"), (stored, colouring, is_mounted), move |work| {
        let (mesh, pieces) = (drape::cloth(work, &for_cloth)?, &for_cloth.pieces);
        let colours: Vec<_> = match colouring {
            Colouring::Map(map) => return Ok(Model::mapped(&mesh, &drape::map(work, &for_cloth, map)?)),
            Colouring::Cloth if is_mounted => pieces.iter().map(|piece| evidence::mount(piece.colour)).collect(),
            Colouring::Cloth => pieces.iter().map(|piece| piece.colour).collect(),
            Colouring::Pieces => (0..pieces.len()).map(theme::piece_tint).collect(),
            Colouring::Evidence => drape::standings(work, &for_cloth)?.into_iter().map(evidence::pale).collect(),
        };
        Ok(Model::painted(
            &mesh,
            pieces.iter().zip(colours).flat_map(|(piece, colour)| vec![colour; piece.vertices]).collect(),
        ))
    });
    let support = session.fetch((stored.reconstruction, "support"), &stored.support_positions, move |work| {
        Ok(Model::of(&drape::support(work, &for_support)?))
    });
    vec![cloth, support]
}
