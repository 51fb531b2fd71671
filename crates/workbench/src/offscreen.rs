//! The whole interface with nothing to draw on, for timing what it costs outside drawing.

use std::path::PathBuf;

use crate::egui::{self, Event, Pos2, Rect, vec2};
use crate::frame::Workbench;
use crate::preferences::Preferences;
use crate::session::Lane;
use crate::tabs::Tab;

pub struct Offscreen {
    workbench: Workbench,
    context: egui::Context,
}

impl Offscreen {
    /// It opens at the light table, and leaves the user's preferences alone.
    pub fn open(project: PathBuf) -> Self {
        Self { workbench: Workbench::new(vec![project], Preferences::default()), context: egui::Context::default() }
    }

    /// Lays one frame out on a screen of 1920 by 1080, and makes its triangles.
    pub fn frame(&mut self, pointer: [f32; 2]) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let events = vec![Event::PointerMoved(pointer.into())];
        self.workbench.session.tab = Tab::Table;
        self.context.begin_pass(egui::RawInput { screen_rect, events, ..Default::default() });
        self.workbench.show(&self.context);
        let mut output = self.context.end_pass();
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
    }

    /// Whether everything is on show. Joins may still be being sought.
    pub fn is_shown(&self) -> bool {
        let session = &self.workbench.session;
        (session.jobs.is_busy(Lane::Match) || !session.solvers.is_empty()) && session.has_loaded()
    }

    pub fn is_idle(&self) -> bool {
        self.workbench.session.jobs.is_idle() && self.workbench.session.has_loaded()
    }
}
