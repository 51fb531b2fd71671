//! Lets a sewn garment fall and come to rest, and then makes sure that it crosses nothing.

use super::fitting::Fitting;
use super::maps::face_strain;
use crate::DrapeError;
use crate::crossings::CrossingTest;
use crate::lanes::Vector;
use crate::solver::{Conditions, Handling, RestWatch, Solver, set_after};

pub const STEPS_TO_A_FRAME: usize = 64;
/// Times are the solver's. Weight comes on gradually, while the cloth stiffens to bear it.
const WEIGHTING_S: f32 = 0.1;
/// By now a skirt has dropped clear of the arms, and the cloth has its true stiffness.
const FALLEN_S: f32 = 0.7;
const LONGEST_S: f32 = 15.0;
/// How long cloth may stay tangled before it is given up.
const LONGEST_TANGLE_S: f32 = 4.0;
/// Very stiff cloth on a fine mesh takes steps so short that its time would never run out.
const MOST_STEPS: usize = 400_000;
const REST_TOLERANCE_M: f32 = 0.0008;
/// Where a small feature of the body still pokes through, the cloth is kept this much further off, a few times over.
const STAND_OFF_M: f32 = 0.001;
const MOST_STAND_OFFS: usize = 6;
/// Woven cloth tears at about this strain. One stray face does not count, and this share of a piece does.
const TEARING_STRAIN: f32 = 0.2;
const TEARING_SHARE: f32 = 0.05;

pub struct Settled {
    /// For each node.
    pub positions: Vec<Vector>,
    pub at_rest: bool,
    /// Pairs of triangles, and triangles.
    pub crossed: Vec<[usize; 2]>,
    pub in_body: Vec<usize>,
}

impl Fitting<'_> {
    /// The solver for the sewn garment, from a position for each node.
    pub fn wear(&self, positions: &[Vector]) -> Solver {
        let layers_kept = self.wearer.is_inside_the_layers();
        let conditions = Conditions { arms_ignored: true, layers_kept, ..Conditions::NATURAL };
        Solver::new(&self.garment.sewn(positions, &self.obstacle), Handling::Wearing, conditions, &self.obstacle)
    }

    /// Lets the garment drop on to the body, and returns a position for each node.
    pub fn fall(&mut self, positions: &[Vector]) -> Result<Vec<Vector>, DrapeError> {
        let (mut solver, mut seconds) = (self.wear(positions), 0.0);
        while seconds < FALLEN_S && solver.steps() < MOST_STEPS {
            seconds += self.hang(&mut solver, seconds);
            self.show("Settling", 0.25, &self.garment.unwelded(&solver.positions()))?;
        }
        Ok(solver.positions())
    }

    /// Runs for one frame from the time `seconds`, and returns the time that passed.
    pub fn hang(&self, solver: &mut Solver, seconds: f32) -> f32 {
        solver.conditions.gravity = (0.2 + seconds / WEIGHTING_S).min(1.0);
        solver.conditions.set = set_after(seconds);
        solver.run(STEPS_TO_A_FRAME, &self.obstacle)
    }

    pub fn settle(&mut self, solver: &mut Solver) -> Result<Settled, DrapeError> {
        let (mut watch, mut seconds, mut last_clear) = (RestWatch::new(REST_TOLERANCE_M), 0.0, 0.0);
        let (mut stand_offs, mut shown) = (0, 0.0_f32);
        loop {
            let lapse = self.hang(solver, seconds);
            seconds += lapse;
            let positions = solver.positions();
            let vertices = self.garment.unwelded(&positions);
            watch.note(lapse, positions);
            shown = shown.max(0.2 * (seconds / FALLEN_S).min(1.0) + 0.55 * watch.share_done());
            self.show("Settling", 0.25 + shown, &vertices)?;
            self.check_held(&vertices)?;
            if seconds >= FALLEN_S && solver.conditions.arms_ignored {
                self.check_fit(&vertices)?;
                solver.conditions = Conditions::NATURAL;
                solver.look_again(&self.obstacle);
            }
            if solver.crossings() == 0 {
                last_clear = seconds;
            }
            let out_of_time =
                seconds > LONGEST_S || seconds - last_clear > LONGEST_TANGLE_S || solver.steps() > MOST_STEPS;
            if !(out_of_time || watch.is_at_rest() && seconds >= FALLEN_S && solver.crossings() == 0) {
                continue;
            }
            self.check_fit(&vertices)?;
            let settled = self.inspect(solver.positions(), watch.is_at_rest());
            if out_of_time || stand_offs == MOST_STAND_OFFS || settled.crossed.is_empty() && settled.in_body.is_empty()
            {
                return Ok(settled);
            }
            let mut nodes: Vec<_> = settled.in_body.iter().flat_map(|&triangle| self.nodes_of(triangle)).collect();
            nodes.sort_unstable();
            nodes.dedup();
            nodes.into_iter().for_each(|node| solver.stand_off(node, STAND_OFF_M));
            solver.look_again(&self.obstacle);
            (watch, stand_offs) = (RestWatch::new(REST_TOLERANCE_M), stand_offs + 1);
        }
    }

    fn nodes_of(&self, triangle: usize) -> [u32; 3] {
        self.garment.mesh.triangles[triangle].map(|vertex| self.garment.node_of[vertex as usize])
    }

    fn inspect(&self, positions: Vec<Vector>, at_rest: bool) -> Settled {
        let triangles: Vec<_> =
            (0..self.garment.mesh.triangles.len()).map(|triangle| self.nodes_of(triangle)).collect();
        let (test, obstacle) = (CrossingTest::new(&positions, &triangles), &self.obstacle);
        let in_body = self.body.map_or_else(Vec::new, |body| test.with_body(body, |at| obstacle.is_in_body(at)));
        Settled { crossed: test.with_itself(), in_body, positions, at_rest }
    }

    fn check_held(&self, vertices: &[Vector]) -> Result<(), DrapeError> {
        let lowest = self.lowest_hold;
        let highest =
            |range: &std::ops::Range<usize>| vertices[range.clone()].iter().map(|at| at.y).fold(f32::MIN, f32::max);
        let mut tops = vec![f32::MIN; self.garment.mesh.pieces.len()];
        for (piece, &part) in self.garment.mesh.pieces.iter().zip(&self.garment.part_of) {
            tops[part as usize] = tops[part as usize].max(highest(&piece.vertices));
        }
        let fallen =
            self.garment.mesh.pieces.iter().zip(&self.garment.part_of).find(|(_, part)| tops[**part as usize] < lowest);
        fallen.map_or(Ok(()), |(piece, _)| Err(DrapeError::FallsOff(piece.name.clone())))
    }

    fn check_fit(&self, vertices: &[Vector]) -> Result<(), DrapeError> {
        let strain_of = |piece: usize| {
            let mut strains: Vec<_> = self.garment.faces(piece).map(|face| face_strain(&face, vertices)).collect();
            let rank = ((TEARING_SHARE * strains.len() as f32) as usize + 4).min(strains.len() - 1);
            (*strains.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1, piece)
        };
        let worst = (0..self.garment.mesh.pieces.len()).map(strain_of).max_by(|a, b| a.0.total_cmp(&b.0));
        worst.filter(|worst| worst.0 > TEARING_STRAIN).map_or(Ok(()), |(strain, piece)| {
            let piece = self.garment.mesh.pieces[piece].name.clone();
            Err(DrapeError::TooSmall { piece, percent: 100.0 * f64::from(strain) })
        })
    }
}
