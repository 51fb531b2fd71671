use crate::lanes::Vector;

/// Evenly spaced nodes in a box, numbered with x running fastest.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub corner: Vector,
    pub spacing: f32,
    pub counts: [usize; 3],
}

impl Grid {
    pub fn len(&self) -> usize {
        self.counts.iter().product()
    }

    pub fn strides(&self) -> [usize; 3] {
        [1, self.counts[0], self.counts[0] * self.counts[1]]
    }

    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.counts[0] * (y + self.counts[1] * z)
    }

    pub fn node(&self, index: usize) -> [usize; 3] {
        let row = index / self.counts[0];
        [index % self.counts[0], row % self.counts[1], row / self.counts[1]]
    }

    pub fn position(&self, node: [usize; 3]) -> Vector {
        self.corner + Vector::from(node.map(|count| count as f32)) * self.spacing
    }

    /// The lowest node of the nearest cell, and the place within it from 0 to 1.
    pub fn cell(&self, at: Vector) -> ([usize; 3], Vector) {
        let scaled = (at - self.corner) / self.spacing;
        let node: [usize; 3] = std::array::from_fn(|axis| (scaled[axis] as u32 as usize).min(self.counts[axis] - 2));
        (node, Vector::from_fn(|axis, _| (scaled[axis] - node[axis] as u32 as f32).clamp(0.0, 1.0)))
    }

    /// The trilinear value and gradient at `at`.
    #[inline(always)]
    pub fn interpolate(&self, at: Vector, value: impl Fn([usize; 3]) -> f32) -> (f32, Vector) {
        let ([x, y, z], share) = self.cell(at);
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let row = |y: usize, z: usize| {
            let (low, high) = (value([x, y, z]), value([x + 1, y, z]));
            (mix(low, high, share.x), high - low)
        };
        let layer = |z: usize| {
            let (low, high) = (row(y, z), row(y + 1, z));
            (mix(low.0, high.0, share.y), mix(low.1, high.1, share.y), high.0 - low.0)
        };
        let (low, high) = (layer(z), layer(z + 1));
        let gradient = Vector::new(mix(low.1, high.1, share.z), mix(low.2, high.2, share.z), high.0 - low.0);
        (mix(low.0, high.0, share.z), gradient / self.spacing)
    }

    /// The nodes next to one along each axis.
    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let (node, strides, counts) = (self.node(index), self.strides(), self.counts);
        (0..3).flat_map(move |axis| {
            let below = (node[axis] > 0).then(|| index - strides[axis]);
            below.into_iter().chain((node[axis] + 1 < counts[axis]).then(|| index + strides[axis]))
        })
    }
}
