use crate::lanes::Vector;

/// What the cloth is subject to.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// As shares of their true values.
    pub gravity: f32,
    pub friction: f32,
    /// Per second. `None` chooses it so as to come to rest soonest.
    pub drag: Option<f32>,
    /// Per metre: the curvature that friction between fibres can hold. See [`set_after`](super::set_after).
    pub set: f32,
    pub arms_ignored: bool,
    /// Whether crossings between layers are undone by the layers' order.
    pub layers_kept: bool,
    /// For each turn of threads, the share of their first length that is still out.
    pub slack: Vec<f32>,
    /// Where a hand that holds the cloth is.
    pub hand: Option<Vector>,
}

impl Conditions {
    pub const NATURAL: Self = Self {
        gravity: 1.0,
        friction: 1.0,
        drag: None,
        set: 0.0,
        arms_ignored: false,
        layers_kept: false,
        slack: Vec::new(),
        hand: None,
    };
}
