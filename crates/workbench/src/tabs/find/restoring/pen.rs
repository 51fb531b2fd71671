//! Marking losses, drawing lines through them, and pointing out the repeat.

use nalgebra::{Point2, Vector2};
use selvedge_imaging::Brush;
use selvedge_project::records::Capture;
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::restore;

use super::picture::Shown;
use crate::egui::{self, Color32, Pos2, Shape, Stroke, Ui};
use crate::session::{Lane, Session};
use crate::tabs::find::marks;
use crate::tabs::find::stroke::BrushStroke;
use crate::theme;
use crate::view::Canvas;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pen {
    #[default]
    Down,
    Mark,
    Unmark,
    Line,
    Repeat,
}

impl Pen {
    pub const NAMED: [(Self, &str); 4] =
        [(Self::Down, "Look"), (Self::Mark, "Mark a loss"), (Self::Unmark, "Unmark"), (Self::Line, "Draw a line")];

    pub fn brush(self) -> Option<Brush> {
        match self {
            Self::Mark => Some(Brush::Add),
            Self::Unmark => Some(Brush::Remove),
            _ => None,
        }
    }
}

pub struct Hand {
    pub pen: Pen,
    /// In the picture's pixels.
    points: Vec<Point2<f64>>,
    stroke: BrushStroke,
    /// In points.
    radius: f32,
}

impl Default for Hand {
    fn default() -> Self {
        Self { pen: Pen::Down, points: Vec::new(), stroke: BrushStroke::default(), radius: 16.0 }
    }
}

impl Hand {
    pub fn take_up(&mut self, pen: Pen) {
        (self.pen, self.points) = (pen, Vec::new());
    }

    pub fn instructions(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>) {
        ui.label(match (self.pen, self.points.len()) {
            (Pen::Mark, _) => "Brush over what is lost, stained or mended.",
            (Pen::Line, _) => "Click along an edge or a stripe, from sound cloth through the loss.",
            (Pen::Repeat, 0) => "Click a detail of the pattern.",
            (Pen::Repeat, 1) => "Click the same detail in the next repeat.",
            (Pen::Repeat, _) => "Click it in the next repeat the other way. For a band, finish now.",
            _ => "Brush over what is not to be filled after all.",
        });
        if self.pen.brush().is_some() {
            ui.add(egui::Slider::new(&mut self.radius, 2.0..=80.0).show_value(false).text("Brush size"));
            return;
        }
        let is_complete = self.pen == Pen::Repeat && self.points.len() >= 3;
        let finished = marks::finished_from(ui, 2, &mut self.points);
        if let Some(points) = finished.or_else(|| is_complete.then(|| std::mem::take(&mut self.points))) {
            let snapshot = session.snapshot();
            if self.pen == Pen::Line {
                session.attempt(restore::draw_line(&snapshot, id, &points));
            } else {
                let steps: Vec<_> = points[1..].iter().map(|at| at - points[0]).collect();
                session.attempt(restore::set_repeat(&snapshot, id, &steps));
                self.take_up(Pen::Down);
            }
        }
    }

    /// `is_current` says whether the picture shows all that has been done.
    pub fn work_on(&mut self, canvas: &Canvas, session: &mut Session, id: Id<Capture>, is_current: bool) {
        if is_current && !session.jobs.is_busy(Lane::Main) {
            self.stroke.settle();
        }
        if let Some(brush) = self.pen.brush() {
            let colour = if brush == Brush::Add { theme::SHADE } else { theme::MARK.gamma_multiply(0.5) };
            if let Some((path, radius_px)) = self.stroke.follow(canvas, self.radius, colour) {
                session.start_edit("Marking a loss", move |work| restore::mark(work, id, &path, radius_px, brush));
            }
        } else if self.pen != Pen::Down {
            self.points.extend(canvas.click().map(|at| Point2::new(at.x, at.y).cast()));
            let places: Vec<_> =
                self.points.iter().map(|at| canvas.place_of(at)).chain(canvas.response.hover_pos()).collect();
            for (index, &at) in places.iter().enumerate() {
                let from = places[if self.pen == Pen::Repeat { 0 } else { index.saturating_sub(1) }];
                paint_line(canvas, vec![from, at], Color32::WHITE);
                canvas.painter.circle_filled(at, 2.5, Color32::WHITE);
            }
        }
    }
}

fn paint_line(canvas: &Canvas, places: Vec<Pos2>, colour: Color32) {
    canvas.painter.add(Shape::line(places.clone(), Stroke::new(3.5, theme::SHADE)));
    canvas.painter.add(Shape::line(places, Stroke::new(1.5, colour)));
}

/// Marked losses, drawn lines in white and found ones in green, and in blue one repeat and the mirror axes.
pub fn paint_guides(canvas: &Canvas, snapshot: &Snapshot, (id, recipe): (Id<Capture>, &Recipe), shown: &Shown) {
    let places = |line: &[Point2<f64>]| line.iter().map(|at| canvas.place_of(at)).collect::<Vec<_>>();
    for ring in &shown.rings {
        canvas.painter.add(Shape::closed_line(places(ring), Stroke::new(1.0, theme::CAUTION)));
    }
    if let Some((_, filling)) = restore::filling_of(snapshot, id, recipe) {
        let found = filling.fill.iter().flat_map(|fill| &fill.lines).map(|line| (line, theme::GOOD));
        for (line, colour) in found.chain(filling.lines.iter().map(|line| (line, Color32::WHITE))) {
            paint_line(canvas, line.iter().map(|&at| canvas.place_of(&at.into())).collect(), colour);
        }
    }
    let Some((_, repeat)) = restore::repeat_of(snapshot, id, recipe) else { return };
    let [first, second] = [0, 1].map(|index| repeat.steps.get(index).map_or(Vector2::zeros(), |&step| step.into()));
    let start = shown.middle - (first + second) / 2.0;
    if !repeat.steps.is_empty() {
        paint_line(canvas, places(&[start, start + first, start + first + second, start + second, start]), theme::MARK);
    }
    for mirror in &repeat.mirrors {
        let (sine, cosine) = mirror.angle_deg.to_radians().sin_cos();
        let (through, reach) = (Point2::from(mirror.through), f64::from(shown.size.0.max(shown.size.1)));
        // So many dashes at any zoom.
        let dash = |step: i32| {
            [step, step + 1].map(|step| through + Vector2::new(cosine, sine) * reach * f64::from(step) / 80.0)
        };
        let is_within =
            |at: &Point2<f64>| (0.0..shown.size.0.into()).contains(&at.x) && (0.0..shown.size.1.into()).contains(&at.y);
        let dashes = (-80..80).step_by(2).map(dash).filter(|ends| ends.iter().all(is_within));
        dashes.for_each(|ends| paint_line(canvas, places(&ends), theme::MARK));
    }
}
