//! A garment's pieces laid side by side, as lines and triangles to draw.

use nalgebra::{Point2, Vector2};
use selvedge_pattern::{Pattern, PatternMesh, Piece, PieceId, SeamId, Stretch, encloses};
use selvedge_project::records::Outfit;

use crate::{Footprint, Result, Work, outfit};

/// The fill only has to follow the outlines to the eye.
const FILL_EDGE_M: f64 = 0.015;
const STEPS_A_STRETCH: u32 = 48;

pub type Line = Vec<Point2<f64>>;

#[derive(Default)]
pub struct Sheet {
    pub pieces: Vec<LaidPiece>,
    /// Each stretch that each seam runs along.
    pub seams: Vec<(SeamId, Vec<Line>)>,
}

pub struct LaidPiece {
    pub id: PieceId,
    /// Its place among all the outfit's pieces, as in the drape.
    pub number: usize,
    pub name: String,
    /// The outline first, then holes and slits.
    pub cuts: Vec<Line>,
    pub folds: Vec<Line>,
    pub grain: [Point2<f64>; 2],
    pub fill: Vec<[Point2<f64>; 3]>,
}

impl Footprint for Sheet {
    fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| size_of_val(&piece.fill[..])).sum()
    }
}

impl Sheet {
    /// Of the garment at `index`, counted from the innermost. Empty if there is none.
    pub fn of(work: &Work, outfit: &Outfit, index: usize) -> Result<Self> {
        let drafts = outfit.garments.iter().map(|garment| outfit::draft(work, garment)).collect::<Result<Vec<_>>>()?;
        let Some(draft) = drafts.get(index) else { return Ok(Self::default()) };
        let pattern = draft.pattern().opened_out();
        let (offsets, first) = (
            selvedge_formats::pattern::lay_out(&pattern),
            drafts[..index].iter().map(|under| under.pattern().pieces.len()).sum(),
        );
        let mesh = PatternMesh::new(&pattern, FILL_EDGE_M).ok();
        let laid = |(number, (piece, offset)): (usize, (&Piece, &Vector2<f64>))| {
            LaidPiece::new(piece, number, offset, mesh.as_ref())
        };
        let lines = |seam: &selvedge_pattern::Seam| {
            seam.stretches().filter_map(|stretch| line_of(&pattern, &offsets, stretch)).collect()
        };
        Ok(Self {
            pieces: (first..).zip(pattern.pieces.iter().zip(&offsets)).map(laid).collect(),
            seams: pattern.seams.iter().map(|seam| (seam.id, lines(seam))).collect(),
        })
    }

    pub fn piece_at(&self, place: &Point2<f64>) -> Option<PieceId> {
        self.pieces.iter().find(|piece| encloses(&piece.cuts[0], place)).map(|piece| piece.id)
    }
}

fn line_of(pattern: &Pattern, offsets: &[Vector2<f64>], stretch: &Stretch) -> Option<Line> {
    let (piece, edge) = pattern.edge(stretch.edge)?;
    let (track, offset) = (edge.track(), offsets[pattern.pieces.iter().position(|other| other.id == piece.id)?]);
    let share = |step: u32| stretch.from + (stretch.to - stretch.from) * f64::from(step) / f64::from(STEPS_A_STRETCH);
    Some((0..=STEPS_A_STRETCH).map(|step| track.at(share(step)) + offset).collect())
}

impl LaidPiece {
    fn new(piece: &Piece, number: usize, offset: &Vector2<f64>, mesh: Option<&PatternMesh>) -> Self {
        let line = |edges: &[selvedge_pattern::Edge]| -> Line {
            let mut line: Line =
                edges.iter().flat_map(|edge| edge.track().points().to_vec()).map(|place| place + offset).collect();
            line.dedup();
            line
        };
        let slits = piece.slits.iter().map(|slit| line(std::slice::from_ref(&slit.line)));
        let meshed = mesh.and_then(|mesh| Some((mesh, mesh.pieces.iter().find(|meshed| meshed.id == piece.id)?)));
        let triangles = meshed.iter().flat_map(|(mesh, meshed)| {
            mesh.triangles[meshed.triangles.clone()]
                .iter()
                .map(|triangle| triangle.map(|vertex| mesh.flat[vertex as usize] + offset))
        });
        let fill: Vec<_> = triangles.collect();
        let [low, high] = piece.bounds();
        let middle = match fill.len() {
            0 => nalgebra::center(&low, &high) + offset,
            count => (fill.iter().map(|corners| corners[0].coords).sum::<Vector2<f64>>() / count as f64).into(),
        };
        let (along, size) = (Vector2::new(piece.grain.cos(), piece.grain.sin()), high - low);
        let half = along * 0.22 * (size.x / along.x.abs()).min(size.y / along.y.abs());
        // Off the middle, where a neck opening is likely to be.
        let beside = middle - Vector2::y() * 0.25 * size.y;
        let middle =
            if piece.holes.len() + piece.slits.len() > 0 && piece.covers(&(beside - offset)) { beside } else { middle };
        Self {
            id: piece.id,
            number,
            name: piece.name.clone(),
            cuts: std::iter::once(&piece.outline).chain(&piece.holes).map(|edges| line(edges)).chain(slits).collect(),
            folds: piece.folds.iter().map(|fold| vec![fold.start + offset, fold.end + offset]).collect(),
            grain: [middle - half, middle + half],
            fill,
        }
    }
}
