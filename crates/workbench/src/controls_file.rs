//! Keeps a list of the controls on screen in the file that `SELVEDGE_CONTROLS` names, so that a script can find a
//! button by its label and then click it with the real pointer. The file also says how long the panels have taken.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use crate::egui;

pub struct ControlsFile {
    path: PathBuf,
    frames: u64,
    frame_began: Instant,
    /// The number and the milliseconds of each frame that took longer than all those after it. So the slowest since
    /// any given frame is the first here with a higher number.
    slowest: Vec<(u64, f64)>,
}

impl ControlsFile {
    pub fn install_if_asked(context: &egui::Context) {
        if let Some(path) = std::env::var_os("SELVEDGE_CONTROLS") {
            context.enable_accesskit();
            context.add_plugin(Self { path: path.into(), frames: 0, frame_began: Instant::now(), slowest: Vec::new() });
        }
    }
}

impl egui::Plugin for ControlsFile {
    fn debug_name(&self) -> &'static str {
        "controls file"
    }

    fn input_hook(&mut self, _: &egui::Context, _: &mut egui::RawInput) {
        self.frame_began = Instant::now();
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let took_ms = 1000.0 * self.frame_began.elapsed().as_secs_f64();
        let Some(tree) = &output.platform_output.accesskit_update else { return };
        let control = |node: &egui::accesskit::Node| {
            let (label, rect) = (node.label().or(node.value())?, node.bounds()?);
            let rect =
                [rect.x0, rect.y0, rect.x1, rect.y1].map(|edge| (edge * f64::from(output.pixels_per_point)) as i32);
            Some((
                rect,
                json!({ "label": label, "role": format!("{:?}", node.role()), "rect": rect, "enabled": !node.is_disabled() }),
            ))
        };
        let mut controls: Vec<_> = tree.nodes.iter().filter_map(|(_, node)| control(node)).collect();
        controls.sort_by_key(|([left, top, ..], _)| (*top, *left));
        self.frames += 1;
        self.slowest.retain(|&(_, ms)| ms > took_ms);
        self.slowest.push((self.frames, took_ms));
        let controls: Vec<_> = controls.into_iter().map(|(_, control)| control).collect();
        let list = json!({ "frame": self.frames, "slowest": self.slowest, "controls": controls });
        // A reader never meets half a list. It need not outlast a power cut, so no frame waits for the disk.
        let draft = self.path.with_added_extension("new");
        std::fs::write(&draft, list.to_string()).and_then(|()| std::fs::rename(&draft, &self.path)).ok();
    }
}
