//! A sparse grid of cubic cells, hashed in bricks of 4×4×4. A brick knows its occupied cells as one word, so a walk
//! over a neighbourhood costs a few look-ups and touches no empty cell.

use nalgebra::Point3;

const VACANT: u32 = u32::MAX;
/// Cell coordinates are held within this, so that a brick's three fit one key.
const FARTHEST_CELL: f32 = 2_000_000.0;

/// For each set of a brick's four layers along an axis, the cells that lie in them.
const LAYERS: [[u64; 16]; 3] = {
    let mut layers = [[0; 16]; 3];
    let mut at = 0;
    while at < 3 * 16 * 64 {
        let (axis, set, cell) = (at / 1024, at / 64 % 16, at % 64);
        layers[axis][set] |= (set as u64 >> (cell >> (2 * axis) & 3) & 1) << cell;
        at += 1;
    }
    layers
};

struct Brick {
    key: u64,
    occupied: u64,
    cells: [u32; 64],
}

pub struct Grid {
    cells_per_unit: f32,
    /// Indices of bricks, by open addressing. Never more than a quarter full.
    table: Vec<u32>,
    bricks: Vec<Brick>,
    cell_count: u32,
}

fn floor(value: f32) -> i32 {
    let value = value.clamp(-FARTHEST_CELL, FARTHEST_CELL);
    let truncated = value as i32;
    truncated - i32::from(value < truncated as f32)
}

fn key_of(x: i32, y: i32, z: i32) -> u64 {
    let bits = |coordinate: i32| u64::from(coordinate as u32 & 0x1F_FFFF);
    bits(x) | bits(y) << 21 | bits(z) << 42
}

impl Grid {
    pub fn new(cell: f32) -> Self {
        Self { cells_per_unit: cell.recip(), table: vec![VACANT; 1024], bricks: Vec::new(), cell_count: 0 }
    }

    /// Where in the table the brick is, or would go.
    fn slot(&self, key: u64) -> usize {
        let mut slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.table.len().trailing_zeros())) as usize;
        while self.bricks.get(self.table[slot] as usize).is_some_and(|brick| brick.key != key) {
            slot = (slot + 1) & (self.table.len() - 1);
        }
        slot
    }

    /// The number of the point's cell. Cells are numbered from 0 as they are first met.
    pub fn insert(&mut self, point: &Point3<f32>) -> usize {
        let [x, y, z] = [point.x, point.y, point.z].map(|value| floor(value * self.cells_per_unit));
        let key = key_of(x >> 2, y >> 2, z >> 2);
        let index = match self.table[self.slot(key)] {
            VACANT => self.add_brick(key),
            index => index as usize,
        };
        let (brick, cell) = (&mut self.bricks[index], (x & 3 | (y & 3) << 2 | (z & 3) << 4) as usize);
        if brick.occupied >> cell & 1 == 0 {
            brick.occupied |= 1 << cell;
            brick.cells[cell] = self.cell_count;
            self.cell_count += 1;
        }
        brick.cells[cell] as usize
    }

    #[cold]
    fn add_brick(&mut self, key: u64) -> usize {
        let added = self.bricks.len();
        self.bricks.push(Brick { key, occupied: 0, cells: [0; 64] });
        let is_full = 4 * self.bricks.len() > self.table.len();
        if is_full {
            self.table = vec![VACANT; 4 * self.table.len()];
        }
        for index in if is_full { 0 } else { added }..=added {
            let slot = self.slot(self.bricks[index].key);
            self.table[slot] = index as u32;
        }
        added
    }

    /// Visits the occupied cells that meet the cube reaching `reach` cells each way from `point`.
    #[inline]
    pub fn around(&self, point: &Point3<f32>, reach: f32, mut visit: impl FnMut(usize)) {
        let centre = [point.x, point.y, point.z].map(|value| value * self.cells_per_unit);
        let (low, high) = (centre.map(|value| floor(value - reach)), centre.map(|value| floor(value + reach)));
        let bricks = |axis: usize| low[axis] >> 2..(high[axis] >> 2) + 1;
        let layers = |axis: usize, brick: i32| {
            let (first, last) = ((low[axis] - 4 * brick).max(0), (high[axis] - 4 * brick).min(3));
            LAYERS[axis][(15 << first & 15 >> (3 - last)) & 15]
        };
        for z in bricks(2) {
            for y in bricks(1) {
                let rows = layers(2, z) & layers(1, y);
                for x in bricks(0) {
                    let Some(brick) = self.bricks.get(self.table[self.slot(key_of(x, y, z))] as usize) else {
                        continue;
                    };
                    let mut left = brick.occupied & rows & layers(0, x);
                    while left != 0 {
                        visit(brick.cells[left.trailing_zeros() as usize & 63] as usize);
                        left &= left - 1;
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_meets_every_point_in_reach_once_and_none_far_beyond() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut place = || Point3::from([(); 3].map(|()| 40.0 * random.f32() - 20.0));
        let mut grid = Grid::new(0.7);
        let points: Vec<_> = (0..6000).map(|_| place()).map(|point| (point, grid.insert(&point))).collect();
        for reach in [0.5, 1.0, 6.5] {
            let (probe, mut visits) = (place(), vec![0; points.len()]);
            grid.around(&probe, reach, |cell| visits[cell] += 1);
            for (point, cell) in &points {
                let apart = (point - probe).amax() / 0.7;
                assert!(apart > reach || visits[*cell] == 1);
                assert!(apart < reach + 1.0 || visits[*cell] == 0);
            }
        }
    }
}
