//! Finds out, before Bevy would panic over it, whether a window can be opened at all.

use std::panic::{self, AssertUnwindSafe};

#[derive(Debug, thiserror::Error)]
pub enum NoWindow {
    #[error("the window cannot open, because there is no display that it can use ({0})")]
    Display(String),
    #[error(
        "the window cannot open, because there is no usable graphics driver. It needs Vulkan, Metal or DirectX 12; \
         on Linux, Mesa's Vulkan drivers will do, even with no graphics card"
    )]
    Graphics,
    #[error("the window had to close, because the graphics driver failed. Every finished edit is in the project")]
    Lost,
}

/// Runs `connect`, which reaches for the display and which Bevy lets fail only by panicking.
pub fn start<T>(connect: impl FnOnce() -> T) -> Result<T, NoWindow> {
    let uses_x11 = cfg!(all(unix, not(target_os = "macos")));
    if uses_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(NoWindow::Display("DISPLAY is not set".into()));
    }
    if !has_adapter() {
        return Err(NoWindow::Graphics);
    }
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let connected = panic::catch_unwind(AssertUnwindSafe(connect));
    panic::set_hook(usual_hook);
    connected.map_err(|payload| {
        let message = payload.downcast_ref::<String>().map_or("", String::as_str);
        let is_library = message.contains(".so");
        NoWindow::Display(if is_library { message.to_owned() } else { "it does not answer".to_owned() })
    })
}

fn has_adapter() -> bool {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default())).is_ok()
}
