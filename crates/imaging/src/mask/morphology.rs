//! Growing and shrinking a mask by a square.

use super::{Mask, merged};

impl Mask {
    pub fn grown(&self, pixels: u32) -> Self {
        let row = |y: usize| {
            let near = &self.rows[y.saturating_sub(pixels as usize)..self.rows.len().min(y + pixels as usize + 1)];
            let runs =
                near.iter().flatten().map(|run| run.start.saturating_sub(pixels)..run.end.saturating_add(pixels));
            merged(&runs.collect::<Vec<_>>(), &[], self.width)
        };
        Self { width: self.width, rows: (0..self.rows.len()).map(row).collect() }
    }

    /// The picture's own edge takes nothing away.
    pub fn eroded(&self, pixels: u32) -> Self {
        self.inverted().grown(pixels).inverted()
    }
}
