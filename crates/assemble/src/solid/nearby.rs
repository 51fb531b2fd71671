//! Two ways to find points by their place: all within a radius, and the nearest in constant time.

use nalgebra::Vector3;
use selvedge_align::Grid;
use selvedge_geometry::{extremes, grouped};

use super::surfel::Place;

pub struct Neighbours {
    grid: Grid,
    cell: f32,
    starts: Vec<u32>,
    items: Vec<(Place, u32)>,
}

impl Neighbours {
    /// Quickest when `cell` is a little under the radius that is asked for.
    pub fn new(places: impl Iterator<Item = Place>, cell: f32) -> Self {
        let mut grid = Grid::new(cell);
        let items: Vec<_> = places.zip(0..).map(|(place, index)| (grid.insert(&place), (place, index))).collect();
        let cells = items.iter().map(|item| item.0 + 1).max().unwrap_or(0);
        let (starts, items) = grouped(cells, items.iter().copied());
        Self { grid, cell, starts, items }
    }

    /// Visits each point's index and its squared distance.
    #[inline]
    pub fn within(&self, centre: &Place, radius: f32, mut visit: impl FnMut(usize, f32)) {
        self.grid.around(centre, radius / self.cell, |cell| {
            for (place, index) in &self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize] {
                let squared = (place - centre).norm_squared();
                if squared < radius * radius {
                    visit(*index as usize, squared);
                }
            }
        });
    }
}

/// Keeps the earliest of any items that are `alike` and within `spacing` of each other.
pub fn thinned<T: Copy>(
    items: &[T],
    spacing: f32,
    place: impl Fn(&T) -> Place,
    alike: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let neighbours = Neighbours::new(items.iter().map(&place), 2.0 * spacing);
    let (mut is_covered, mut kept) = (vec![false; items.len()], Vec::new());
    for (index, item) in items.iter().enumerate() {
        if !is_covered[index] {
            kept.push(*item);
            neighbours.within(&place(item), spacing, |other, _| is_covered[other] |= alike(item, &items[other]));
        }
    }
    kept
}

/// A table's entry is a squared distance above an index, so that the least entry is the nearest point.
const INDEX_BITS: u32 = 20;
const VACANT: i32 = i32::MAX;
/// Bounds the memory of one table. A larger box gets larger cells.
const MOST_CELLS: f32 = 4e6;

/// For each cell of a box, the point that is nearest its centre.
pub struct NearestTable {
    corner: Place,
    cells_per_unit: f32,
    size: [usize; 3],
    entries: Vec<i32>,
}

impl NearestTable {
    /// Each point reaches over a cube of `SPAN` cells. Points beyond the first million are left out.
    pub fn new<const SPAN: usize>(places: impl Iterator<Item = Place> + Clone, cell: f32) -> Self {
        let [low, high] = extremes(places.clone()).unwrap_or_default();
        let cell = cell.max(((high - low).add_scalar(cell * SPAN as f32).product() / MOST_CELLS).cbrt());
        let size: [usize; 3] = ((high - low) / cell).map(|cells| cells as usize + SPAN + 2).into();
        let half = SPAN as f32 / 2.0;
        let (mut entries, steps) = (vec![VACANT; size.iter().product()], 2000.0 / (3.0 * half * half));
        for (place, index) in places.zip(0..1 << INDEX_BITS) {
            let at = ((place - low) / cell).add_scalar(0.5);
            let first = at.map(|value| value as usize);
            let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| {
                let offset = first[axis] as f32 - at[axis] + 1.0 - half;
                std::array::from_fn::<_, SPAN, _>(|step| {
                    (((offset + step as f32).powi(2) * steps) as i32) << INDEX_BITS
                })
            });
            for (z, far_z) in (first.z..).zip(along_z) {
                for (y, far_y) in (first.y..).zip(along_y) {
                    let row = &mut entries[(z * size[1] + y) * size[0] + first.x..][..SPAN];
                    row.iter_mut()
                        .zip(along_x)
                        .for_each(|(entry, far_x)| *entry = (*entry).min(far_x + far_y + far_z + index));
                }
            }
        }
        Self { corner: low - Vector3::repeat(half * cell), cells_per_unit: cell.recip(), size, entries }
    }

    /// `None` where no point is within reach.
    #[inline]
    pub fn nearest(&self, place: &Place) -> Option<usize> {
        let at = (place - self.corner) * self.cells_per_unit;
        // What is negative wraps round, and so lies beyond the box too.
        let [x, y, z] = [at.x, at.y, at.z].map(|value| value as i32 as usize);
        if (x >= self.size[0]) | (y >= self.size[1]) | (z >= self.size[2]) {
            return None;
        }
        let entry = self.entries[(z * self.size[1] + y) * self.size[0] + x];
        (entry != VACANT).then_some((entry & ((1 << INDEX_BITS) - 1)) as usize)
    }
}
