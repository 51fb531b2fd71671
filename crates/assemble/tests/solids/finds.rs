//! The objects that the tests share, and how a pose is judged.

use std::sync::LazyLock;

use rayon::prelude::*;
use selvedge_assemble::Pose;
use selvedge_assemble::solid::Piece;
use selvedge_geometry::PointTree;
use selvedge_sample::solids::{Form, SolidFragment, SolidOptions, SolidWear, break_object};

pub struct Find {
    pub fragments: Vec<SolidFragment>,
    pub pieces: Vec<Piece>,
}

pub fn options(form: Form, seed: u64, pieces: usize, wear: SolidWear) -> SolidOptions {
    let (size_mm, wall_mm) = match form {
        Form::Vessel => (55.0, 7.0),
        Form::Slab => (70.0, 15.0),
        Form::Sculpture | Form::Block => (38.0, 0.0),
    };
    SolidOptions { seed, form, pieces, wear, size_mm, wall_mm, ..SolidOptions::default() }
}

pub static POT: LazyLock<Find> = LazyLock::new(|| Find::of(&options(Form::Vessel, 1, 7, SolidWear::WORN)));
pub static SLAB: LazyLock<Find> = LazyLock::new(|| Find::of(&options(Form::Slab, 2, 5, SolidWear::WORN)));
pub static FIGURE: LazyLock<Find> = LazyLock::new(|| Find::of(&options(Form::Sculpture, 3, 4, SolidWear::FRESH)));

impl Find {
    pub fn of(options: &SolidOptions) -> Self {
        let fragments = break_object(options);
        Self {
            pieces: fragments.par_iter().map(|fragment| Piece::describe(&fragment.scan).unwrap()).collect(),
            fragments,
        }
    }

    pub fn a_from_b(&self, a: usize, b: usize) -> Pose {
        self.fragments[a].object_from_scan.inv_mul(&self.fragments[b].object_from_scan)
    }

    /// The piece that shares the most break with the first.
    pub fn neighbour(&self) -> usize {
        (1..self.fragments.len())
            .max_by_key(|&other| self.facing_the_first(other).iter().filter(|&&it| it).count())
            .unwrap()
    }

    /// For each of a piece's vertices, whether it lies within 2 mm of the first piece.
    pub fn facing_the_first(&self, piece: usize) -> Vec<bool> {
        let (tree, pose) = (PointTree::new(&self.fragments[0].scan.positions).unwrap(), self.a_from_b(0, piece).cast());
        self.fragments[piece]
            .scan
            .positions
            .iter()
            .map(|at| tree.nearest(&(pose * at)).distance_squared < 4e-6)
            .collect()
    }

    /// How far a pose puts `b`'s vertices from their true places against `a`, on average.
    pub fn error_mm(&self, a: usize, b: usize, a_from_b: &Pose) -> f64 {
        let (truth, scan) = (self.a_from_b(a, b), &self.fragments[b].scan);
        1e3 * scan.points().map(|at| (a_from_b * at - truth * at).norm()).sum::<f64>() / scan.positions.len() as f64
    }
}
