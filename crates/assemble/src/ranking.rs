//! Keeping the best of many candidates.

pub fn best_first<T>(mut all: Vec<T>, score: impl Fn(&T) -> f64) -> Vec<T> {
    all.sort_by(|one, other| score(other).total_cmp(&score(one)));
    all
}

/// Up to `most`, without those that repeat an earlier one. `repeats` is given the earlier one first.
pub fn distinct<T>(ranked: Vec<T>, most: usize, repeats: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    for one in ranked {
        if kept.len() < most && !kept.iter().any(|known| repeats(known, &one)) {
            kept.push(one);
        }
    }
    kept
}

/// Counts what each piece has been offered, so that each gets its best few.
pub struct Quota {
    each: usize,
    offered: Vec<usize>,
}

impl Quota {
    pub fn new(pieces: usize, each: usize) -> Self {
        Self { each, offered: vec![0; pieces] }
    }

    /// The piece gets nothing more for its own sake.
    pub fn close(&mut self, piece: usize) {
        self.offered[piece] = self.each;
    }

    /// Whether this is among the first few of either of its pieces. It counts for both, whatever the answer.
    pub fn admits(&mut self, pieces: [usize; 2]) -> bool {
        pieces.iter().for_each(|&piece| self.offered[piece] += 1);
        pieces.iter().any(|&piece| self.offered[piece] <= self.each)
    }
}
