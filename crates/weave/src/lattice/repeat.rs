//! Where each family of bindings puts its spectral peaks. Orders are in cycles a thread of each system.

use nalgebra::Vector2;

/// The symmetry of a binding. It does not tell a 2/2 twill from a 3/1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// Each pick is the last one moved by `step` of `ends`: tabby, twill and satin.
    Stepped { ends: i32, step: i32 },
    /// A twill of either hand at once, as in herringbone. With four ends it is also basket.
    Mirrored { ends: i32 },
    /// Half basket: tabby with the threads of one system in pairs.
    Paired { system: usize },
}

/// Beyond this order, the unevenness of hand weaving smears a peak away.
const HIGHEST_ORDER: f32 = 1.3;

impl Repeat {
    /// Every crossing alike, as in a net or an X-ray.
    pub const GRID: Self = Self::Stepped { ends: 1, step: 0 };
    pub const TABBY: Self = Self::Stepped { ends: 2, step: 1 };

    /// Each with a head start. A long repeat has peaks nearly everywhere, so it must fit better to be believed.
    pub fn all() -> Vec<(Self, f32)> {
        let handed = [(3, 1, 0.0), (4, 1, 0.0), (5, 2, 0.0), (5, 1, -1.0), (6, 1, -1.5), (8, 3, -1.5)];
        let both =
            |(ends, step, start): (i32, i32, f32)| [step, -step].map(|step| (Self::Stepped { ends, step }, start));
        let others = [(Self::TABBY, 0.5), (Self::Mirrored { ends: 4 }, -0.3), (Self::Mirrored { ends: 3 }, -2.0)];
        let paired = [0, 1].map(|system| (Self::Paired { system }, -3.5));
        others.into_iter().chain(paired).chain(handed.into_iter().flat_map(both)).collect()
    }

    pub fn ends(self) -> i32 {
        match self {
            Self::Stepped { ends, .. } | Self::Mirrored { ends } => ends,
            Self::Paired { .. } => 4,
        }
    }

    /// Crossings of the same kind look alike. There are at most `ends²` kinds.
    pub fn kind(self, first: usize, second: usize) -> usize {
        match self {
            Self::Stepped { ends, step } => (first as i32 + step * second as i32).rem_euclid(ends) as usize,
            Self::Paired { system } => [first, second][system] % 4 * 2 + [second, first][system] % 2,
            Self::Mirrored { ends } => first % ends as usize * ends as usize + second % ends as usize,
        }
    }

    /// One of each opposite pair of peaks, up to an order.
    pub fn orders(self, highest: f32) -> Vec<Vector2<f32>> {
        let ends = self.ends();
        let has = |u: i32, v: i32| match self {
            Self::Stepped { step, .. } => (u * step - v) % ends == 0,
            Self::Paired { system } => {
                matches!([[u, v], [v, u]][system].map(|at| at.rem_euclid(4)), [0, 0] | [1 | 3, 2])
            }
            Self::Mirrored { .. } => {
                ((u - v) % ends == 0 || (u + v) % ends == 0) && (ends != 4 || u.rem_euclid(4) != 2)
            }
        };
        let reach = (highest * ends as f32) as i32;
        let all = (0..=reach).flat_map(|u| (-reach..=reach).map(move |v| (u, v)));
        let peaks = all.filter(|&(u, v)| (u, v) > (0, 0) && has(u, v));
        peaks.map(|(u, v)| Vector2::new(u, v).cast() / ends as f32).filter(|order| order.norm() <= highest).collect()
    }

    /// The peaks in tone and their weights. The gaps between threads give those on the axes, which weigh one each.
    /// The floats give the rest, which weigh two in all.
    pub fn tone_peaks(self) -> Vec<(Vector2<f32>, f32)> {
        let floats = self.orders(HIGHEST_ORDER).into_iter().filter(|order| order.x * order.y != 0.0);
        let floats: Vec<_> = floats.map(|order| (order, if order.norm() < 0.95 { 1.0 } else { 0.4 })).collect();
        let total: f32 = floats.iter().map(|peak| peak.1).sum();
        let floats = floats.into_iter().map(|(order, weight)| (order, 2.0 * weight / total));
        [(Vector2::x(), 1.0), (Vector2::y(), 1.0)].into_iter().chain(floats).collect()
    }

    /// The lowest peaks: the waves in which first one system lies on top, and then the other.
    pub fn fundamentals(self) -> Vec<Vector2<f32>> {
        let orders = self.orders(1.0);
        let lowest = orders.iter().map(Vector2::norm).fold(1.0, f32::min);
        orders.into_iter().filter(|order| order.norm() < 1.05 * lowest).collect()
    }
}
