//! Draws the seams shut round the body, with no weight and no friction, so that the cloth can slide into place.

use super::fitting::{Fitting, PUTTING_ON};
use super::shoulders::shoulder_heights;
use crate::DrapeError;
use crate::lanes::Vector;
use crate::solver::{Conditions, Handling, Sheet, Solver};

/// In edges a step: how fast the longest thread is drawn in.
const DRAWING_SPEED: f32 = 0.024;
const STEPS_TO_A_FRAME: usize = 16;
const FEWEST_FRAMES: usize = 16;
/// How long seams are given to catch up with their threads.
const MOST_CLOSING_FRAMES: usize = 120;
/// In edges: a gap that counts as closed, and the widest that may still be welded shut.
const CLOSED: f32 = 0.15;
const WELDABLE: f32 = 1.5;
const DRAG: f32 = 20.0;
/// A wrapped start is stretched in places. More drag, for these first steps, keeps it from flying into itself.
const EASING_DRAG: f32 = 300.0;
const EASING_STEPS: f32 = 256.0;
/// Flat pieces that have far to go are starched, or they would crumple on the way.
const STARCH: f32 = 50.0;

/// How the pieces stand before they are sewn.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// Flat and well apart.
    Hinted,
    /// Round the body, in order and crossing nothing.
    Wrapped,
}

impl Fitting<'_> {
    /// Takes a position for each vertex, and returns one for each node.
    pub fn sew(&mut self, positions: &[Vector], start: Start) -> Result<Vec<Vector>, DrapeError> {
        let mut sheet = self.garment.unsewn(positions, &self.obstacle);
        if start == Start::Hinted {
            let heights = shoulder_heights(self.garment.mesh, positions, &self.obstacle);
            sheet.threads.iter_mut().zip(heights).for_each(|(thread, over)| thread.over = over);
        }
        let turns = self.garment.layers.len();
        let conditions = Conditions {
            gravity: 0.0,
            friction: 0.0,
            drag: Some(DRAG),
            set: 0.0,
            hand: None,
            arms_ignored: true,
            layers_kept: self.wearer.is_inside_the_layers(),
            slack: vec![1.0; turns],
        };
        let starch = if start == Start::Hinted { STARCH } else { 1.0 };
        let mut solver = Solver::new(&sheet, Handling::Sewing { starch }, conditions, &self.obstacle);
        for turn in 0..turns {
            let steps = longest_thread(&sheet, &solver.positions(), turn) / (DRAWING_SPEED * sheet.edge);
            let frames = (steps as usize / STEPS_TO_A_FRAME).max(FEWEST_FRAMES);
            for frame in 1..=frames + MOST_CLOSING_FRAMES {
                let share = (frame as f32 / frames as f32).min(1.0);
                solver.conditions.slack[turn] = 1.0 - share;
                let easing =
                    if start == Start::Wrapped { (1.0 - solver.steps() as f32 / EASING_STEPS).max(0.0) } else { 0.0 };
                solver.conditions.drag = Some(DRAG + EASING_DRAG * easing);
                solver.run(STEPS_TO_A_FRAME, &self.obstacle);
                let positions = solver.positions();
                self.show("Sewing", PUTTING_ON * (turn as f32 + share) / turns as f32, &positions)?;
                if frame >= frames && longest_thread(&sheet, &positions, turn) < CLOSED * sheet.edge {
                    break;
                }
            }
        }
        let positions = solver.positions();
        self.check_seams(&positions)?;
        Ok(self.garment.welded(&positions))
    }

    pub fn check_seams(&self, positions: &[Vector]) -> Result<(), DrapeError> {
        let stitches = self.garment.mesh.seams.iter().flat_map(|seam| seam.pairs.iter().map(|pair| (seam.id, *pair)));
        let gaps =
            stitches.map(|(seam, [a, b])| ((positions[a as usize] - positions[b as usize]).norm(), seam, [a, b]));
        let widest = gaps.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|widest| widest.0 > WELDABLE * self.garment.edge());
        widest.map_or(Ok(()), |(gap, seam, ends)| {
            let label = self.garment.pattern.seam(seam).map_or_else(|| "a seam".to_owned(), |seam| seam.label());
            let [one, other] = ends.map(|vertex| self.garment.name_at(vertex));
            let seam = if one == other {
                format!("{label}, in \"{one}\",")
            } else {
                format!("{label}, between \"{one}\" and \"{other}\",")
            };
            Err(DrapeError::SeamStaysOpen { seam, gap_cm: 100.0 * f64::from(gap) })
        })
    }
}

/// How much is still to be drawn in.
fn longest_thread(sheet: &Sheet, positions: &[Vector], turn: usize) -> f32 {
    let threads = sheet.threads.iter().filter(|thread| thread.turn == turn);
    threads.map(|thread| thread.span(|node| positions[node as usize]).norm() - thread.length).fold(0.0, f32::max)
}
