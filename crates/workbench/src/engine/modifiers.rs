//! bevy_egui gives every key of a frame the modifiers that are held when the frame ends. On a slow frame a quick
//! Ctrl+Z is over by then, and would type a z. This gives them the modifiers that were held when the key went down.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::input::{ModifierKeysState, write_modifiers_keys_state_system};
use bevy_egui::{EguiInputSet, EguiPreUpdateSet};

pub fn plugin(app: &mut App) {
    let system = hold_for_last_press.after(write_modifiers_keys_state_system);
    app.add_systems(PreUpdate, system.in_set(EguiInputSet::InitReading).in_set(EguiPreUpdateSet::ProcessInput));
}

/// `held` is Shift, Control, Alt and the system key, as they truly are.
fn hold_for_last_press(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    mut state: ResMut<ModifierKeysState>,
    mut held: Local<[bool; 4]>,
) {
    if focus_losses.read().count() > 0 {
        *held = [false; 4];
    }
    let mut at_last_press = None;
    for KeyboardInput { logical_key, state, .. } in keys.read() {
        match logical_key {
            Key::Shift => held[0] = state.is_pressed(),
            Key::Control => held[1] = state.is_pressed(),
            Key::Alt => held[2] = state.is_pressed(),
            Key::Super | Key::Meta => held[3] = state.is_pressed(),
            _ if state.is_pressed() => at_last_press = Some(*held),
            _ => {}
        }
    }
    [state.shift, state.ctrl, state.alt, state.win] = at_last_press.unwrap_or(*held);
}
