//! Scans that overlap, laid out together and registered.

mod pairs;
mod panel;

use nalgebra::{Matrix4, Vector3};
use selvedge_project::records::{Capture, Fragment};
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::{captures, placement, register, scale, scan};

use super::TINTS;
use crate::egui::{self, RichText, Ui};
use crate::session::{Fetched, Session};
use crate::tabs::scans;
use crate::view::{Model, Prop, Ruler, StageView};
use crate::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Colouring {
    #[default]
    Tints,
    Own,
    Deviation,
}

#[derive(Default)]
pub struct Overlap {
    view: StageView,
    colouring: Colouring,
    /// Scans of selected fragments that have been put back in the tray.
    set_aside: Vec<Id<Capture>>,
    is_swapped: bool,
    pairs: Option<pairs::Pairs>,
}

/// A scan on the table. The first holds still, and gives the table its frame.
struct Laid<'a> {
    id: Id<Capture>,
    capture: &'a Capture,
    table_from_scan: Matrix4<f64>,
}

impl Overlap {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        widgets::left_panel(ui, "table", |ui| self.tray(ui, session));
        let mut laid = self.lay_out(session, &snapshot);
        self.pairs.take_if(|pairs| !pairs.are_of(&laid));
        widgets::right_panel(ui, "table", |ui| self.panel(ui, session, &laid));
        widgets::middle(ui, |ui| {
            let Some(first) = laid.first() else {
                let advice = "Tick two or more scans in the tray. Passes of a scanner over one fragment are brought together here.";
                widgets::empty(ui, "The table is empty", advice, None);
                return;
            };
            let ruler = Ruler(scale::metres_per_unit(first.capture));
            widgets::toolbar(ui, "table", |ui| {
                let colourings = [
                    (Colouring::Tints, "A tint each"),
                    (Colouring::Own, "Own colours"),
                    (Colouring::Deviation, "Deviation"),
                ];
                widgets::switch(ui, &mut self.colouring, colourings);
            });
            if self.pairs.is_some() {
                set_side_by_side(&mut laid);
            }
            let models: Vec<_> =
                laid.iter().enumerate().map(|(index, scan)| self.model(session, scan, index)).collect();
            let prop = |(model, scan): (&Fetched<Model>, &Laid)| {
                Some(Prop { model: model.value.clone()?, world_from_model: scan.table_from_scan })
            };
            let props = models.iter().zip(&laid).filter_map(prop).collect();
            let shown =
                self.view.show(ui, &mut session.stage, egui::Id::new((laid[0].id, self.pairs.is_some())), props, ruler);
            models.iter().for_each(|model| scans::paint_waiting(&shown.painter, model));
            if let (Some(pairs), [fixed, moving]) = (&mut self.pairs, &laid[..]) {
                pairs.pick(&shown, session, [fixed, moving]);
            }
        });
    }

    fn tray(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        super::choose_work(ui, session);
        widgets::section(ui, "Tray");
        let all: Vec<_> = snapshot.all::<Capture>().filter(|(_, capture)| captures::is_scan(capture)).collect();
        if all.is_empty() {
            widgets::remark(ui, "There are no scans in this find yet.");
        }
        if widgets::wide_button(ui, true, "Add files…").clicked() {
            session.ask_for_files();
        }
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 22.0, all.len(), |ui, rows| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            for &(id, capture) in &all[rows] {
                let is_selected = session.selection.fragments.contains(&capture.fragment);
                let mut is_laid = is_selected && !self.set_aside.contains(&id);
                if ui.checkbox(&mut is_laid, &capture.name).changed() {
                    self.lay_or_put_back(session, &snapshot, (id, capture.fragment), is_laid);
                }
            }
        });
    }

    fn lay_or_put_back(
        &mut self,
        session: &mut Session,
        snapshot: &Snapshot,
        (id, fragment): (Id<Capture>, Id<Fragment>),
        lays: bool,
    ) {
        let siblings = scans_of(snapshot, fragment);
        self.set_aside.retain(|&other| {
            other != id && (session.selection.fragments.contains(&fragment) || !siblings.contains(&other))
        });
        self.set_aside.extend((!lays).then_some(id));
        let is_any_laid = siblings.iter().any(|sibling| !self.set_aside.contains(sibling));
        if is_any_laid != session.selection.fragments.contains(&fragment) {
            session.selection.toggle(fragment);
        }
        self.set_aside.retain(|other| is_any_laid || !siblings.contains(other));
    }

    /// Registered scans lie as they were registered, and others where their files put them.
    fn lay_out<'a>(&self, session: &Session, snapshot: &'a Snapshot) -> Vec<Laid<'a>> {
        let selected = session.selection.fragments.iter().flat_map(|&fragment| scans_of(snapshot, fragment));
        let mut ids: Vec<_> = selected.filter(|id| !self.set_aside.contains(id)).collect();
        if self.is_swapped {
            ids.reverse();
        }
        let places = placement::all(snapshot, |_| true);
        let Some(first) = ids.first().and_then(|&id| snapshot.get(id).zip(places.get(&id))) else { return Vec::new() };
        let lay = |id: Id<Capture>| {
            let place = places.get(&id)?;
            let table_from_frame = match place.frame == first.1.frame {
                true => first.1.frame_from_own.try_inverse()?,
                false => Matrix4::new_scaling(register::zoom_between(snapshot.get(place.frame)?, first.0)),
            };
            Some(Laid { id, capture: snapshot.get(id)?, table_from_scan: table_from_frame * place.frame_from_own })
        };
        ids.iter().copied().filter_map(lay).collect()
    }

    fn model(&self, session: &mut Session, laid: &Laid, index: usize) -> Fetched<Model> {
        let snapshot = session.snapshot();
        let source = &laid.capture.source;
        match (self.colouring, placement::registration_of(&snapshot, laid.id)) {
            (Colouring::Deviation, Some((_, registration))) => {
                let (owned, source) = (registration.clone(), source.clone());
                session.fetch(
                    registration.moving,
                    (registration, laid.capture, snapshot.get(registration.fixed)),
                    move |work| {
                        Ok(Model::mapped(&scan::kept(work, &source)?.mesh, &register::deviation(work, &owned)?))
                    },
                )
            }
            (Colouring::Deviation, None) => scans::model(session, laid.id, source, Some(TINTS[0])),
            (Colouring::Tints, _) => scans::model(session, laid.id, source, Some(TINTS[index % TINTS.len()])),
            (Colouring::Own, _) => scans::model(session, laid.id, source, None),
        }
    }
}

fn scans_of(snapshot: &Snapshot, fragment: Id<Fragment>) -> Vec<Id<Capture>> {
    captures::of(snapshot, fragment)
        .into_iter()
        .filter(|(_, capture)| captures::is_scan(capture))
        .map(|(id, _)| id)
        .collect()
}

/// So that points can be picked on either.
fn set_side_by_side(laid: &mut [Laid]) {
    let bounds =
        |laid: &Laid| scan::bounds_of(&laid.capture.source).map(|bounds| bounds.transformed(&laid.table_from_scan));
    if let [fixed, moving] = laid
        && let Some((held, moved)) = bounds(fixed).zip(bounds(moving))
    {
        let across = crate::view::Orbit::facing(&held).world_from_view() * Vector3::x();
        let beside = held.centre() + across * 0.55 * (held.size() + moved.size()).dot(&across.abs());
        moving.table_from_scan.append_translation_mut(&(beside - moved.centre()));
    }
}

fn name_with_tint(laid: &Laid, index: usize) -> RichText {
    let [red, green, blue] = TINTS[index % TINTS.len()];
    RichText::new(&laid.capture.name).color(egui::Color32::from_rgb(red, green, blue))
}
