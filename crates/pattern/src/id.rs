//! Ids say which thing is meant where names may clash. Pieces, edges and seams draw on one series.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SeamId(pub u32);

/// Hands out ids. It only counts upwards, so a deleted thing's id is never given to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ids {
    /// The highest id given so far. The first is 1.
    pub last: u32,
}

impl Ids {
    pub fn piece(&mut self) -> PieceId {
        PieceId(self.fresh())
    }

    pub fn edge(&mut self) -> EdgeId {
        EdgeId(self.fresh())
    }

    pub fn seam(&mut self) -> SeamId {
        SeamId(self.fresh())
    }

    pub(crate) fn fresh(&mut self) -> u32 {
        self.last = self.last.saturating_add(1);
        self.last
    }
}
