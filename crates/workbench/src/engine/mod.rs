//! The Bevy application: one window, egui over all of it, and a camera that draws the stage into a picture.

mod graphics;
mod idle;
mod modifiers;
mod stage;

use std::path::PathBuf;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::{Monitor, PrimaryWindow, RequestRedraw, WindowMode, WindowResizeConstraints};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};
use selvedge_formats::scan::show::Show;

pub use graphics::NoWindow;

use crate::frame::Workbench;
use crate::kiosk::Kiosk;
use crate::preferences::Preferences;
use crate::session::Activity;
use crate::view::Showpiece;

/// Pipelines and assets reach the screen a few frames after they are asked for.
const SETTLING_FRAMES: u8 = 3;

/// Opens the window with these files, and returns when it is closed.
pub fn run(files: Vec<PathBuf>) -> Result<(), NoWindow> {
    open(|| Workbench::new(files, Preferences::load()))
}

/// Shows an exhibit to visitors, until Ctrl+Q is pressed.
pub fn present(show: Show, idle_s: u32, is_windowed: bool) -> Result<(), NoWindow> {
    open(|| {
        let mut workbench = Workbench::new(Vec::new(), Preferences::default());
        workbench.kiosk.insert(Kiosk::new(Showpiece::of(show).into(), idle_s)).is_windowed = is_windowed;
        workbench
    })
}

fn open(workbench: impl FnOnce() -> Workbench) -> Result<(), NoWindow> {
    let mut app = graphics::start(|| {
        let window = Window {
            title: "Selvedge".into(),
            name: Some("selvedge".into()),
            resolution: (1360, 820).into(),
            resize_constraints: WindowResizeConstraints { min_width: 900.0, min_height: 560.0, ..default() },
            ..default()
        };
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() })
            // The window draws only when something happens, so a frame must not be left for the next to finish.
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, EguiPlugin::default()));
        app
    })?;
    app.add_plugins((idle::watch_pipelines, modifiers::plugin))
        .insert_non_send(workbench())
        .insert_resource(Settling(SETTLING_FRAMES))
        .add_systems(Startup, (spawn_interface_camera, stage::set_up))
        .add_systems(EguiPrimaryContextPass, show_interface)
        // The stage follows the interface by a frame, so that Bevy's own systems see its changes in their usual order.
        .add_systems(Update, stage::mirror)
        .add_systems(Last, (dress_window, pace));
    if app.run().is_success() { Ok(()) } else { Err(NoWindow::Lost) }
}

/// How many more frames are owed, whether or not anything happens.
#[derive(Resource)]
struct Settling(u8);

fn spawn_interface_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    commands.spawn((PrimaryEguiContext, Camera2d, Msaa::Off, Tonemapping::None, RenderLayers::none()));
}

fn show_interface(mut contexts: EguiContexts, mut workbench: NonSendMut<Workbench>) -> Result {
    let context = contexts.ctx_mut()?;
    context.plugin_or_default::<idle::QuietModifiers>();
    context.plugin_or_default::<idle::LateTextures>();
    workbench.show(context);
    Ok(())
}

fn dress_window(
    workbench: NonSend<Workbench>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    monitors: Query<&Monitor>,
) {
    let title = workbench.title();
    if window.title != title {
        window.title = title;
    }
    let fills_screen = workbench.kiosk.as_ref().is_some_and(|kiosk| !kiosk.is_windowed);
    // A gallery's computer may run no window manager, and then nothing else would make the window fill its screen.
    let is_gallery = fills_screen && workbench.kiosk.as_ref().is_some_and(|kiosk| !kiosk.is_trial);
    if let Some(monitor) = monitors.single().ok().filter(|_| is_gallery && window.mode == WindowMode::Windowed) {
        window.resolution.set_physical_resolution(monitor.physical_width, monitor.physical_height);
    }
    if fills_screen == (window.mode == WindowMode::Windowed) {
        window.mode = if fills_screen {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        };
    }
}

/// An idle window sleeps. One that waits for work looks at it now and then, leaving the processor to the work.
fn pace(
    workbench: NonSend<Workbench>,
    pipelines: Res<idle::PipelinesPending>,
    mut settling: ResMut<Settling>,
    mut settings: ResMut<WinitSettings>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut exit: MessageWriter<AppExit>,
) {
    let mode = UpdateMode::reactive_low_power(match workbench.session.activity() {
        // A kiosk must notice that it has been left alone.
        Activity::Idle if workbench.kiosk.is_some() => Duration::from_millis(250),
        Activity::Idle => Duration::from_secs(3600),
        Activity::Working => Duration::from_millis(100),
        Activity::Loading => Duration::from_millis(20),
    });
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
    if pipelines.take() {
        settling.0 = SETTLING_FRAMES;
    }
    if settling.0 > 0 || workbench.session.stage.has_changed {
        settling.0 = settling.0.saturating_sub(1);
        redraw.write(RequestRedraw);
    }
    if workbench.wants_to_quit {
        exit.write(AppExit::Success);
    }
}
