use nalgebra::Point3;
use selvedge_geometry::Mesh;

/// Something that a garment is shown on. Metres, Y up, facing +Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Closed, and facing outwards.
    pub mesh: Mesh,
    pub skeleton: Skeleton,
}

/// A figure's joints and landmarks. All but `crown` and `crotch` lie inside it, on the axis of their part.
///
/// Pairs are `[left, right]`, and the figure's own left is +X. A part that the figure lacks still has its joints, where
/// usual proportions put them.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    /// The top of the head.
    pub crown: Point3<f64>,
    /// The middle of the head.
    pub head: Point3<f64>,
    /// The base of the neck, level with where it meets the shoulders.
    pub neck: Point3<f64>,
    pub chest: Point3<f64>,
    pub waist: Point3<f64>,
    /// Level with the fullest part of the hips.
    pub pelvis: Point3<f64>,
    /// On the surface, where the legs part.
    pub crotch: Point3<f64>,
    pub shoulders: [Point3<f64>; 2],
    pub elbows: [Point3<f64>; 2],
    pub wrists: [Point3<f64>; 2],
    pub hips: [Point3<f64>; 2],
    pub knees: [Point3<f64>; 2],
    pub ankles: [Point3<f64>; 2],
    pub has_head: bool,
    pub has_arms: bool,
    /// Two separate legs, which trousers need.
    pub has_legs: bool,
}

/// The point on the figure's left, and its mirror image on the right.
pub(crate) fn pair(left: Point3<f64>) -> [Point3<f64>; 2] {
    [left, Point3::new(-left.x, left.y, left.z)]
}
