//! What it takes for the window to sleep when, and only when, it has finished drawing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Render, RenderApp, RenderSystems};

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

/// A new letter or picture may reach the graphics card a frame after egui first draws it. Were the window to sleep then,
/// it would show words with letters missing.
#[derive(Default)]
pub struct LateTextures;

impl egui::Plugin for LateTextures {
    fn debug_name(&self) -> &'static str {
        "late textures"
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        if !output.textures_delta.set.is_empty() {
            context.request_repaint();
        }
    }
}

/// Set by the renderer when it has made a pipeline or still waits for one. Until then, meshes are left undrawn.
#[derive(Resource, Clone, Default)]
pub struct PipelinesPending(Arc<AtomicBool>);

impl PipelinesPending {
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

pub fn watch_pipelines(app: &mut App) {
    let pending = PipelinesPending::default();
    app.insert_resource(pending.clone());
    let watch = move |cache: Res<PipelineCache>, mut known: Local<usize>| {
        let count = cache.pipelines().count();
        if std::mem::replace(&mut *known, count) != count || cache.waiting_pipelines().next().is_some() {
            pending.0.store(true, Ordering::Relaxed);
        }
    };
    app.sub_app_mut(RenderApp).add_systems(Render, watch.in_set(RenderSystems::Cleanup));
}
