//! The two kinds of view, a 3D stage and a 2D canvas, and what they share.

mod canvas;
mod legend;
mod model;
mod orbit;
mod pixels;
mod scale_bar;
mod showpiece;
mod signs;
mod stage;

pub use canvas::{Canvas, CanvasView};
pub use legend::Ramp;
pub use model::{Model, Part};
pub use orbit::Orbit;
use pixels::Pixels;
pub use scale_bar::Ruler;
pub use showpiece::{Playback, Showpiece};
pub use signs::{hotspots, legend_of};
pub use stage::{Prop, Setting, Shown, Stage, StageView};

use crate::egui::{Key, Modifiers, Response, Ui};
use crate::widgets;

/// How much one point of scrolling zooms.
const ZOOM_A_POINT: f32 = 0.0025;

/// By the wheel or a pinch, while the pointer is over the view. Above 1 is closer.
pub fn zoom(ui: &Ui, response: &Response) -> f64 {
    let asked = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_A_POINT).exp());
    if response.hovered() { asked.into() } else { 1.0 }
}

fn asks_to_frame(ui: &Ui) -> bool {
    widgets::is_pressed(ui, Modifiers::NONE, Key::F)
}
