use crate::egui::{self, Event, Modifiers};

/// bevy_egui announces the modifier keys every frame, and egui answers any event by asking for another frame.
/// Letting only real changes through is what allows the window to sleep.
#[derive(Default)]
pub struct QuietModifiers(Option<Modifiers>);

impl egui::Plugin for QuietModifiers {
    fn debug_name(&self) -> &'static str {
        "quiet modifiers"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input
            .events
            .retain(|event| !matches!(event, Event::ModifiersChanged(now) if self.0.replace(*now) == Some(*now)));
    }
}
