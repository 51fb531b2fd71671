//! Starting a drape, and watching it fall.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use selvedge_geometry::Mesh;
use selvedge_pattern::Spot;
use selvedge_project::records::{Outfit, Reconstruction};
use selvedge_project::{Edit, Id};
use selvedge_workflow::drape::{self, Beginning, Hand, Watcher};
use selvedge_workflow::tailoring::Worn;
use selvedge_workflow::{Result, Work, WorkError, outfit, support, wording};

use super::Chosen;
use crate::egui::Ui;
use crate::session::{Done, FOLLOWS_A_CHANGE, Lane, Running, Session};
use crate::view::Model;
use crate::{theme, widgets};

/// What is known of the drape that is being worked out, or that was last tried.
#[derive(Clone, Default)]
pub struct LiveDrape(Arc<Mutex<Live>>);

#[derive(Default)]
pub(super) struct Live {
    /// What it is a drape of.
    pub outfit: Option<Outfit>,
    /// The latest picture: the cloth, then its support.
    pub picture: Option<(Id<Reconstruction>, [Arc<Model>; 2])>,
    /// An outfit that could not be draped, and why. A garment that is half made is no error.
    pub trouble: Option<(Outfit, String)>,
}

impl LiveDrape {
    pub(super) fn latest(&self) -> MutexGuard<'_, Live> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// After a change: it takes the place of any drape under way, which the change has made stale.
pub fn drape_if_wanted(session: &mut Session, rival: Id<Reconstruction>) {
    if session.preferences.drapes_by_hand {
        return;
    }
    session.jobs.cancel(Lane::Drape);
    let live = session.live_drape.clone();
    start(session, rival, move |work, watcher| {
        let outfit = outfit::of(&work.snapshot, rival)?.1;
        let trouble = match drape::unfinished(work, outfit)? {
            Some(advice) => advice,
            None => match drape::drape(work, rival, Beginning::LastDrape, watcher) {
                Err(WorkError::Failed { cause, .. }) => cause,
                draped => {
                    let mut edit = draped?.edit;
                    edit.set_setting(FOLLOWS_A_CHANGE, true);
                    return Ok(Some(edit));
                }
            },
        };
        work.progress.check()?;
        live.latest().trouble = Some((outfit.clone(), trouble));
        Ok(None)
    });
}

/// Typing changes the garment without a word to the drape, which would then be refused when it was done.
pub(super) fn keep_up(session: &mut Session, chosen: &Chosen) {
    let is_stale = |outfit: &mut Outfit| outfit.reconstruction == chosen.rival && outfit != chosen.outfit;
    let stale = session.live_drape.latest().outfit.take_if(is_stale);
    let is_wanted = |job: &Running| job.lane == Lane::Drape && job.work.progress.check().is_ok();
    if stale.is_some() && session.jobs.running.iter().any(is_wanted) {
        session.jobs.cancel(Lane::Drape);
        drape_if_wanted(session, chosen.rival);
    }
}

pub(super) fn tug(session: &mut Session, worn: Worn, spot: Spot, hand: Hand) {
    start(session, worn.0, move |work, watcher| drape::tug(work, worn, spot, &hand, watcher).map(Some));
}

/// Once the drapes before it are done. If it fails, that is an error.
pub fn drape_later(session: &mut Session, rival: Id<Reconstruction>) {
    drape_from(session, rival, Beginning::LastDrape);
}

fn drape_from(session: &mut Session, rival: Id<Reconstruction>, beginning: Beginning) {
    start(session, rival, move |work, watcher| Ok(Some(drape::drape(work, rival, beginning, watcher)?.edit)));
}

fn start(
    session: &mut Session,
    rival: Id<Reconstruction>,
    hang: impl FnOnce(&Work, Option<Watcher>) -> Result<Option<Edit>> + Send + 'static,
) {
    let (snapshot, live) = (session.snapshot(), session.live_drape.clone());
    let (Some(record), Ok((_, outfit))) = (snapshot.get(rival), outfit::of(&snapshot, rival)) else { return };
    if outfit.garments.is_empty() {
        return;
    }
    live.latest().outfit = Some(outfit.clone());
    let task = move |work: &Work| {
        let mut last_support: Option<(Mesh, Arc<Model>)> = None;
        let mut watch = |cloth: &Mesh, support: &Mesh| {
            last_support.take_if(|(last, _)| last.positions != support.positions);
            let (_, model) =
                last_support.get_or_insert_with(|| (support.clone(), Model::plain(support, support::COLOUR).into()));
            live.latest().picture = Some((rival, [Model::of(&cloth.clone().into()).into(), model.clone()]));
        };
        Ok(hang(work, Some(&mut watch))?.map_or_else(Done::default, Done::from))
    };
    session.jobs.push(Lane::Drape, format!("Draping {}", record.name), Box::new(task));
}

/// Why the outfit, as it is now, could not be draped.
pub(super) fn trouble(session: &Session, chosen: &Chosen) -> Option<String> {
    let live = session.live_drape.latest();
    live.trouble.as_ref().filter(|(outfit, _)| outfit == chosen.outfit).map(|(_, why)| format!("Not draped: {why}."))
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    let snapshot = session.snapshot();
    let is_busy = session.jobs.is_busy(Lane::Drape);
    if widgets::main_button(ui, !is_busy && !chosen.sheet.pieces.is_empty(), "Sew and drape").clicked() {
        drape_later(session, chosen.rival);
    }
    // Always two lines, so that what is below does not move from under the pointer when a drape is done.
    let stored = drape::of(&snapshot, chosen.rival).map(|(_, stored)| stored);
    match stored.map(|stored| (drape::is_current(&snapshot, stored), stored.at_rest)) {
        None => widgets::verdict(ui, theme::FAINT, "There is no drape yet."),
        Some((false, _)) => widgets::verdict(ui, theme::CAUTION, "Out of date: the garment has changed."),
        Some((true, false)) => widgets::verdict(ui, theme::CAUTION, "Still moving. Drape again to run on."),
        Some((true, true)) => widgets::verdict(ui, theme::GOOD, "At rest, and crossing nothing"),
    }
    widgets::fact(
        ui,
        "Weight",
        stored.map_or("–".into(), |stored| format!("{} g", wording::figure(1000.0 * stored.mass_kg))),
    );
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
        drape_from(session, chosen.rival, Beginning::Afresh);
    }
}
