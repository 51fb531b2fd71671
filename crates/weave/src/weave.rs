//! What is read from one picture of cloth. Lengths are in its pixels.

use std::fmt;

use nalgebra::{Point2, Vector2};

use crate::{Binding, Draft};

/// The threads in one picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Weave {
    /// Two; or one where only one can be counted; or none, and then `unreadable` says why.
    /// System 1 is the one that runs nearer to upright in the picture.
    pub systems: Vec<System>,
    pub unreadable: Option<Unreadable>,
    /// `None` unless two systems were counted.
    pub binding: Option<Binding>,
    /// `None` where the crossings cannot be told apart.
    pub draft: Option<Draft>,
    /// Where threads could be followed. They lie on a square grid and do not overlap. At the edge of the cloth,
    /// one may lie partly off it.
    pub patches: Vec<Patch>,
    /// The share of the cloth's area, from 0 to 1, that lies under the patches.
    pub coverage: f64,
}

/// Why there is no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    TooSmall,
    Featureless,
    NoThreads,
}

/// The threads that run one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct System {
    /// The way the threads run, from +x towards +y: 0 to 180.
    pub angle_deg: f64,
    /// From one thread's centre to the next, at right angles to them: the mean over the cloth.
    pub spacing_px: f64,
    /// Nine patches in ten have a spacing between these.
    pub spacing_range_px: [f64; 2],
    /// The visible width of a thread. `None` where the threads are too fine or too hidden to show it.
    pub diameter_px: Option<f64>,
    /// `None` where the fibres do not show, or have no clear slant.
    pub spin: Option<Spin>,
}

/// The slant of the fibres on a thread's surface. In a plied yarn it is that of the ply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spin {
    pub twist: Twist,
    /// Between the fibres and the thread's axis.
    pub angle_deg: f64,
}

/// On an upright thread, the fibres slant like the middle stroke of this letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    Z,
    S,
}

/// An upright square of the picture, small enough that its threads are nearly straight and even.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub centre_px: Point2<f64>,
    /// The length of its side.
    pub size_px: f64,
    /// In the order of [`Weave::systems`].
    pub systems: Vec<LocalSystem>,
}

/// One system within a patch. Thread centres lie at `centre + (phase + k) * spacing_px * across()`, for whole `k`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalSystem {
    /// Near its system's, so it may pass a little below 0 or above 180.
    pub angle_deg: f64,
    pub spacing_px: f64,
    /// In spacings, from −0.5 to 0.5.
    pub phase: f64,
}

impl Weave {
    pub fn unreadable(why: Unreadable) -> Self {
        Self { systems: vec![], unreadable: Some(why), binding: None, draft: None, patches: vec![], coverage: 0.0 }
    }
}

impl LocalSystem {
    /// The unit vector along the threads.
    pub fn along(&self) -> Vector2<f64> {
        let (sin, cos) = self.angle_deg.to_radians().sin_cos();
        Vector2::new(cos, sin)
    }

    /// The unit vector across them: a quarter turn on from [`Self::along`].
    pub fn across(&self) -> Vector2<f64> {
        let along = self.along();
        Vector2::new(-along.y, along.x)
    }
}

impl Patch {
    /// The centre lines of one system's threads, cut to the patch.
    pub fn threads(&self, system: usize) -> Vec<[Point2<f64>; 2]> {
        let Some(local) = self.systems.get(system).filter(|local| local.spacing_px >= 1.0) else { return vec![] };
        let (along, half) = (local.along(), self.size_px / 2.0);
        let reach = (self.size_px / local.spacing_px).min(1e4) as i32;
        let line = |thread: i32| {
            let foot = local.across() * (local.phase + f64::from(thread)) * local.spacing_px;
            let [x, y] = [0, 1].map(|axis| [-half, half].map(|edge| (edge - foot[axis]) / along[axis]));
            let (from, to) = (x[0].min(x[1]).max(y[0].min(y[1])), x[0].max(x[1]).min(y[0].max(y[1])));
            (from < to).then(|| [from, to].map(|distance| self.centre_px + foot + along * distance))
        };
        (-reach..=reach).filter_map(line).collect()
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::TooSmall => "too little cloth is in view to count threads",
            Self::Featureless => "the surface shows no detail: it is out of focus, or too dark or too bright",
            Self::NoThreads => "no regular threads show: it may be felted, encrusted or too fine for this picture",
        })
    }
}

impl fmt::Display for Twist {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Z { "z" } else { "s" })
    }
}
