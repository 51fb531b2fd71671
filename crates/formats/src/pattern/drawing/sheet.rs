//! Lays a pattern's pieces side by side, unturned, with all that is printed on them.

use kurbo::Rect;
use nalgebra::{Point2, Vector2};
use selvedge_pattern::{Curve, Pattern, Piece};

use super::{Label, Region, Role, Stroke, lettering, printable, span, through, to_kurbo};

const MARGIN_M: f64 = 0.015;
/// Below the pieces, for the title and the scale.
const FOOT_M: f64 = 0.03;
const SCALE_M: f64 = 0.1;

pub(crate) struct LaidPiece {
    pub name: String,
    /// The outline comes first.
    pub strokes: Vec<Stroke>,
    pub labels: Vec<Label>,
    pub bounds: Rect,
}

/// Its lower left corner is the origin.
pub(crate) struct Sheet {
    pub name: String,
    pub size: Vector2<f64>,
    pub pieces: Vec<LaidPiece>,
}

/// What to add to each piece's coordinates so that they lie side by side, unturned, as they do in SVG, DXF and PDF.
pub fn lay_out(pattern: &Pattern) -> Vec<Vector2<f64>> {
    lay_apart(&pattern.pieces, MARGIN_M)
}

/// The same, with this much room between them.
pub fn lay_apart(pieces: &[Piece], gap_m: f64) -> Vec<Vector2<f64>> {
    in_rows(pieces, gap_m).0
}

/// The pieces' shifts and the sheet's size: rows from the top, tallest first.
fn in_rows(pieces: &[Piece], gap_m: f64) -> (Vec<Vector2<f64>>, Vector2<f64>) {
    let bounds: Vec<Rect> = pieces.iter().map(bounds_of).collect();
    let squarish =
        bounds.iter().map(|bounds| bounds.inflate(MARGIN_M / 2.0, MARGIN_M / 2.0).area()).sum::<f64>().sqrt();
    let widest = bounds.iter().map(Rect::width).fold(1.3 * squarish, f64::max);
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by(|&a, &b| bounds[b].height().total_cmp(&bounds[a].height()));
    let mut shifts = vec![Vector2::zeros(); pieces.len()];
    let (mut next, mut size) = (Vector2::repeat(MARGIN_M), Vector2::new(SCALE_M + 2.0 * MARGIN_M, 0.0));
    for index in order {
        let piece = bounds[index];
        if next.x > MARGIN_M && next.x + piece.width() > MARGIN_M + widest {
            next = Vector2::new(MARGIN_M, size.y);
        }
        shifts[index] = Vector2::new(next.x - piece.x0, -next.y - piece.y1);
        next.x += piece.width() + gap_m;
        size = size.sup(&Vector2::new(next.x, next.y + piece.height() + gap_m));
    }
    size.y += FOOT_M;
    (shifts.iter().map(|shift| shift + Vector2::y() * size.y).collect(), size)
}

/// A mark, such as a cutting line, may lie outside the outline.
fn bounds_of(piece: &Piece) -> Rect {
    let [low, high] = piece.bounds().map(to_kurbo);
    let drawn = piece.marks.iter().flatten().copied().chain(piece.folds.iter().flat_map(|fold| [fold.start, fold.end]));
    drawn.fold(Rect::from_points(low, high), |bounds, point| bounds.union_pt(to_kurbo(point)))
}

impl Sheet {
    pub fn of(pattern: &Pattern) -> Self {
        let (shifts, size) = in_rows(&pattern.pieces, MARGIN_M);
        let laid = pattern.pieces.iter().zip(shifts).map(|(piece, shift)| LaidPiece::of(pattern, piece).moved(shift));
        Self { name: printable(&pattern.name), size, pieces: laid.collect() }
    }

    /// The title, and a bar by which to check a print's scale.
    pub fn foot(&self) -> (Stroke, [Label; 2]) {
        let at = |x: f64, y: f64| Point2::new(MARGIN_M + x, y);
        let ticks = (0..=10).map(|tick| SCALE_M * f64::from(tick) / 10.0);
        let comb: Vec<_> = ticks.flat_map(|x| [at(x, 0.016), at(x, 0.019), at(x, 0.016)]).collect();
        let label = |text: &str, y, height: f64| Label {
            height: height.min(lettering::height_to_fit(text, SCALE_M)),
            text: text.to_owned(),
            at: at(SCALE_M / 2.0, y),
            angle: 0.0,
        };
        let labels = [label(&self.name, 0.024, 0.008), label("10 cm", 0.01, 0.004)];
        (Stroke::new(Role::Furniture, through(&comb).into_iter().collect()), labels)
    }
}

impl LaidPiece {
    fn of(pattern: &Pattern, piece: &Piece) -> Self {
        let line = |role, start, end| Stroke::new(role, vec![span(start, end, Curve::Straight)]);
        let mut strokes = vec![Stroke::new(Role::Outline, piece.outline.clone())];
        strokes.extend(piece.holes.iter().map(|hole| Stroke::new(Role::Cut, hole.clone())));
        strokes.extend(piece.slits.iter().map(|slit| Stroke::new(Role::Cut, vec![slit.line.clone()])));
        strokes.extend(piece.folds.iter().map(|fold| line(Role::Fold, fold.start, fold.end)));
        let mirror = piece.outline.iter().find(|edge| Some(edge.id) == piece.on_fold);
        strokes.extend(mirror.map(|edge| line(Role::Mirror, edge.start, edge.end)));
        let (arrow, labels) = lettering::letter(pattern, piece, &strokes);
        strokes.push(arrow);
        strokes.extend(piece.marks.iter().filter_map(|mark| Some(Stroke::new(Role::Mark, vec![through(mark)?]))));
        Self { name: printable(&piece.name), strokes, labels, bounds: bounds_of(piece) }
    }

    fn moved(self, shift: Vector2<f64>) -> Self {
        Self {
            strokes: self.strokes.iter().map(|stroke| stroke.mapped(|point| point + shift)).collect(),
            labels: self.labels.into_iter().map(|label| Label { at: label.at + shift, ..label }).collect(),
            bounds: self.bounds + kurbo::Vec2::new(shift.x, shift.y),
            name: self.name,
        }
    }

    /// Whether any of its lines, or of its cloth, is in `area`.
    pub fn reaches(&self, area: Rect) -> bool {
        let crosses = |stroke: &Stroke| {
            let (track, steps) = (stroke.track(), (stroke.track().length() / 0.005).ceil().max(1.0));
            (0..=steps as u32).any(|step| area.contains(to_kurbo(track.at(f64::from(step) / steps))))
        };
        let covers = || Region::new(self.strokes[0].clone()).holds(Point2::new(area.center().x, area.center().y));
        self.bounds.overlaps(area) && (covers() || self.strokes.iter().any(crosses))
    }
}

impl Stroke {
    /// What is printed for it: a dot is a cross, and a grain line has a head at each end.
    pub fn printed(&self) -> kurbo::BezPath {
        let mut path = self.path();
        let mut vee = |tip: Point2<f64>, along: Vector2<f64>, across: Vector2<f64>| {
            path.move_to(to_kurbo(tip + along + across));
            path.line_to(to_kurbo(tip));
            path.line_to(to_kurbo(tip + along - across));
        };
        if self.is_dot() {
            [0.0015, -0.0015].into_iter().for_each(|arm| vee(self.start(), Vector2::x() * arm, Vector2::y() * arm));
        } else if self.role == Role::Grain {
            let along = self.chord().normalize() * (self.chord().norm() / 8.0).min(0.015);
            let across = Vector2::new(-along.y, along.x) / 3.0;
            vee(self.start(), along, across);
            vee(self.end(), -along, across);
        }
        path
    }
}
