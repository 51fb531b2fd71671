//! A garment's pieces laid side by side, as lines and triangles to draw and to point at. The sheet has y up.

use nalgebra::{Point2, Vector2};
use selvedge_geometry::polygon::encloses;
use selvedge_pattern::{Edge, EdgeId, Pattern, Piece, PieceId, SeamId, Spot, Stretch, Track};
use selvedge_project::records::Outfit;

use crate::{Footprint, Result, Work, outfit};

/// Room between pieces to tell their edges apart, and to draw them out a little.
const GAP_M: f64 = 0.1;
const ON_AN_EDGE_M: f64 = 1e-4;
/// Along each step of a line, in looking for cloth under it.
const TRIALS: u32 = 100;
/// Where a piece's grain arrow and name may go, the best first, as shares of its size from its middle.
const ARROW_PLACES: [[f64; 2]; 8] =
    [[0.0, 0.0], [0.0, -0.25], [0.14, 0.0], [0.14, -0.25], [0.0, 0.25], [0.25, 0.0], [0.25, -0.25], [-0.25, 0.0]];
/// As a share of a piece's narrower side: how far its name keeps from a fold or an opening, which a click would take.
const CLEARANCE: f64 = 0.12;
const MOST_HALVINGS: i32 = 8;

pub type Line = Vec<Point2<f64>>;

#[derive(Default)]
pub struct Sheet {
    pub pieces: Vec<LaidPiece>,
    pub edges: Vec<LaidEdge>,
    /// Each stretch that each seam runs along.
    pub seams: Vec<(SeamId, Vec<Line>)>,
}

pub struct LaidPiece {
    pub id: PieceId,
    /// Its place among all the outfit's pieces, as in the drape.
    pub number: usize,
    pub name: String,
    /// What is added to the piece's own coordinates to lay it on the sheet.
    pub offset: Vector2<f64>,
    pub bounds: [Point2<f64>; 2],
    /// The outline first, then holes and slits.
    pub cuts: Vec<Line>,
    pub folds: Vec<Line>,
    pub marks: Vec<Line>,
    pub grain: [Point2<f64>; 2],
    pub fill: Vec<[Point2<f64>; 3]>,
    holes: usize,
}

/// An edge or a slit's lip, or its twin on the half of a piece that is not drawn.
pub struct LaidEdge {
    pub piece: PieceId,
    pub id: EdgeId,
    pub mirrored: bool,
    pub has_cloth_on_left: bool,
    pub track: Track,
}

impl Footprint for Sheet {
    fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| 4 * size_of_val(&piece.fill[..])).sum()
    }
}

/// Where each piece lies: where it says, or else in rows to the right of those that do say.
pub(crate) fn offsets(pattern: &Pattern) -> Vec<Vector2<f64>> {
    let (laid, waiting): (Vec<_>, Vec<_>) =
        pattern.pieces.iter().map(Piece::whole).partition(|piece| piece.on_sheet.is_some());
    let shifts = selvedge_formats::pattern::lay_apart(&waiting, GAP_M);
    let highest = |corners: &mut dyn Iterator<Item = Point2<f64>>| corners.reduce(|a, b| a.sup(&b));
    let taken = highest(&mut laid.iter().map(|piece| piece.bounds()[1] + piece.on_sheet.unwrap_or_default()));
    let top = highest(&mut waiting.iter().zip(&shifts).map(|(piece, shift)| piece.bounds()[1] + shift));
    let aside = taken.zip(top).map_or(Vector2::zeros(), |(taken, top)| Vector2::new(taken.x + GAP_M, taken.y - top.y));
    // In whole centimetres, so that the sheet's grid is the piece's too.
    let mut shifts = shifts.into_iter().map(|shift| (shift + aside).map(|metres| (100.0 * metres).round() / 100.0));
    pattern.pieces.iter().map(|piece| piece.on_sheet.or_else(|| shifts.next()).unwrap_or_default()).collect()
}

impl Sheet {
    /// Of the garment at `index`, counted from the innermost. Empty if there is none.
    pub fn of(work: &Work, outfit: &Outfit, index: usize) -> Result<Self> {
        let drafts = outfit.garments.iter().map(|garment| outfit::draft(work, garment)).collect::<Result<Vec<_>>>()?;
        let Some(draft) = drafts.get(index) else { return Ok(Self::default()) };
        Ok(Self::new(draft.pattern(), drafts[..index].iter().map(|under| under.pattern().pieces.len()).sum()))
    }

    /// `first` is the number of its first piece.
    pub fn new(pattern: &Pattern, first: usize) -> Self {
        let mut sheet = Self::default();
        for ((number, piece), offset) in (first..).zip(&pattern.pieces).zip(offsets(pattern)) {
            sheet.pieces.push(LaidPiece::new(piece, number, offset));
            for (id, line) in piece.edges() {
                let twin = Some(line.mapped(|point| piece.across_fold(point)));
                let twin = twin.filter(|twin| (twin.track().at(0.5) - line.track().at(0.5)).norm() > 1e-6);
                for (mirrored, line) in [(false, line)].into_iter().chain(twin.as_ref().map(|twin| (true, twin))) {
                    let has_cloth_on_left = pattern.has_cloth_on_left(&Stretch { mirrored, ..Stretch::along(id) });
                    let track = line.mapped(|point| point + offset).track();
                    sheet.edges.push(LaidEdge { piece: piece.id, id, mirrored, has_cloth_on_left, track });
                }
            }
        }
        let lines = |seam: &selvedge_pattern::Seam| seam.stretches().map(|stretch| sheet.line_of(stretch)).collect();
        Self { seams: pattern.seams.iter().map(|seam| (seam.id, lines(seam))).collect(), ..sheet }
    }

    pub fn piece(&self, id: PieceId) -> Option<&LaidPiece> {
        self.pieces.iter().find(|piece| piece.id == id)
    }

    pub fn offset_of(&self, id: PieceId) -> Option<Vector2<f64>> {
        self.piece(id).map(|piece| piece.offset)
    }

    pub fn place_of(&self, spot: &Spot) -> Option<Point2<f64>> {
        self.offset_of(spot.piece).map(|offset| spot.point + offset)
    }

    /// The uppermost piece that has cloth there, or else the one whose hole it is.
    pub fn piece_at(&self, place: &Point2<f64>) -> Option<PieceId> {
        let round = || self.pieces.iter().rfind(|piece| encloses(&piece.cuts[0], place)).map(|piece| piece.id);
        self.spot_at(place).map(|spot| spot.piece).or_else(round)
    }

    /// `None` where there is no cloth.
    pub fn spot_at(&self, place: &Point2<f64>) -> Option<Spot> {
        let piece = self.pieces.iter().rfind(|piece| piece.covers(place))?;
        Some(Spot { piece: piece.id, point: place - piece.offset })
    }

    /// The first piece whose cloth the line runs over. An edge is not enough.
    pub fn piece_under(&self, line: &[Point2<f64>]) -> Option<PieceId> {
        let along = |&[from, to]: &[Point2<f64>; 2]| {
            (0..TRIALS).map(move |step| from.lerp(&to, f64::from(step) / f64::from(TRIALS)))
        };
        let mut places = line.array_windows().flat_map(along).chain(line.last().copied());
        let is_clear = |place: &Point2<f64>| self.edges.iter().all(|edge| edge.track.nearest(place).1 > ON_AN_EDGE_M);
        places.find_map(|place| self.spot_at(&place).filter(|_| is_clear(&place))).map(|spot| spot.piece)
    }

    /// A slit along a fold is its own twin.
    pub fn edge_of(&self, stretch: &Stretch) -> Option<&LaidEdge> {
        self.edges.iter().filter(|edge| edge.id == stretch.edge).min_by_key(|edge| edge.mirrored != stretch.mirrored)
    }

    /// In the stretch's own direction. Empty if there is no such edge.
    pub fn line_of(&self, stretch: &Stretch) -> Line {
        self.edge_of(stretch).map_or_else(Vec::new, |edge| edge.track.part(stretch.from, stretch.to))
    }
}

impl LaidPiece {
    fn new(half: &Piece, number: usize, offset: Vector2<f64>) -> Self {
        let piece = half.whole();
        let moved = |line: &[Point2<f64>]| -> Line { line.iter().map(|place| place + offset).collect() };
        let line = |edges: &[Edge]| {
            let mut line: Line = edges.iter().flat_map(|edge| moved(edge.track().points())).collect();
            line.dedup();
            line
        };
        let slits = piece.slits.iter().map(|slit| line(std::slice::from_ref(&slit.line)));
        let folds = piece.folds.iter().map(|fold| [fold.start, fold.end]);
        let (fill, [low, high]) = (piece.fill(), piece.bounds());
        let (along, size) = (Vector2::new(piece.grain.cos(), piece.grain.sin()), high - low);
        let half_arrow = along * 0.22 * (size.x / along.x.abs()).min(size.y / along.y.abs());
        let middle = middle_of(&fill).unwrap_or(nalgebra::center(&low, &high));
        let fold = half.fold().map(|fold| [fold.start, fold.end]);
        let mut laid = Self {
            id: piece.id,
            number,
            name: piece.name.clone(),
            offset,
            bounds: [low + offset, high + offset],
            cuts: std::iter::once(&piece.outline).chain(&piece.holes).map(|edges| line(edges)).chain(slits).collect(),
            folds: folds.chain(fold).map(|ends| moved(&ends)).collect(),
            marks: piece.marks.iter().map(|mark| moved(mark)).collect(),
            grain: [middle + offset - half_arrow, middle + offset + half_arrow],
            fill: fill.into_iter().map(|corners| corners.map(|corner| corner + offset)).collect(),
            holes: piece.holes.len(),
        };
        laid.grain = laid.room_for(half_arrow, fold.map(|ends| moved(&ends))).unwrap_or(laid.grain);
        laid
    }

    /// A place for the grain arrow that is all on cloth. It is halved where that helps, and on a slanting
    /// strip cut shorter still.
    fn room_for(&self, half_arrow: Vector2<f64>, fold: Option<Line>) -> Option<[Point2<f64>; 2]> {
        let (middle, size) = (nalgebra::center(&self.grain[0], &self.grain[1]), self.bounds[1] - self.bounds[0]);
        let places = ARROW_PLACES.iter().map(|&shares| middle + size.component_mul(&Vector2::from(shares)));
        let is_clear = |place: &Point2<f64>| {
            self.cuts[1..].iter().chain(&fold).all(|line| distance_from(line, place) > CLEARANCE * size.min())
        };
        let arrows = |place: Point2<f64>| [half_arrow, half_arrow / 2.0].map(|half| [place - half, place + half]);
        let is_on_cloth =
            |[from, to]: &[Point2<f64>; 2]| (0..=8).all(|step| self.covers(&from.lerp(to, f64::from(step) / 8.0)));
        places.filter(is_clear).flat_map(arrows).find(is_on_cloth).or_else(|| {
            let widest = middle_of(&[*self.fill.iter().max_by(|a, b| area_of(a).total_cmp(&area_of(b)))?])?;
            let halves = (1..MOST_HALVINGS).map(|times| half_arrow / 2_f64.powi(times));
            halves.map(|half| [widest - half, widest + half]).find(is_on_cloth)
        })
    }

    pub fn holes(&self) -> &[Line] {
        &self.cuts[1..=self.holes]
    }

    pub fn covers(&self, place: &Point2<f64>) -> bool {
        encloses(&self.cuts[0], place) && !self.holes().iter().any(|hole| encloses(hole, place))
    }
}

/// The nearest point of a straight step.
pub(crate) fn foot([from, to]: &[Point2<f64>; 2], point: &Point2<f64>) -> Point2<f64> {
    let share = (point - from).dot(&(to - from)) / (to - from).norm_squared().max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0))
}

/// A line may be one point, as a notch is.
pub(crate) fn distance_from(line: &[Point2<f64>], point: &Point2<f64>) -> f64 {
    let feet = line.array_windows().map(|step| foot(step, point)).chain(line.first().copied());
    feet.map(|foot| (foot - point).norm()).fold(f64::INFINITY, f64::min)
}

pub(crate) fn area_of([a, b, c]: &[Point2<f64>; 3]) -> f64 {
    (b - a).perp(&(c - a)).abs() / 2.0
}

fn middle_of(triangles: &[[Point2<f64>; 3]]) -> Option<Point2<f64>> {
    let moment =
        |corners: &[Point2<f64>; 3]| corners.iter().map(|at| at.coords).sum::<Vector2<f64>>() * area_of(corners);
    let whole = triangles.iter().map(area_of).sum::<f64>();
    (whole > 0.0).then(|| (triangles.iter().map(moment).sum::<Vector2<f64>>() / (3.0 * whole)).into())
}
