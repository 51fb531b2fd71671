//! The Imaging page: an RTI set under any light, or a hyperspectral cube with its stains and fibres.

mod cube;
mod cube_panel;
mod dome;
mod plot;
mod relief;

use std::path::Path;

use selvedge_imaging::Picture;
use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::spectra::Study;
use selvedge_workflow::{Footprint, Result, Work, captures, input, rti};

use crate::egui::{self, Align2, Ui, vec2};
use crate::session::{Done, FileKind, Session};
use crate::tabs::thumbnail::Texture;
use crate::view::Canvas;
use crate::{theme, widgets};

#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    Neither,
    Relief,
    Cube,
}

#[derive(Default)]
pub struct ImagingPage {
    subject: Subject,
    capture: Option<Id<Capture>>,
    relief: relief::ReliefView,
    cube: cube::CubeView,
}

impl ImagingPage {
    /// The right-hand panel.
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        let snapshot = session.snapshot();
        if self.capture.replace(id) != Some(id) {
            self.cube.forget_the_cube();
        }
        self.subject = if let Some(relief) = rti::relief_of(&snapshot, &capture.source) {
            self.relief.panel(ui, session, id, relief);
            Subject::Relief
        } else if let Some(study) = Study::of(&snapshot, capture) {
            self.cube.panel(ui, session, id, &study);
            Subject::Cube
        } else {
            Subject::Neither
        };
    }

    /// The tools over the middle.
    pub fn buttons(&mut self, ui: &mut Ui) {
        match self.subject {
            Subject::Relief => self.relief.buttons(ui),
            Subject::Cube => self.cube.buttons(ui),
            Subject::Neither => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        let snapshot = session.snapshot();
        if let Some(relief) = rti::relief_of(&snapshot, &capture.source) {
            return self.relief.show(ui, session, id, capture, relief);
        } else if let Some(study) = Study::of(&snapshot, capture) {
            return self.cube.show(ui, session, id, capture, &study);
        }
        let title = "No RTI set or cube here";
        let mut others = captures::of(&snapshot, capture.fragment).into_iter();
        if let Some((other, _)) = others.find(|(_, other)| captures::derivation(&other.source).is_some()) {
            if widgets::empty(ui, title, "Another capture of this fragment is one.", Some("Show it")) {
                session.selection.capture = Some(other);
            }
            return;
        }
        let advice =
            "Add a list of light positions (.lp) with its photographs, or an ENVI header (.hdr) with its data.";
        if widgets::empty(ui, title, advice, Some("Add one to this fragment…")) {
            let (kinds, fragment) = ([("RTI sets and ENVI cubes", input::IMAGING.to_vec())], capture.fragment);
            session.ask_to_open("Add an RTI set or a cube", &kinds, move |session, paths| {
                session.start("Adding it", move |work| {
                    let (edit, added) = captures::add(work, fragment, &paths[0])?;
                    Ok(Done::from(edit).then(move |session| session.selection.capture = Some(added)))
                });
            });
        }
    }

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        self.cube.put_down()
    }
}

/// A picture with the words that say what it is, so that the two cannot get out of step.
struct Captioned {
    texture: Texture,
    caption: String,
    /// Of the whole picture, before it was reduced.
    size: (u32, u32),
}

impl Footprint for Captioned {
    fn bytes(&self) -> usize {
        self.texture.bytes()
    }
}

fn texture_of(context: &egui::Context, picture: Picture) -> Texture {
    Texture::new(context, &image::DynamicImage::from(picture).into_rgba8())
}

fn paint_caption(canvas: &Canvas, caption: &str, is_as_taken: bool) {
    let (corner, colour) = (canvas.response.rect.left_top(), if is_as_taken { theme::TEXT } else { theme::CAUTION });
    theme::paint_tag(&canvas.painter, corner + vec2(12.0, 10.0), Align2::LEFT_TOP, caption, colour);
}

fn ask_to_export(
    session: &mut Session,
    kinds: &[FileKind],
    name: &str,
    write: impl FnOnce(&Work, &Path) -> Result<()> + Send + 'static,
) {
    session.ask_to_save("Export", kinds, name, |session, path| {
        session.start("Exporting", move |work| {
            write(work, &path).map(|()| Done::default().saying(format!("Exported {}", path.display())))
        });
    });
}

fn picture_kinds() -> [FileKind; 2] {
    [("PNG", vec!["png"]), ("TIFF", vec!["tif", "tiff"])]
}
