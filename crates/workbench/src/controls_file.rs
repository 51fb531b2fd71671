//! Keeps a list of the controls on screen in the file that `SELVEDGE_CONTROLS` names, so that a script can find a
//! button by its label and then click it with the real pointer.

use std::path::PathBuf;

use serde_json::json;

use crate::egui;

pub struct ControlsFile {
    path: PathBuf,
    frames: u64,
}

impl ControlsFile {
    pub fn install_if_asked(context: &egui::Context) {
        if let Some(path) = std::env::var_os("SELVEDGE_CONTROLS") {
            context.enable_accesskit();
            context.add_plugin(Self { path: path.into(), frames: 0 });
        }
    }
}

impl egui::Plugin for ControlsFile {
    fn debug_name(&self) -> &'static str {
        "controls file"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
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
        let list = json!({ "frame": self.frames, "controls": controls.into_iter().map(|(_, control)| control).collect::<Vec<_>>() });
        selvedge_formats::write_whole(&self.path, |file| Ok(file.write_all(list.to_string().as_bytes())?)).ok();
    }
}
