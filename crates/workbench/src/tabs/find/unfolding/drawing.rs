//! Drawing seams, cuts and the warp on a scan in 3D.

use nalgebra::Point3;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Mark, MarkKind};
use selvedge_workflow::pick::Picker;
use selvedge_workflow::{marks, scale, unfolding};

use super::UnfoldingPage;
use crate::egui::{self, Color32, Key, Modifiers, Shape, Stroke, Ui};
use crate::session::Session;
use crate::tabs::find::marks::colour_of;
use crate::tabs::scans;
use crate::view::{Prop, Ruler, Shown};
use crate::{theme, widgets};

/// A line is drawn in at most this many steps, each of which costs a ray to tell whether it is hidden.
const MOST_STEPS: usize = 120;
/// On the screen: a line that lies less than this behind the surface is on it.
const DEPTH_POINTS: f64 = 4.0;

impl UnfoldingPage {
    pub(super) fn lines(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>) {
        let snapshot = session.snapshot();
        let lines = lines_on(&snapshot, id);
        widgets::section(ui, "Seams");
        if lines.is_empty() {
            widgets::remark(ui, "Draw the seams that you can see, or leave the cutting to the program.");
        }
        egui::ScrollArea::vertical().id_salt("seams").max_height(130.0).show(ui, |ui| {
            for (line, mark) in &lines {
                if widgets::list_item(ui, self.picked == Some(*line), &mark.name, marks::kind_name(mark.kind)).clicked()
                {
                    self.picked = Some(*line).filter(|&line| self.picked != Some(line));
                }
            }
        });
        let picked = lines.iter().find(|(line, _)| self.picked == Some(*line));
        if let Some(&(line, _)) = picked {
            session.text_field(ui, "Its name", line, |mark| &mut mark.name);
        }
        let reading = ("From a file…", "OBJ polylines, or JSON lists of points, in the scan's own coordinates", true);
        let [reads, removes] = widgets::buttons(ui, [reading, ("Remove the line", "Delete", picked.is_some())]);
        if reads {
            session.ask_to_open("Read seams", &[("Lines", vec!["obj", "json"])], move |session, paths| {
                for path in paths {
                    session.start_edit("Reading seams", move |work| unfolding::read_lines(work, id, &path));
                }
            });
        }
        if let Some((line, mark)) = picked.filter(|_| removes || widgets::is_pressed(ui, Modifiers::NONE, Key::Delete))
        {
            session.edit(format!("Remove the mark {}", mark.name), |edit| edit.remove(*line));
        }
    }

    pub(super) fn show_scan(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        if let Some(kind) = self.pen {
            widgets::toolbar(ui, "instructions", |ui| self.instructions(ui, session, id, kind));
        }
        let (model, world_from_scan) =
            (scans::model(session, id, &capture.source, None), self.cutting.world_from_scan());
        let props =
            model.value.iter().map(|model| Prop { world_from_model: world_from_scan, ..Prop::new(model.clone()) });
        let subject = egui::Id::new((id, self.cutting.stance.up as u8, self.cutting.stance.front as u8));
        let shown =
            self.stage.show(ui, &mut session.stage, subject, props.collect(), Ruler(scale::metres_per_unit(capture)));
        scans::paint_waiting(&shown.painter, &model);
        let snapshot = session.snapshot();
        let lines = lines_on(&snapshot, id);
        let is_needed = self.pen.is_some() || !lines.is_empty();
        let Some(picker) = is_needed.then(|| scans::picker(session, id, &capture.source)).flatten() else { return };
        self.points.extend(self.pen.and_then(|_| scans::picked(&shown, &picker, &world_from_scan)));

        let source = capture.source.clone();
        let drawn: Vec<Vec<_>> =
            lines.iter().map(|(_, mark)| mark.points.iter().map(|&at| at.into()).collect()).collect();
        let fetched = session.fetch((id, "drawn"), (snapshot.stamp::<Mark>(), &capture.source), move |work| {
            unfolding::courses(work, &source, &drawn)
        });
        let sight = Sight { shown: &shown, picker: &picker, world_from_scan };
        for (course, (line, mark)) in fetched.value.iter().flat_map(|courses| &courses.0).zip(&lines) {
            sight.paint(course, Stroke::new(if self.picked == Some(*line) { 4.0 } else { 2.0 }, colour_of(mark.kind)));
        }
        if let Some(kind) = self.pen {
            let (source, points) = (capture.source.clone(), [self.points.clone()]);
            let fetched =
                session.fetch((id, "in hand"), &self.points, move |work| unfolding::courses(work, &source, &points));
            let courses = fetched.value.iter().flat_map(|courses| &courses.0).filter(|_| self.points.len() > 1);
            courses.for_each(|course| sight.paint(course, Stroke::new(2.0, colour_of(kind))));
            for point in &self.points {
                shown.painter.circle(sight.place_of(point), 3.5, theme::MARK, Stroke::new(1.0, Color32::BLACK));
            }
        }
    }

    fn instructions(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, kind: MarkKind) {
        ui.label(match kind {
            MarkKind::Seam => "Click along a seam that you can see. It will count as surviving.",
            MarkKind::Cut => "Click along where it should be cut. It will not count as evidence.",
            _ => "Click two points on one warp thread, within one piece.",
        });
        if let Some(points) = crate::tabs::find::marks::finished(ui, kind, &mut self.points) {
            session.attempt(marks::add(&session.snapshot(), id, kind, points, 0.0).map(|(edit, _)| edit));
        }
    }
}

fn lines_on(snapshot: &selvedge_project::Snapshot, id: Id<Capture>) -> Vec<(Id<Mark>, &Mark)> {
    let own = snapshot.all::<Mark>().filter(|(_, mark)| mark.capture == id && unfolding::KINDS.contains(&mark.kind));
    own.filter(|(_, mark)| marks::is_current(snapshot, mark)).collect()
}

struct Sight<'a> {
    shown: &'a Shown,
    picker: &'a Picker,
    world_from_scan: nalgebra::Matrix4<f64>,
}

impl Sight<'_> {
    fn place_of(&self, point: &Point3<f64>) -> egui::Pos2 {
        self.shown.place_of(&self.world_from_scan.transform_point(point))
    }

    fn is_hidden(&self, point: &Point3<f64>) -> bool {
        let towards = self.world_from_scan.transpose().transform_vector(&-self.shown.ray_at(egui::Pos2::ZERO).1);
        self.picker.along(&(point + towards * DEPTH_POINTS * self.shown.orbit.units_per_point), &towards, 0.0).is_some()
    }

    /// Faintly where it is behind the cloth.
    fn paint(&self, course: &[Point3<f64>], stroke: Stroke) {
        let points = course.iter().step_by(course.len() / MOST_STEPS + 1).chain(course.last());
        let places: Vec<_> = points.map(|point| (self.place_of(point), self.is_hidden(point))).collect();
        for run in places.chunk_by(|a, b| a.1 == b.1) {
            let line: Vec<_> = run.iter().map(|place| place.0).collect();
            let strokes = match run[0].1 {
                true => vec![Stroke::new(1.0, stroke.color.gamma_multiply(0.35))],
                false => vec![Stroke::new(stroke.width + 2.0, theme::SHADE), stroke],
            };
            self.shown.painter.extend(strokes.into_iter().map(|stroke| Shape::line(line.clone(), stroke)));
        }
    }
}
