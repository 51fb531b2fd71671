//! Lets a sewn garment fall and come to rest, clear of itself and of the body.

use super::fitting::{Fitting, PUTTING_ON};
use super::inspect::Crossings;
use crate::DrapeError;
use crate::lanes::Vector;
use crate::solver::{Conditions, Handling, RestWatch, Solver, set_after};

const STEPS_TO_A_FRAME: usize = 64;
/// A garment is eased until its tightest part is strained less than this, or two frames have left it no looser than
/// `STILL_EASING` of what it was.
const EASY_STRAIN: f32 = 0.02;
const STILL_EASING: f32 = 0.98;
const EASING_FRAMES: std::ops::Range<usize> = 6..40;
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

pub struct Settled {
    /// For each node.
    pub positions: Vec<Vector>,
    pub at_rest: bool,
    pub crossings: Crossings,
}

impl Fitting<'_> {
    /// The solver for the sewn garment, from a position for each node.
    pub fn wear(&self, positions: &[Vector], handling: Handling) -> Solver {
        let layers_kept = self.wearer.is_inside_the_layers();
        let conditions = Conditions { arms_ignored: true, layers_kept, ..Conditions::NATURAL };
        Solver::new(&self.garment.sewn(positions, &self.obstacle), handling, conditions, &self.obstacle)
    }

    /// Lets the garment drop on to the body, and returns a position for each node.
    pub fn fall(&mut self, positions: &[Vector]) -> Result<Vec<Vector>, DrapeError> {
        let (mut solver, mut seconds) = (self.wear(positions, Handling::Wearing), 0.0);
        self.ease(&mut solver)?;
        while seconds < FALLEN_S && solver.steps() < MOST_STEPS {
            seconds += self.hang(&mut solver, seconds);
            self.show("Settling", PUTTING_ON, &self.garment.unwelded(&solver.positions()))?;
        }
        Ok(solver.positions())
    }

    /// `fallen` is whether the garment starts much as it will hang, so that it needs less time to find its folds.
    pub fn settle(&mut self, solver: &mut Solver, fallen: bool) -> Result<Settled, DrapeError> {
        self.ease(solver)?;
        let (mut watch, mut seconds, mut last_clear) = (RestWatch::new(REST_TOLERANCE_M), 0.0, 0.0);
        let (mut stand_offs, mut shown) = (0, 0.0_f32);
        loop {
            solver.conditions.set = set_after(seconds + if fallen { FALLEN_S } else { 0.0 });
            let lapse = self.hang(solver, seconds);
            seconds += lapse;
            let positions = solver.positions();
            let vertices = self.garment.unwelded(&positions);
            watch.note(lapse, &positions);
            shown = shown.max(0.2 * (seconds / FALLEN_S).min(1.0) + 0.55 * watch.share_done());
            self.show("Settling", PUTTING_ON + shown, &vertices)?;
            self.check_held(&vertices)?;
            if seconds >= FALLEN_S && solver.conditions.arms_ignored {
                self.check_fit(&vertices)?;
                solver.conditions.arms_ignored = false;
                self.stand_off(solver, &self.crossings(&positions));
            }
            if solver.crossings() == 0 {
                last_clear = seconds;
            }
            // The order of layers does not hold where a sleeve lies on a belt, so it gets only half the time.
            solver.conditions.layers_kept &= seconds - last_clear < LONGEST_TANGLE_S / 2.0;
            let given_up =
                seconds > LONGEST_S || seconds - last_clear > LONGEST_TANGLE_S || solver.steps() > MOST_STEPS;
            if given_up || watch.is_at_rest() && seconds >= FALLEN_S && solver.crossings() == 0 {
                self.check_fit(&vertices)?;
                let crossings = self.crossings(&positions);
                if given_up || stand_offs == MOST_STAND_OFFS || crossings.is_empty() {
                    return Ok(Settled { positions, at_rest: watch.is_at_rest(), crossings });
                }
                self.stand_off(solver, &crossings);
                (watch, stand_offs) = (RestWatch::new(REST_TOLERANCE_M), stand_offs + 1);
            }
        }
    }

    /// Lets a tight garment slide to where it fits best while it stiffens, as a wearer shrugs it into place.
    /// Friction would lock in the strain of sewing.
    fn ease(&mut self, solver: &mut Solver) -> Result<(), DrapeError> {
        (solver.conditions.gravity, solver.conditions.friction) = (0.0, 0.0);
        let mut strains = Vec::new();
        for frame in 0..EASING_FRAMES.end {
            let vertices = self.garment.unwelded(&solver.positions());
            let (_, strain) = self.tightest(&vertices);
            if strain < EASY_STRAIN || frame >= EASING_FRAMES.start && strain > STILL_EASING * strains[frame - 2] {
                break;
            }
            strains.push(strain);
            self.show("Settling", PUTTING_ON, &vertices)?;
            solver.run(STEPS_TO_A_FRAME, &self.obstacle);
        }
        solver.conditions.friction = 1.0;
        Ok(())
    }

    /// Runs for one frame from the time `seconds`, and returns the time that passed.
    pub fn hang(&self, solver: &mut Solver, seconds: f32) -> f32 {
        solver.conditions.gravity = (0.2 + seconds / WEIGHTING_S).min(1.0);
        solver.run(STEPS_TO_A_FRAME, &self.obstacle)
    }

    fn stand_off(&self, solver: &mut Solver, crossings: &Crossings) {
        let mut nodes: Vec<_> =
            crossings.with_body.iter().flat_map(|&triangle| self.garment.nodes_of(triangle)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes.into_iter().for_each(|node| solver.stand_off(node, STAND_OFF_M));
        solver.look_again(&self.obstacle);
    }
}
