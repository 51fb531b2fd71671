use nalgebra::Point3;
use selvedge_geometry::Mesh;

/// Something that a garment is shown on. Metres, Y up, facing +Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub kind: FigureKind,
    /// Closed, and facing outwards.
    pub mesh: Mesh,
    pub skeleton: Skeleton,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureKind {
    Body,
    /// Its shoulders, elbows and wrists lie on the bar's axis.
    TBar,
    /// Its skeleton lies on its back in the plane of the top, with the arms out and the head towards -Z.
    Table,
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

impl Skeleton {
    /// The shoulders' height, as a share of the stature.
    pub(crate) const SHOULDER_HEIGHT: f64 = 0.8;

    /// An adult's proportions with the arms out, and no parts. `place` is given shares of the stature.
    pub(crate) fn usual(place: impl Fn(Point3<f64>) -> Point3<f64>) -> Self {
        let on_axis = |y| place(Point3::new(0.0, y, 0.0));
        let beside = |x, y| pair(Point3::new(x, y, 0.0)).map(&place);
        Self {
            crown: on_axis(1.0),
            head: on_axis(0.938),
            neck: on_axis(0.845),
            chest: on_axis(0.72),
            waist: on_axis(0.63),
            pelvis: on_axis(0.51),
            crotch: on_axis(0.46),
            shoulders: beside(0.102, Self::SHOULDER_HEIGHT),
            elbows: beside(0.274, Self::SHOULDER_HEIGHT),
            wrists: beside(0.418, Self::SHOULDER_HEIGHT),
            hips: beside(0.053, 0.52),
            knees: beside(0.053, 0.283),
            ankles: beside(0.053, 0.042),
            has_head: false,
            has_arms: false,
            has_legs: false,
        }
    }
}

/// The point on the figure's left, and its mirror image on the right.
pub(crate) fn pair(left: Point3<f64>) -> [Point3<f64>; 2] {
    [left, Point3::new(-left.x, left.y, left.z)]
}
