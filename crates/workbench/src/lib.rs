//! The window. Bevy opens it and draws the 3D view (`engine`); everything else is egui over a `Session`.
//! It computes nothing: buttons start the workflow crate's operations, and panels show their results.

mod controls_file;
mod engine;
mod fonts;
mod frame;
mod help;
mod history;
mod kiosk;
mod offscreen;
mod preferences;
mod session;
mod tabs;
mod theme;
mod view;
mod welcome;
mod widgets;

pub use engine::{NoWindow, present, run};
pub use offscreen::Offscreen;

use bevy_egui::egui;
