use super::span;

/// Rows grow instead, for cloth that is spread absurdly far.
pub(super) const MOST_ROWS: f64 = 1000.0;

/// The greatest value in each of a stack of level rows, to be read back at any height.
pub(super) struct Rows {
    top: f64,
    pitch: f64,
    greatest: Vec<f64>,
}

impl Rows {
    /// Takes heights and values. Each counts for the rows on both sides of it, so no reading falls short of it.
    pub fn new(pitch: f64, values: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let [bottom, top] = span(values.clone().map(|(height, _)| height));
        let pitch = pitch.max((top - bottom) / MOST_ROWS);
        let mut greatest = vec![0.0_f64; ((top - bottom) / pitch) as usize + 2];
        for (height, value) in values {
            let row = ((top - height) / pitch) as usize;
            greatest[row..row + 2].iter_mut().for_each(|greatest| *greatest = greatest.max(value));
        }
        Self { top, pitch, greatest }
    }

    pub fn at(&self, height: f64) -> f64 {
        let row = ((self.top - height) / self.pitch).max(0.0);
        let [above, below] =
            [0, 1].map(|next| self.greatest[(row as usize).saturating_add(next).min(self.greatest.len() - 1)]);
        above + row.fract() * (below - above)
    }
}
