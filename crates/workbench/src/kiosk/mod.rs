//! An exhibit for visitors, over the whole window: it turns by itself, and goes back to its beginning when left alone.

mod camera;
mod panel;

use std::sync::Arc;

use self::camera::{Aim, Camera};
use crate::egui::{self, Align2, Color32, Frame, Key, Margin, Modifiers, Panel, Sense, Ui};
use crate::view::{Playback, Showpiece, Stage, hotspots};
use crate::{theme, widgets};

const BACKDROP: Color32 = Color32::from_gray(66);
const PANEL: Color32 = Color32::from_gray(34);
/// The turntable waits this long after the model was last handled.
const PAUSE_S: f64 = 5.0;
/// The layout is made for a window so many points high or wide, and is scaled to any other.
const DESIGNED_FOR: f32 = 820.0;
const PANEL_POINTS: f32 = 390.0;

pub struct Kiosk {
    piece: Arc<Showpiece>,
    playback: Playback,
    camera: Camera,
    hotspot: Option<usize>,
    idle_s: f64,
    /// On egui's clock. `None` while everything is as it began.
    last_touch: Option<f64>,
    /// It was opened from the workbench, and Escape goes back there.
    pub is_trial: bool,
    pub is_windowed: bool,
}

impl Kiosk {
    pub fn new(piece: Arc<Showpiece>, idle_s: u32) -> Self {
        let (playback, camera, hotspot, last_touch, is_trial, is_windowed) = Default::default();
        Self { piece, playback, camera, hotspot, idle_s: idle_s.into(), last_touch, is_trial, is_windowed }
    }

    /// Says whether it is to go on.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) -> bool {
        let (now, is_touched) =
            ui.input(|input| (input.time, input.events.iter().any(is_touch) || input.pointer.any_down()));
        let is_escaping = widgets::is_pressed(ui, Modifiers::NONE, Key::Escape);
        if is_touched {
            self.last_touch = Some(now);
        }
        if is_escaping || self.last_touch.is_some_and(|then| now - then > self.idle_s) {
            self.reset();
        }
        let room = ui.max_rect().size();
        let frame = Frame::new().fill(PANEL).inner_margin(Margin::same(26));
        let panel = if room.x >= room.y { Panel::right("kiosk") } else { Panel::bottom("kiosk") };
        panel.frame(frame).exact_size(PANEL_POINTS).resizable(false).show(ui, |ui| self.panel(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| self.stage(ui, stage, now));

        let goes_on = !(is_escaping && self.is_trial || widgets::is_pressed(ui, Modifiers::COMMAND, Key::Q));
        let zoom =
            if goes_on { (ui.ctx().zoom_factor() * room.min_elem() / DESIGNED_FOR).clamp(0.5, 6.0) } else { 1.0 };
        if (zoom / ui.ctx().zoom_factor() - 1.0).abs() > 0.02 || !goes_on {
            ui.ctx().set_zoom_factor(zoom);
        }
        goes_on
    }

    fn reset(&mut self) {
        (self.playback, self.last_touch) = Default::default();
        self.choose(None);
    }

    fn choose(&mut self, hotspot: Option<usize>) {
        self.hotspot = hotspot;
        self.camera.aim(hotspot.map_or(Aim::Whole, |index| Aim::at(&self.piece.show.hotspots[index])));
    }

    fn play(&mut self, context: &egui::Context, animation: usize) {
        self.choose(None);
        self.playback.play(context, Some(animation));
        self.piece.reaches[animation].into_iter().for_each(|reach| self.camera.aim(Aim::Front(reach)));
    }

    fn stage(&mut self, ui: &mut Ui, stage: &mut Stage, now: f64) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max([8.0; 2].into()), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "3D view"));
        let (was_playing, piece) = (self.playback.animation().is_some(), self.piece.clone());
        let props = self.playback.props(ui.ctx(), &piece);
        let is_playing = self.playback.animation().is_some();
        if was_playing && !is_playing || response.clicked() && self.hotspot.is_some() {
            self.choose(None);
        }
        let Some(whole) = piece.bounds else { return };
        let turns = !is_playing && self.hotspot.is_none() && self.last_touch.is_none_or(|then| now - then > PAUSE_S);
        let orbit = self.camera.follow(ui, &response, (&whole, piece.pitch_rad), turns);
        stage.draw(&painter, response.rect, props, orbit, None, BACKDROP);
        let foot = response.rect.center_bottom() - egui::vec2(0.0, 14.0);
        let hint = format!(
            "Drag to turn. Scroll or pinch to look closer.{}",
            if self.is_trial { " Esc goes back." } else { "" }
        );
        theme::paint_tag(&painter, foot, Align2::CENTER_BOTTOM, &hint, theme::TEXT);
        let shown = if is_playing { &[][..] } else { &piece.show.hotspots };
        if let Some(index) = hotspots(ui, response.rect, &orbit, shown, self.hotspot) {
            self.choose(Some(index).filter(|_| self.hotspot != Some(index)));
        }
    }
}

fn is_touch(event: &egui::Event) -> bool {
    use egui::Event::{Key, MouseWheel, PointerButton, Touch, Zoom};
    matches!(event, PointerButton { .. } | MouseWheel { .. } | Key { .. } | Touch { .. } | Zoom(_))
}
