//! How a cloth is woven.

use crate::noise::Noise;

/// The warp of tapestry is so much thinner than the ribs that it makes.
pub(crate) const TAPESTRY_WARP_THINNING: f64 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Tabby,
    Basket,
    Twill21,
    Twill22,
    Twill31,
    /// A 2/2 twill whose wale turns, with a break, after every eight warp threads.
    BrokenTwill,
    /// The same, and it also turns after every eight weft threads.
    DiamondTwill,
    Satin5,
    /// A tabby whose weft is beaten so close that it hides the warp.
    Tapestry,
}

impl Binding {
    pub const ALL: [Self; 9] = {
        use Binding::*;
        [Tabby, Basket, Twill21, Twill22, Twill31, BrokenTwill, DiamondTwill, Satin5, Tapestry]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Tabby => "tabby",
            Self::Basket => "basket 2/2",
            Self::Twill21 => "twill 2/1",
            Self::Twill22 => "twill 2/2",
            Self::Twill31 => "twill 3/1",
            Self::BrokenTwill => "broken twill",
            Self::DiamondTwill => "diamond twill",
            Self::Satin5 => "satin 5",
            Self::Tapestry => "tapestry",
        }
    }

    /// Whether this warp thread lies over this weft thread, seen from the front.
    pub fn is_warp_up(self, warp: i64, weft: i64) -> bool {
        let turning = |thread: i64| if thread & 8 == 0 { thread } else { 1 - thread };
        match self {
            Self::Tabby | Self::Tapestry => (warp + weft) & 1 == 0,
            Self::Basket => (warp ^ weft) & 2 == 0,
            Self::Twill21 => (weft - warp).rem_euclid(3) < 2,
            Self::Twill22 => (weft - warp) & 3 < 2,
            Self::Twill31 => (weft - warp) & 3 < 3,
            Self::BrokenTwill => (weft - turning(warp)) & 3 < 2,
            Self::DiamondTwill => (turning(weft) - turning(warp)) & 3 < 2,
            Self::Satin5 => (weft - 2 * warp).rem_euclid(5) != 0,
        }
    }
}

/// In an upright thread the fibres slant as the middle of the letter does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spin {
    Z,
    S,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Yarn {
    pub threads_per_cm: f64,
    /// A thread's diameter as a share of the spacing, from 0.2 to 1.
    pub cover: f64,
    pub spin: Spin,
    /// Between the fibres and the thread.
    pub twist_deg: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weave {
    pub binding: Binding,
    /// The draft is reversed from left to right, so that a wale runs as S and not as Z.
    pub is_mirrored: bool,
    pub warp: Yarn,
    pub weft: Yarn,
    /// How threads differ in spacing, thickness and tone: 0 is a machine's work, and 1 the roughest hand's.
    pub irregularity: f64,
    /// How far the threads stray from straight lines, from 0 to 1.
    pub wander: f64,
}

impl Default for Weave {
    fn default() -> Self {
        Self::of(Binding::Tabby, 11.0)
    }
}

impl Weave {
    /// With so many warp threads, and a weft such as the binding usually has.
    pub fn of(binding: Binding, threads_per_cm: f64) -> Self {
        let warp = Yarn { threads_per_cm, cover: 0.86, spin: Spin::Z, twist_deg: 30.0 };
        let (wefts_a_warp, cover) = if binding == Binding::Tapestry { (3.0, 1.0) } else { (0.85, 0.86) };
        let weft = Yarn { threads_per_cm: wefts_a_warp * threads_per_cm, cover, spin: Spin::S, ..warp };
        Self { binding, is_mirrored: false, warp, weft, irregularity: 0.5, wander: 0.4 }
    }

    /// Any weave, of 8 to 16 warp threads a centimetre.
    pub fn varied(seed: u64) -> Self {
        let mut dice = Noise::new(seed).branch(1).dice();
        let binding = if dice.chance(0.25) { Binding::Tabby } else { dice.pick(&Binding::ALL) };
        Self::varied_of(binding, dice.scale(8.0, 16.0), seed)
    }

    /// With this binding and warp count, and anything else.
    pub fn varied_of(binding: Binding, threads_per_cm: f64, seed: u64) -> Self {
        let (mut dice, mut weave) = (Noise::new(seed).branch(2).dice(), Self::of(binding, threads_per_cm));
        weave.weft.threads_per_cm *= dice.scale(0.75, 1.3);
        for yarn in [&mut weave.warp, &mut weave.weft] {
            yarn.cover = if yarn.cover < 1.0 { dice.between(0.66, 0.98) } else { 1.0 };
            yarn.spin = dice.pick(&[Spin::Z, Spin::S]);
            yarn.twist_deg = dice.between(18.0, 45.0);
        }
        let (irregularity, wander) = (dice.between(0.25, 0.9), dice.between(0.1, 0.8));
        Self { is_mirrored: dice.chance(0.5), irregularity, wander, ..weave }
    }

    /// Of the warp and the weft. Tapestry's weft is twice as thick as its spacing, since its threads overlap.
    pub fn diameters_mm(&self) -> [f64; 2] {
        let [warp, weft] = [self.warp, self.weft].map(|yarn| 10.0 * yarn.cover / yarn.threads_per_cm);
        if self.binding == Binding::Tapestry { [warp / TAPESTRY_WARP_THINNING, 2.0 * weft] } else { [warp, weft] }
    }

    /// With every length divided by `factor`.
    pub fn finer(mut self, factor: f64) -> Self {
        self.warp.threads_per_cm *= factor;
        self.weft.threads_per_cm *= factor;
        self
    }
}
