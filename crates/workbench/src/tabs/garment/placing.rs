//! Putting pieces on the figure, and showing them there before they are sewn.

use std::sync::Arc;

use nalgebra::Point3;
use selvedge_pattern::{BodyPlace, Level, Piece, Place, Site};
use selvedge_workflow::chart::Chart;
use selvedge_workflow::tailoring::{self, Cord, Part};
use selvedge_workflow::{Footprint, drape, support};

use super::Chosen;
use super::part::centimetres;
use crate::egui::{Button, Rect, RichText, Ui, UiBuilder, vec2};
use crate::session::{Fetched, Session};
use crate::view::{Model, Shown};
use crate::{theme, widgets};

/// Each with its name in a list, and on the figure.
const SITES: [(Site, &str, &str); 9] = [
    (Site::Front, "In front", "In front"),
    (Site::Back, "Behind", "Behind"),
    (Site::OverShoulders, "Over the shoulders", "Shoulders"),
    (Site::RoundBody, "Round the body", "All round"),
    (Site::Head, "Over the head", "Head"),
    (Site::LeftArm, "Round the left arm", "Left arm"),
    (Site::RightArm, "Round the right arm", "Right arm"),
    (Site::LeftLeg, "Round the left leg", "Left leg"),
    (Site::RightLeg, "Round the right leg", "Right leg"),
];
const LEVELS: [(Level, &str); 3] =
    [(Level::Shoulder, "The shoulder"), (Level::Waist, "The waist"), (Level::Hip, "The hips")];
const FOLLOWS: &str = "Follows its seams";
const THREAD: [u8; 3] = [170, 48, 36];
const THREAD_RADIUS_M: f64 = 0.002;

pub(super) struct Waiting {
    pub models: Vec<Arc<Model>>,
    pub chart: Option<Chart>,
    /// What must be done before the garment can be draped, as far as that shows without trying.
    pub unfinished: Option<String>,
    sites: Vec<(Site, Point3<f64>)>,
}

impl Footprint for Waiting {
    fn bytes(&self) -> usize {
        self.models.iter().map(|model| model.bytes()).chain(self.chart.as_ref().map(Chart::bytes)).sum()
    }
}

pub(super) fn fetch(session: &mut Session, chosen: &Chosen) -> Fetched<Waiting> {
    let outfit = chosen.outfit.clone();
    session.fetch(chosen.rival, chosen.outfit, move |work| {
        let drape::Arranged { figure, chart, pieces, threads } = drape::arranged(work, &outfit)?;
        let thread = |ends: [_; 2]| Cord { points: ends.into(), radius_m: THREAD_RADIUS_M, colour: THREAD };
        let threads = tailoring::cords(&threads.into_iter().map(thread).collect::<Vec<_>>());
        let mut models = vec![Model::plain(&figure.mesh, support::COLOUR)];
        let tints = pieces.into_iter().map(theme::piece_tint).collect();
        models.extend(chart.as_ref().map(|chart| Model::painted(&chart.cloth, tints)));
        models.extend((!threads.triangles.is_empty()).then(|| Model::of(&threads.into())));
        let unfinished = if outfit.garments.is_empty() { None } else { drape::unfinished(work, &outfit)? };
        Ok(Waiting {
            models: models.into_iter().map(Arc::new).collect(),
            chart,
            unfinished,
            sites: drape::sites(&figure),
        })
    })
}

/// A button at each place on the figure, for the selected piece.
pub(super) fn offer(
    ui: &mut Ui,
    session: &mut Session,
    chosen: &Chosen,
    shown: &Shown,
    all: &Waiting,
    part: Option<&Part>,
) {
    let Some(&Part::Piece(id)) = part else { return };
    let Some(piece) = chosen.pattern().and_then(|pattern| pattern.piece(id)) else { return };
    for ((site, point), (.., label)) in
        all.sites.iter().filter_map(|one| Some((one, SITES.iter().find(|named| named.0 == one.0)?)))
    {
        let rect = Rect::from_center_size(shown.place_of(point), vec2(76.0, 22.0));
        let is_there = matches!(piece.place, Place::Body(place) if place.site == *site);
        let button = Button::selectable(is_there, RichText::new(*label).size(12.0)).frame_when_inactive(true);
        let mut over = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(label));
        over.set_clip_rect(shown.response.rect);
        if over.put(rect, button).on_hover_text(format!("Put {} here", piece.name)).clicked() {
            set(session, chosen, piece, Place::Body(BodyPlace::at(*site)));
        }
    }
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen, piece: &Piece) {
    let mut changed = piece.place;
    let (site, shown) = match &piece.place {
        Place::Body(place) => (Some(place.site), SITES.iter().find(|one| one.0 == place.site).map_or("", |one| one.1)),
        Place::Rigid(_) => (None, "Where its file puts it"),
        Place::None => (None, FOLLOWS),
    };
    let sites = SITES.map(|(site, name, _)| (Some(site), name)).into_iter().chain([(None, FOLLOWS)]);
    if let Some(site) = widgets::pick(ui, "Place", &site, shown, sites) {
        changed = site.map_or(Place::None, |site| Place::Body(BodyPlace::at(site)));
    }
    if let Place::Body(place) = &mut changed {
        ui.collapsing("Adjust its place", |ui| adjust(ui, place));
    }
    if changed != piece.place {
        set(session, chosen, piece, changed);
    }
}

fn adjust(ui: &mut Ui, place: &mut BodyPlace) {
    if !matches!(place.site, Site::Head | Site::LeftArm | Site::RightArm) {
        let shown = LEVELS.iter().find(|one| one.0 == place.level).map_or("", |one| one.1);
        place.level = widgets::pick(ui, "Hangs from", &place.level, shown, LEVELS).unwrap_or(place.level);
    }
    place.drop_m = centimetres(ui, "Further down by", place.drop_m, -200.0).unwrap_or(place.drop_m);
    for (name, angle) in [("Round the body by", &mut place.round), ("Turned by", &mut place.tilt)] {
        *angle = widgets::number(ui, name, angle.to_degrees(), -360.0..=360.0, "°").map_or(*angle, f64::to_radians);
    }
    ui.checkbox(&mut place.turned_over, "Turned over").on_hover_text("The side that is drawn faces the body");
}

fn set(session: &mut Session, chosen: &Chosen, piece: &Piece, place: Place) {
    chosen.alter(session, format!("Place {}", piece.name), |pattern| {
        pattern.piece_mut(piece.id).map(|piece| piece.place = place)
    });
}
