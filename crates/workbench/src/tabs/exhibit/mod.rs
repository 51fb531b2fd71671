//! The Exhibit tab: what to include, the very file that would be exported, and the export.

mod output;

use std::collections::BTreeSet;
use std::sync::Arc;

use selvedge_formats::scan::show::Show;
use selvedge_project::records::{Capture, Flattening, Fragment, Reconstruction};
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::exhibit::{self, Contents, Disclosure, Staging, Variant};
use selvedge_workflow::export::{self, ExportOptions};
use selvedge_workflow::{Footprint, Work, WorkError, drape, evaluate, wording};

use self::output::Output;
use crate::egui::{self, Ui};
use crate::session::{Done, Fetched, FileKind, Session};
use crate::tabs::scans::paint_waiting;
use crate::view::{Playback, Ruler, Showpiece, StageView, hotspots, legend_of};
use crate::{theme, widgets};

#[derive(Default)]
pub struct ExhibitTab {
    view: StageView,
    playback: Playback,
    /// The one whose label is on show.
    hotspot: Option<usize>,
    /// Kept as exceptions, so that what is added to the find later is included.
    left_out: BTreeSet<Id<Fragment>>,
    hides_garment: bool,
    hides_support: bool,
    is_flattened: bool,
    keeps_coordinates: bool,
    is_apart: bool,
    output: Output,
    survey: Survey,
}

/// What is too slow to work out at every frame.
#[derive(Default)]
struct Survey {
    revision: Option<i64>,
    /// The captures that stand for each fragment.
    shown: Vec<(Id<Fragment>, Vec<Id<Capture>>)>,
    leader: Option<Id<Reconstruction>>,
}

impl Survey {
    fn of(snapshot: &Snapshot) -> Self {
        let shown = snapshot.all::<Fragment>().map(|(id, _)| (id, exhibit::shown_captures(snapshot, id))).collect();
        Self { revision: Some(snapshot.revision()), shown, leader: evaluate::leader(snapshot) }
    }
}

/// The file as it would be written, read back.
struct Preview {
    piece: Arc<Showpiece>,
    file_bytes: usize,
    /// `None` where a scale is unknown.
    size: Option<String>,
    warnings: Vec<String>,
}

impl Footprint for Preview {
    fn bytes(&self) -> usize {
        self.piece.bytes()
    }
}

impl Preview {
    fn of(
        work: &Work,
        contents: &Contents,
        staging: &Staging,
        disclosure: Disclosure,
    ) -> selvedge_workflow::Result<Self> {
        let failed = |cause| WorkError::about("The export", cause);
        let glb = exhibit::show(work, contents, staging, disclosure)?.to_glb().map_err(failed)?;
        let (file_bytes, show) = (glb.len(), Show::from_glb(glb).map_err(failed)?);
        let is_scaled = !show.parts.iter().any(|part| part.name.contains(exhibit::SCALE_UNKNOWN));
        let size = show.bounds().filter(|_| is_scaled).map(|bounds| wording::size_cm(bounds.size().iter().copied()));
        Ok(Self { piece: Arc::new(Showpiece::of(show)), file_bytes, size, warnings: work.take_warnings() })
    }
}

fn tick_unless(ui: &mut Ui, is_hidden: &mut bool, label: &str) {
    *is_hidden ^= ui.checkbox(&mut !*is_hidden, label).changed();
}

impl ExhibitTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        if self.survey.revision != Some(snapshot.revision()) {
            self.survey = Survey::of(&snapshot);
        }
        if self.survey.shown.is_empty() && session.selection.reconstruction.is_none() {
            let advice = "An exhibit shows fragments, a draped garment, or both. Add fragments in the Find tab, or begin a \
                          reconstruction in the Garment tab.";
            return widgets::middle(ui, |ui| _ = widgets::empty(ui, "Nothing to show yet", advice, None));
        }
        widgets::left_panel(ui, "exhibit", |ui| self.choices(ui, session, &snapshot));
        let contents = self.contents(session, &snapshot);
        if contents.captures.is_empty() && contents.reconstruction.is_none() {
            let advice =
                "Tick fragments or a garment on the left. A reconstruction can be shown once it has been draped.";
            return widgets::middle(ui, |ui| _ = widgets::empty(ui, "Nothing to show yet", advice, None));
        }
        let (owned, staging, disclosure) = (contents.clone(), self.output.staging(&contents), self.output.disclosure);
        let fetched = session.fetch("exhibit", (snapshot.revision(), &contents, staging, disclosure), move |work| {
            Preview::of(work, &owned, &staging, disclosure)
        });
        let show = fetched.value.as_ref().map(|preview| &preview.piece.show);
        let in_view = show.and_then(|show| show.variants.get(self.playback.variant(show)));
        let variant =
            Variant::ALL.into_iter().find(|variant| in_view.is_some_and(|shown| shown.name == variant.name()));
        widgets::right_panel(ui, "exhibit", |ui| {
            self.output.show(ui, session, &contents, fetched.value.as_deref().filter(|_| fetched.is_current), variant)
        });
        widgets::middle(ui, |ui| self.preview(ui, session, &fetched, contents.set_out));
    }

    fn preview(&mut self, ui: &mut Ui, session: &mut Session, fetched: &Fetched<Preview>, is_set_out: bool) {
        let piece = fetched.value.as_ref().map(|preview| &*preview.piece);
        if let Some(show) =
            piece.map(|piece| &piece.show).filter(|show| show.variants.len() > 1 || !show.animations.is_empty())
        {
            widgets::toolbar(ui, "exhibit", |ui| {
                let names = show.variants.iter().map(|variant| &variant.name).enumerate();
                self.playback.variant =
                    widgets::choice(ui, &self.playback.variant(show), names).or(self.playback.variant);
                ui.add_space(10.0);
                for (index, animation) in show.animations.iter().enumerate() {
                    let is_playing = self.playback.animation() == Some(index);
                    if ui.add(egui::Button::new(format!("▶ {}", animation.name)).selected(is_playing)).clicked() {
                        self.playback.play(ui.ctx(), (!is_playing).then_some(index));
                    }
                }
            });
        }
        let props = piece.map(|piece| self.playback.props(ui.ctx(), piece)).unwrap_or_default();
        let ruler = Ruler(fetched.value.as_ref().and_then(|preview| preview.size.as_ref()).map(|_| 1.0));
        let pitch = piece.map_or(0.0, |piece| piece.pitch_rad);
        self.view.first_look = is_set_out.then_some([0.0, pitch]);
        let shown = self.view.show(ui, &mut session.stage, egui::Id::new((is_set_out, pitch.to_bits())), props, ruler);
        paint_waiting(&shown.painter, fetched);
        let Some(show) = piece.map(|piece| &piece.show).filter(|_| self.playback.animation().is_none()) else { return };
        if let Some(touched) = hotspots(ui, shown.response.rect, &shown.orbit, &show.hotspots, self.hotspot) {
            self.hotspot = Some(touched).filter(|_| self.hotspot != Some(touched));
        }
        let (variant, hotspot) =
            (show.variants.get(self.playback.variant(show)), self.hotspot.and_then(|at| show.hotspots.get(at)));
        let card = egui::Frame::new().fill(theme::BAR).corner_radius(4).inner_margin(8);
        let corner =
            egui::Rect::from_min_size(shown.response.rect.min + egui::vec2(10.0, 10.0), egui::vec2(220.0, 500.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(corner));
        variant.into_iter().for_each(|variant| _ = card.show(ui, |ui| legend_of(ui, variant, 13.0)));
        if let Some(label) = hotspot.map(|hotspot| &hotspot.label) {
            card.show(ui, |ui| {
                let facts = label.facts().map(|(heading, fact)| format!("{heading}: {fact}"));
                let lines = [label.title.clone(), label.caption.clone()].into_iter().chain(facts);
                lines.filter(|line| !line.is_empty()).for_each(|line| widgets::verdict(ui, theme::TEXT, line));
            });
        }
    }

    fn contents(&self, session: &Session, snapshot: &Snapshot) -> Contents {
        let ticked = self.survey.shown.iter().filter(|(id, _)| !self.left_out.contains(id));
        Contents {
            captures: ticked.flat_map(|(_, captures)| captures).copied().collect(),
            flattened: self.is_flattened,
            reconstruction: session
                .selection
                .reconstruction
                .filter(|&rival| !self.hides_garment && drape::of(snapshot, rival).is_some()),
            with_support: !self.hides_support,
            left_off: self.left_out.iter().copied().collect(),
            set_out: !self.keeps_coordinates,
            assembled: !self.keeps_coordinates && !self.is_apart,
            ..Contents::default()
        }
    }

    fn choices(&mut self, ui: &mut Ui, session: &mut Session, snapshot: &Snapshot) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if session.selection.reconstruction.is_some() {
            widgets::section(ui, "Reconstruction");
            for (id, rival) in snapshot.all::<Reconstruction>() {
                let state = match drape::of(snapshot, id) {
                    None => "not draped",
                    Some(_) if self.survey.leader == Some(id) => "leads",
                    Some(_) => "",
                };
                if widgets::list_item(ui, session.selection.reconstruction == Some(id), &rival.name, state).clicked() {
                    session.selection.reconstruction = Some(id);
                }
            }
            tick_unless(ui, &mut self.hides_garment, "The garment");
            ui.add_enabled_ui(!self.hides_garment, |ui| {
                tick_unless(ui, &mut self.hides_support, "Its mannequin or stand")
            });
        }
        let fragments: Vec<_> = snapshot.all::<Fragment>().collect();
        if fragments.is_empty() {
            return;
        }
        widgets::section(ui, "Fragments");
        tick_unless(ui, &mut self.keeps_coordinates, "Set out side by side");
        ui.add_enabled_ui(!self.keeps_coordinates, |ui| tick_unless(ui, &mut self.is_apart, "Assembled, where joined"));
        ui.add_enabled(
            snapshot.all::<Flattening>().next().is_some(),
            egui::Checkbox::new(&mut self.is_flattened, "Flat, where flattened"),
        );
        ui.columns(2, |columns| {
            if widgets::wide_button(&mut columns[0], true, "All").clicked() {
                self.left_out.clear();
            }
            if widgets::wide_button(&mut columns[1], true, "None").clicked() {
                self.left_out = fragments.iter().map(|(id, _)| *id).collect();
            }
        });
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 22.0, fragments.len(), |ui, rows| {
            for &(id, fragment) in &fragments[rows] {
                if ui.checkbox(&mut !self.left_out.contains(&id), &fragment.name).changed()
                    && !self.left_out.remove(&id)
                {
                    self.left_out.insert(id);
                }
            }
        });
    }
}

pub fn ask_to_export(session: &mut Session, kinds: &[FileKind], suggested: &str, contents: Contents) {
    ask_to_export_with(session, kinds, suggested, contents, ExportOptions::default());
}

pub fn ask_to_export_with(
    session: &mut Session,
    kinds: &[FileKind],
    suggested: &str,
    contents: Contents,
    options: ExportOptions,
) {
    session.ask_to_save("Export", kinds, suggested, move |session, path| {
        let options = ExportOptions { journal: session.project().journal().to_vec(), ..options };
        session.start("Exporting", move |work| {
            export::export(work, &path, &contents, &options)?;
            Ok(Done::default().saying(format!("Exported {}", path.display())))
        });
    });
}
