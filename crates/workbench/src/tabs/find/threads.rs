//! The measured threads, drawn over the picture so that they can be checked, and the ruler for counting by hand.

use nalgebra::Point2;
use selvedge_geometry::Field;
use selvedge_imaging::Mask;
use selvedge_project::Id;
use selvedge_project::records::{Basis, Capture, Ruling, Weave};
use selvedge_workflow::weave::{self, Patch, ruling};
use selvedge_workflow::wording;

use super::study::{Pen, Study};
use crate::egui::{Align2, Color32, Rect, Stroke, Ui, Vec2};
use crate::session::Session;
use crate::view::{Canvas, Ramp};
use crate::{theme, widgets};

/// For systems 1 and 2. They stay apart with colour blindness, and stand out on brown cloth.
pub const COLOURS: [Color32; 2] = [Color32::from_rgb(70, 220, 255), Color32::from_rgb(255, 226, 70)];
/// Lines closer than this on the screen would hide the cloth, so only some of them are drawn.
const CLOSEST_POINTS: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    Nothing,
    #[default]
    Grid,
    Density(usize),
    Direction(usize),
}

impl Overlay {
    pub const NAMED: [(Self, &str); 6] = [
        (Self::Nothing, "Cloth alone"),
        (Self::Grid, "Grid"),
        (Self::Density(0), "Density 1"),
        (Self::Density(1), "Density 2"),
        (Self::Direction(0), "Direction 1"),
        (Self::Direction(1), "Direction 2"),
    ];
}

pub fn paint(
    canvas: &Canvas,
    session: &mut Session,
    id: Id<Capture>,
    (basis, mask): (&Basis, &Mask),
    study: &Study,
    metres_per_pixel: Option<f64>,
) {
    let snapshot = session.snapshot();
    let own = snapshot.all::<Weave>().filter(|(_, weave)| weave.capture == id && weave.made_from.frame == basis.frame);
    let own: Vec<_> = own.map(|(_, weave)| weave.clone()).collect();
    let digests: Vec<_> = own.iter().map(|weave| weave.patches.clone()).collect();
    let fetched = session.fetch((id, &basis.frame), digests, move |work| {
        Ok(own.iter().map(|record| weave::patches(work, record)).collect::<Result<Vec<_>, _>>()?.concat())
    });
    let patches = fetched.value.as_deref().map_or(&[][..], Vec::as_slice);
    let mapped = |system: usize, value: &dyn Fn(f64, f64) -> f64, name: &str, unit: &str| {
        if patches.iter().all(|patch| patch.systems.len() <= system) {
            return paint_note(canvas, &format!("System {} has not been measured", system + 1));
        }
        let value = |patch: &Patch| {
            patch.systems.get(system).map_or(f32::NAN, |own| value(own.spacing_px, own.angle_deg) as f32)
        };
        paint_map(
            canvas,
            patches,
            &Field::new(&format!("{name} of system {}", system + 1), unit, patches.iter().map(value).collect()),
        );
    };
    match (study.overlay, metres_per_pixel) {
        // The program's own lines would lead the eye.
        _ if study.pen == Pen::Counting => paint_ruler(canvas, &study.points, study.threads),
        (Overlay::Nothing, _) => {}
        (Overlay::Grid, _) => paint_grid(canvas, patches, mask),
        (Overlay::Density(system), Some(metres)) => {
            mapped(system, &|spacing, _| 0.01 / (metres * spacing), "Density", "threads per cm")
        }
        (Overlay::Density(system), None) => {
            mapped(system, &|spacing, _| 100.0 / spacing, "Density", "threads per 100 pixels")
        }
        (Overlay::Direction(system), _) => mapped(system, &|_, angle| angle, "Direction", "degrees"),
    }
    let counts = snapshot
        .all::<Ruling>()
        .filter(|(_, ruling)| ruling.capture == id && ruling.frame == basis.frame)
        .flat_map(|(_, ruling)| &ruling.counts);
    counts.for_each(|count| paint_ruler(canvas, &count.ends_px.map(Point2::from), count.threads));
}

fn square_of(canvas: &Canvas, patch: &Patch) -> Rect {
    Rect::from_center_size(
        canvas.place_of(&patch.centre_px),
        Vec2::splat(patch.size_px as f32 * canvas.screen_from_subject.scaling),
    )
}

fn paint_grid(canvas: &Canvas, patches: &[Patch], mask: &Mask) {
    let mut is_thinned = false;
    for patch in patches.iter().filter(|patch| square_of(canvas, patch).intersects(canvas.response.rect)) {
        for ((system, local), colour) in patch.systems.iter().enumerate().zip(COLOURS) {
            let (threads, is_fine) =
                (patch.threads(system), local.spacing_px as f32 * canvas.screen_from_subject.scaling < CLOSEST_POINTS);
            let shown = if is_fine {
                threads.get(threads.len() / 2..=threads.len() / 2).unwrap_or_default()
            } else {
                &threads[..]
            };
            shown.iter().filter_map(|&ends| on_cloth(ends, mask)).for_each(|ends| {
                _ = canvas
                    .painter
                    .line_segment(ends.map(|at| canvas.place_of(&at)), Stroke::new(1.0, colour.gamma_multiply(0.7)))
            });
            is_thinned |= is_fine;
        }
    }
    if is_thinned {
        paint_note(canvas, "Zoom in to see a line on every thread");
    }
}

fn paint_note(canvas: &Canvas, text: &str) {
    let corner = canvas.response.rect.left_top() + Vec2::splat(12.0);
    theme::paint_tag(&canvas.painter, corner, Align2::LEFT_TOP, text, theme::TEXT);
}

/// A patch at the edge reaches past the cloth, where there is no thread to draw.
fn on_cloth([from, to]: [Point2<f64>; 2], mask: &Mask) -> Option<[Point2<f64>; 2]> {
    let mut covered = (0..=12).map(|step| from.lerp(&to, f64::from(step) / 12.0)).filter(|&at| mask.covers(at));
    Some([covered.next()?, covered.next_back()?])
}

fn paint_map(canvas: &Canvas, patches: &[Patch], field: &Field) {
    let ramp = Ramp::across(field);
    for (patch, &value) in patches.iter().zip(&field.values) {
        let [red, green, blue] = ramp.colour(value);
        canvas.painter.rect_filled(
            square_of(canvas, patch),
            0.0,
            Color32::from_rgba_unmultiplied(red, green, blue, 200),
        );
    }
    ramp.paint(&canvas.painter);
}

/// With a tick for each thread, so that a miscount shows.
fn paint_ruler(canvas: &Canvas, ends: &[Point2<f64>], threads: f64) {
    let mut places = ends.iter().map(|at| canvas.place_of(at));
    let Some((from, to)) = places.next().zip(places.next().or(canvas.response.hover_pos())) else { return };
    let across = 6.0 * (to - from).normalized().rot90();
    let ticks = (0..=threads as u32).map(|thread| from.lerp(to, thread as f32 / threads.max(1.0) as f32)).chain([to]);
    let lines: Vec<_> = ticks.map(|at| [at - across, at + across]).chain([[from, to]]).collect();
    for stroke in [Stroke::new(3.0, theme::SHADE), Stroke::new(1.0, Color32::WHITE)] {
        lines.iter().for_each(|&line| _ = canvas.painter.line_segment(line, stroke));
    }
    if threads > 0.0 {
        theme::paint_tag(
            &canvas.painter,
            to + Vec2::splat(10.0),
            Align2::LEFT_TOP,
            &format!("{} by hand", wording::figure(threads)),
            theme::TEXT,
        );
    }
}

pub fn counting_instructions(
    ui: &mut Ui,
    session: &mut Session,
    id: Id<Capture>,
    study: &mut Study,
    metres_per_pixel: Option<f64>,
) {
    let [from, to] = study.points[..] else {
        return drop(
            ui.label("Click in the gap before one thread, and then in the gap after another, straight across."),
        );
    };
    let length = (to - from).norm();
    ui.label(format!(
        "Over {},",
        metres_per_pixel.map_or(format!("{length:.0} pixels"), |metres| wording::length(metres * length))
    ));
    ui.label("I count");
    let field = ui.add(widgets::number_field(&mut study.threads, 1.0..=2000.0, "").update_while_editing(true));
    field.widget_info(|| crate::egui::WidgetInfo::labeled(crate::egui::WidgetType::DragValue, true, "Threads counted"));
    if ui.add_enabled(study.threads >= 1.0, crate::egui::Button::new("Use my count")).clicked() {
        let threads = study.threads;
        session.start_edit("Recording the count", move |work| ruling::count_by_hand(work, id, [from, to], threads));
        study.put_down();
    }
}
