//! Starting a drape, watching it fall, and showing it once it hangs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use selvedge_geometry::Mesh;
use selvedge_project::Id;
use selvedge_project::records::{Drape, Reconstruction, Support};
use selvedge_workflow::drape::{self, Beginning, Map};
use selvedge_workflow::{Work, outfit, support, wording};

use super::Chosen;
use crate::egui::{self, Align2, Ui, vec2};
use crate::session::{Done, Fetched, Lane, Session};
use crate::tabs::scans::paint_waiting;
use crate::view::{Model, Prop, Ruler, StageView};
use crate::{theme, widgets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    Cloth,
    Pieces,
    Map(Map),
}

/// The latest picture of the drape that is being worked out.
#[derive(Clone, Default)]
pub struct LiveDrape(Arc<Mutex<Option<Live>>>);

#[derive(Clone)]
struct Live {
    rival: Id<Reconstruction>,
    /// The cloth, then its support.
    models: [Arc<Model>; 2],
}

impl LiveDrape {
    fn latest(&self) -> MutexGuard<'_, Option<Live>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// After a change: it takes the place of any drape under way, which the change has made stale.
pub fn drape_if_wanted(session: &mut Session, rival: Id<Reconstruction>) {
    if !session.preferences.drapes_by_hand {
        session.jobs.cancel(Lane::Drape);
        drape_later(session, rival);
    }
}

/// Once the drapes before it are done.
pub fn drape_later(session: &mut Session, rival: Id<Reconstruction>) {
    start(session, rival, Beginning::LastDrape);
}

fn start(session: &mut Session, rival: Id<Reconstruction>, beginning: Beginning) {
    let snapshot = session.snapshot();
    let Some(name) = snapshot.get(rival).map(|rival| &rival.name) else { return };
    if outfit::of(&snapshot, rival).is_ok_and(|(_, outfit)| outfit.garments.is_empty()) {
        return;
    }
    let live = session.live_drape.clone();
    let task = move |work: &Work| {
        *live.latest() = None;
        let mut last_support: Option<(Mesh, Arc<Model>)> = None;
        let mut watch = |cloth: &Mesh, support: &Mesh| {
            last_support.take_if(|(last, _)| last.positions != support.positions);
            let (_, model) =
                last_support.get_or_insert_with(|| (support.clone(), Model::plain(support, support::COLOUR).into()));
            *live.latest() = Some(Live { rival, models: [Model::of(&cloth.clone().into()).into(), model.clone()] });
        };
        Ok(Done::from(drape::drape(work, rival, beginning, Some(&mut watch))?.edit))
    };
    session.jobs.push(Lane::Drape, format!("Draping {name}"), Box::new(task));
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    let snapshot = session.snapshot();
    let is_busy = session.jobs.is_busy(Lane::Drape);
    if widgets::main_button(ui, !is_busy && !chosen.outfit.garments.is_empty(), "Sew and drape").clicked() {
        drape_later(session, chosen.rival);
    }
    let Some((_, stored)) = drape::of(&snapshot, chosen.rival) else { return };
    match (drape::is_current(&snapshot, stored), stored.at_rest) {
        (false, _) => widgets::verdict(ui, theme::CAUTION, "Out of date: the garment or its support has changed."),
        (true, false) => {
            widgets::verdict(ui, theme::CAUTION, "Still moving when the solver stopped. Drape again to run on.")
        }
        (true, true) => widgets::verdict(ui, theme::GOOD, "At rest, and crossing nothing"),
    }
    widgets::fact(ui, "Weight", format!("{} g", wording::figure(1000.0 * stored.mass_kg)));
}

pub(super) fn advanced(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    if let Some(edge_mm) = widgets::number(ui, "Mesh edge", chosen.outfit.edge_mm, 4.0..=60.0, "mm") {
        chosen.change(session, "Change the fineness of the drape", |outfit| outfit.edge_mm = edge_mm);
    }
    widgets::remark(ui, "Shorter edges show finer folds. Halving them takes about six times as long.");
    if ui.checkbox(&mut session.preferences.drapes_by_hand, "Drape only when I ask").changed() {
        session.preferences.save();
    }
    let button = widgets::wide_button(ui, !session.jobs.is_busy(Lane::Drape), "Drape afresh");
    if button.on_hover_text("From the flat pieces, and not from the last drape").clicked() {
        start(session, chosen.rival, Beginning::Afresh);
    }
}

pub(super) fn view(ui: &mut Ui, session: &mut Session, chosen: &Chosen, view: &mut StageView, colouring: Colouring) {
    let snapshot = session.snapshot();
    let stored = drape::of(&snapshot, chosen.rival).map(|(_, stored)| stored);
    let fetched = match stored {
        Some(stored) => hanging(session, stored, colouring),
        None => vec![bare_support(session, chosen)],
    };
    // The last live picture stays until the stored drape is ready to take its place.
    let is_draping = session.jobs.is_busy(Lane::Drape);
    session.live_drape.latest().take_if(|_| !is_draping && fetched.iter().all(|model| model.is_current));
    let live = session.live_drape.latest().clone().filter(|live| live.rival == chosen.rival);
    let models = live
        .as_ref()
        .map_or_else(|| fetched.iter().filter_map(|model| model.value.clone()).collect(), |live| live.models.to_vec());

    let is_lying = chosen.outfit.support == Support::Table;
    view.first_look = Some(if is_lying { [0.0, 1.1] } else { [0.25, 0.08] });
    let shown = view.show(
        ui,
        &mut session.stage,
        egui::Id::new(is_lying),
        models.into_iter().map(Prop::new).collect(),
        Ruler::METRES,
    );
    let state = match stored {
        _ if live.is_some() => "Falling into place…",
        Some(stored) if drape::is_current(&snapshot, stored) => "",
        Some(_) => "Out of date",
        None => "Not draped yet",
    };
    if !state.is_empty() {
        theme::paint_tag(
            &shown.painter,
            shown.response.rect.right_top() + vec2(-14.0, 12.0),
            Align2::RIGHT_TOP,
            state,
            theme::CAUTION,
        );
    }
    fetched.iter().filter(|_| live.is_none()).for_each(|model| paint_waiting(&shown.painter, model));
}

fn hanging(session: &mut Session, stored: &Drape, colouring: Colouring) -> Vec<Fetched<Model>> {
    let (for_cloth, for_support) = (stored.clone(), stored.clone());
    let cloth = session.fetch((stored.reconstruction, "cloth"), (stored, colouring), move |work| {
        let mesh = drape::cloth(work, &for_cloth)?;
        let tints = for_cloth
            .pieces
            .iter()
            .enumerate()
            .flat_map(|(index, piece)| vec![theme::piece_tint(index); piece.vertices]);
        Ok(match colouring {
            Colouring::Cloth => Model::of(&mesh.into()),
            Colouring::Pieces => Model::painted(&mesh, tints.collect()),
            Colouring::Map(map) => Model::mapped(&mesh, &drape::map(work, &for_cloth, map)?),
        })
    });
    let support = session.fetch((stored.reconstruction, "support"), &stored.support_positions, move |work| {
        Ok(Model::of(&drape::support(work, &for_support)?))
    });
    vec![cloth, support]
}

fn bare_support(session: &mut Session, chosen: &Chosen) -> Fetched<Model> {
    let outfit = chosen.outfit.clone();
    session.fetch((chosen.rival, "support"), chosen.outfit, move |work| {
        Ok(Model::plain(&drape::bare_support(work, &outfit)?.mesh, support::COLOUR))
    })
}
