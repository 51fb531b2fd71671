//! Lines of the pattern as cords laid on the drape, so that folds and the body hide them as they would a real one.

use std::f64::consts::TAU;

use nalgebra::{Point2, Point3, Vector3};
use selvedge_geometry::{Mesh, shapes};
use selvedge_pattern::{PieceId, Spot};
use selvedge_project::records::Drape;

use crate::chart::Chart;
use crate::sheet::{Line, Sheet};
use crate::{Result, Work, evidence, outfit};

const STEP_M: f64 = 0.008;
const SIDES: u32 = 6;
/// A line of one point is a bead, this many times as thick as a cord.
const BEAD: f64 = 2.0;
const SEAM_RADIUS_M: f64 = 0.006;
const MARK_RADIUS_M: f64 = 0.0025;
const SELECTED_RADIUS_M: f64 = 0.007;
const INK: [u8; 3] = [35, 35, 35];

pub struct Cord {
    pub points: Vec<Point3<f64>>,
    pub radius_m: f64,
    pub colour: [u8; 3],
}

/// The drape's drawn lines and pins, its seams by their evidence if that is asked for, and some `selected` lines on
/// the sheet of one garment.
pub fn lines_on_drape(
    work: &Work,
    stored: &Drape,
    with_seams: bool,
    (chosen, selected, selected_colour): (usize, &[(PieceId, Line)], [u8; 3]),
) -> Result<Vec<Cord>> {
    let (chart, mut cords) = (Chart::of(work, stored)?, Vec::new());
    for (index, garment) in stored.made_from.garments.iter().enumerate() {
        let draft = outfit::draft(work, garment)?;
        let (pattern, sheet) = (draft.pattern(), Sheet::new(draft.pattern(), 0));
        let mut lay = |piece: PieceId, line: &[Point2<f64>], radius_m, colour| {
            let runs = lifted(&chart, (index, &sheet), piece, line).into_iter();
            cords.extend(runs.map(|points| Cord { points, radius_m, colour }));
        };
        for piece in &sheet.pieces {
            piece.marks.iter().filter(|mark| mark.len() > 1).for_each(|mark| lay(piece.id, mark, MARK_RADIUS_M, INK));
        }
        for spot in pattern.pins.iter().flat_map(|pin| pin.spots()) {
            lay(spot.piece, sheet.place_of(&spot).as_slice(), SEAM_RADIUS_M, INK);
        }
        for seam in pattern.seams.iter().filter(|_| with_seams) {
            for (stretch, edge) in seam.sides[0].stretches.iter().filter_map(|one| Some((one, sheet.edge_of(one)?))) {
                lay(edge.piece, &sheet.line_of(stretch), SEAM_RADIUS_M, evidence::colour(seam.evidence.standing));
            }
        }
        for (piece, line) in selected.iter().filter(|_| index == chosen) {
            lay(*piece, line, SELECTED_RADIUS_M, selected_colour);
        }
    }
    Ok(cords)
}

/// A line on a garment's sheet as it runs on the cloth, broken where it leaves that.
pub fn lifted(
    chart: &Chart,
    (garment, sheet): (usize, &Sheet),
    piece: PieceId,
    line: &[Point2<f64>],
) -> Vec<Vec<Point3<f64>>> {
    let offset = sheet.offset_of(piece).unwrap_or_default();
    let lift = |place: Point2<f64>| chart.locate(garment, &Spot { piece, point: place - offset });
    let points: Vec<_> = in_steps(line).map(|place| lift(place).map(|on| chart.point(&on))).collect();
    let runs = points.split(Option::is_none).filter(|run| run.len() >= line.len().clamp(1, 2));
    runs.map(|run| run.iter().flatten().copied().collect()).collect()
}

fn in_steps(line: &[Point2<f64>]) -> impl Iterator<Item = Point2<f64>> + '_ {
    let steps = line.array_windows().flat_map(|[from, to]| {
        let count = ((to - from).norm() / STEP_M).ceil();
        (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
    });
    steps.chain(line.last().copied())
}

/// One mesh of them all, with a colour at each vertex.
pub fn cords(all: &[Cord]) -> Mesh {
    let mut whole = Mesh::new(Vec::new(), Vec::new());
    for cord in all {
        let (shape, shift) = match cord.points[..] {
            [] => continue,
            [point] => (shapes::sphere(BEAD * cord.radius_m, SIDES), point.coords),
            _ => (tube(cord), Vector3::zeros()),
        };
        let first = whole.positions.len() as u32;
        whole.triangles.extend(shape.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        whole.positions.extend(shape.points().map(|point| (point + shift).cast::<f32>()));
        whole.colours.resize(whole.positions.len(), cord.colour);
    }
    whole
}

fn tube(Cord { points, radius_m, .. }: &Cord) -> Mesh {
    let (last, mut across) = (points.len() - 1, Vector3::new(0.3, 0.5, 0.8));
    let frames: Vec<_> = (0..=last)
        .map(|at| {
            let along =
                (points[(at + 1).min(last)] - points[at.saturating_sub(1)]).try_normalize(0.0).unwrap_or(Vector3::x());
            across = (across - along * along.dot(&across)).try_normalize(0.0).unwrap_or(across);
            [across, along.cross(&across)]
        })
        .collect();
    shapes::sheet(SIDES, last as u32, |round, along| {
        let (at, (sine, cosine)) = ((along * last as f64).round() as usize, (TAU * round).sin_cos());
        points[at] + (frames[at][0] * cosine + frames[at][1] * sine) * *radius_m
    })
}
