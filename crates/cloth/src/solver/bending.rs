//! Bending, from a shape operator on each face (Grinspun et al. 2006, with averaged mid-edge normals).
//!
//! The operator is Σ θ·l/(A₁+A₂)·ttᵀ over the face's sides, where θ is the fold at the side and t is its flat normal.
//! Plain hinges would make the stiffness depend on how the mesh lies.

use std::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::prelude::*;
use nalgebra::{Matrix3, SMatrix, Vector3};

use super::layout::Layout;
use super::sheet::{Face, Sheet};
use crate::lanes::{LANES, Row, Wide, Wide3};

/// A face crushed below this share of its area is treated as no smaller, which bounds its stiffness.
const CRUSHED: f32 = 0.6;
/// Until its fibres slip, a fold is stiffer by this many times its own stiffness.
const FOLD_GRIP: f32 = 1.5;

/// For sixteen faces. Side `k` is opposite corner `k`.
#[derive(Clone)]
pub struct Bending {
    /// The symmetric matrix from folds to moments: its diagonal, then the entry that leaves out each side.
    moments: [Row; 6],
    /// The least squared normal that is reckoned with, across each side and then for the face itself.
    least_normal: [Row; 4],
    /// The folds at which the fibres last stuck.
    stuck_at: [Row; 3],
}

impl Default for Bending {
    fn default() -> Self {
        Self { moments: Default::default(), least_normal: [Row([1.0; LANES]); 4], stuck_at: Default::default() }
    }
}

impl Bending {
    /// Fills one lane. Returns a bound on the stiffness at the three corners and the three wings.
    pub fn set(&mut self, lane: usize, sheet: &Sheet, layout: &Layout, index: usize, stiffness: [f32; 3]) -> [f32; 6] {
        let face = layout.faces[index];
        let is_clamped = |face: &Face| face.nodes.iter().all(|&node| sheet.nodes[node as usize].clamped);
        let least_normal = |face: &Face| (2.0 * CRUSHED * face.area()).powi(2).max(1e-24);
        let (mut curvatures, mut slopes) = (Matrix3::zeros(), SMatrix::<f32, 3, 6>::zeros());
        for side in 0..3 {
            let across = layout.neighbours.across(index, side).map(|(other, corner)| (layout.faces[other], corner));
            let other = across.map_or(face, |(other, _)| other);
            let along = (face.flat[(side + 2) % 3] - face.flat[(side + 1) % 3]).normalize();
            let area = face.area() + if is_clamped(other) { 0.0 } else { other.area() };
            let shape = Vector3::new(along.y * along.y, along.x * along.x, -along.x * along.y);
            curvatures.set_column(side, &(shape * face.side(side) / area));
            self.least_normal[side].0[lane] = least_normal(other);
            for (leaf, corner, column) in [(face, side, side)].into_iter().chain(across.map(|(f, c)| (f, c, 3 + side)))
            {
                let (slope, foot) = slope_and_foot(leaf, corner, face.ends(side)[0]);
                slopes[(side, column)] += slope;
                slopes[(side, (side + 1) % 3)] -= slope * (1.0 - foot);
                slopes[(side, (side + 2) % 3)] -= slope * foot;
            }
        }
        self.least_normal[3].0[lane] = least_normal(face);
        let area = if is_clamped(face) { 0.0 } else { face.area() };
        let mut moments = curvatures.transpose() * Matrix3::from_diagonal(&stiffness.into()) * curvatures * area;
        // A free side carries no moment: it takes whichever fold costs least.
        for side in (0..3).filter(|&side| layout.neighbours.across(index, side).is_none()) {
            let column = moments.column(side).into_owned();
            if column[side] > 0.0 {
                moments -= column * (column.transpose() / column[side]);
            }
            moments.column_mut(side).fill(0.0);
            moments.row_mut(side).fill(0.0);
        }
        for side in 0..3 {
            self.moments[side].0[lane] = moments[(side, side)];
            self.moments[3 + side].0[lane] = moments[((side + 1) % 3, (side + 2) % 3)];
        }
        moments += Matrix3::from_diagonal(&moments.diagonal()) * FOLD_GRIP;
        (slopes.transpose() * moments * slopes).abs().column_sum().into()
    }

    /// The forces on the corners and on the wings. Fibres slip once a fold has `set` in it.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        set: f32,
        corners: &[Wide3<S>; 3],
        wings: &[Wide3<S>; 3],
    ) -> [[Wide3<S>; 3]; 2] {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let own_slope = normal * normal.norm_squared().max(self.least_normal[3].load(simd)).recip();
        let hinges = [
            Hinge::new(corners[1], corners[2], wings[0], normal),
            Hinge::new(corners[2], corners[0], wings[1], normal),
            Hinge::new(corners[0], corners[1], wings[2], normal),
        ];
        let [mut forces, mut on_wings] = [[Wide3::splat(simd, Vector3::zeros()); 3]; 2];
        for side in 0..3 {
            let (hinge, start, end) = (&hinges[side], (side + 1) % 3, (side + 2) % 3);
            let coupled = self.moments[3 + end].load(simd) * hinges[start].fold;
            let coupled = self.moments[3 + start].load(simd).mul_add(hinges[end].fold, coupled);
            let strained = (hinge.fold - self.stuck_at[side].load(simd)).min(set / FOLD_GRIP).max(-set / FOLD_GRIP);
            self.stuck_at[side].store(hinge.fold - strained);
            let fold = strained.mul_add(FOLD_GRIP, hinge.fold);
            let lever = -self.moments[side].load(simd).mul_add(fold, coupled) * hinge.length;
            let on_corner = own_slope * lever;
            let on_wing = hinge.normal * (lever / hinge.normal.norm_squared().max(self.least_normal[side].load(simd)));
            let per_length = hinge.along.norm_squared().max(1e-14).recip();
            let corner_foot = ((corners[side] - corners[start]).dot(hinge.along) * per_length).max(-1.0).min(2.0);
            let wing_foot = ((wings[side] - corners[start]).dot(hinge.along) * per_length).max(-1.0).min(2.0);
            let off_end = (on_corner * corner_foot).plus(on_wing, wing_foot);
            forces[side] = forces[side] + on_corner;
            forces[end] = forces[end] - off_end;
            forces[start] = forces[start] + off_end - on_corner - on_wing;
            on_wings[side] = on_wing;
        }
        [forces, on_wings]
    }
}

/// How fast a fold grows as `corner` rises, and where the corner's foot is along the side, from the node `start`.
fn slope_and_foot(face: &Face, corner: usize, start: u32) -> (f32, f32) {
    let (from, to) = (face.flat[(corner + 1) % 3], face.flat[(corner + 2) % 3]);
    let foot = (face.flat[corner] - from).dot(&(to - from)) / (to - from).norm_squared();
    (face.side(corner) / (2.0 * face.area()), if face.ends(corner)[0] == start { foot } else { 1.0 - foot })
}

struct Hinge<S: Simd> {
    along: Wide3<S>,
    length: Wide<S>,
    /// Of the face across, turned to agree with this one's.
    normal: Wide3<S>,
    fold: Wide<S>,
}

impl<S: Simd> Hinge<S> {
    #[inline(always)]
    fn new(start: Wide3<S>, end: Wide3<S>, wing: Wide3<S>, own_normal: Wide3<S>) -> Self {
        let (along, out) = (end - start, wing - start);
        let (length, normal) = (along.norm_squared().sqrt(), out.cross(along));
        Self { along, length, normal, fold: angle(length * own_normal.dot(out), own_normal.dot(normal)) }
    }
}

/// `atan2`, within a thousandth of its value.
#[inline(always)]
fn angle<S: Simd>(sine: Wide<S>, cosine: Wide<S>) -> Wide<S> {
    let (rise, run) = (sine.abs(), cosine.abs());
    let ratio = rise.min(run) / rise.max(run).max(1e-30);
    let square = ratio * ratio;
    let octant = ratio * square.mul_add(square.mul_add(square * -0.041_2 + 0.150_1, -0.323_5), 1.0);
    let quadrant = rise.simd_gt(run).select(-octant + FRAC_PI_2, octant);
    cosine.simd_lt(0.0).select(-quadrant + PI, quadrant).copysign(sine)
}
