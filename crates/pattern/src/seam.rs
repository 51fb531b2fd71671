use crate::{EdgeId, Evidence, SeamId};

/// Part of an edge, with a direction. `from` and `to` are shares of its length, and `from` may be the greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub edge: EdgeId,
    pub from: f64,
    pub to: f64,
    /// On a piece cut on the fold: the edge's twin on the half that is not drawn.
    pub mirrored: bool,
}

impl Stretch {
    pub fn new(edge: EdgeId, from: f64, to: f64) -> Self {
        Self { edge, from, to, mirrored: false }
    }

    /// A whole edge, from its start to its end.
    pub fn along(edge: EdgeId) -> Self {
        Self::new(edge, 0.0, 1.0)
    }

    /// A whole edge, from its end to its start.
    pub fn against(edge: EdgeId) -> Self {
        Self::new(edge, 1.0, 0.0)
    }
}

/// A knife pleat caught in a seam: the cloth doubles back for `depth_m` and goes on, so it takes up twice that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pleat {
    /// How far along the flat side the first fold is.
    pub at_m: f64,
    pub depth_m: f64,
}

/// One side of a seam: stretches in the order in which the needle meets them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Side {
    pub stretches: Vec<Stretch>,
    /// In order along the side.
    pub pleats: Vec<Pleat>,
}

impl From<Vec<Stretch>> for Side {
    fn from(stretches: Vec<Stretch>) -> Self {
        Self { stretches, pleats: Vec::new() }
    }
}

impl From<Stretch> for Side {
    fn from(stretch: Stretch) -> Self {
        vec![stretch].into()
    }
}

/// Two sides, sewn start to start. Where one is longer after its pleats, it is gathered evenly on to the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Seam {
    pub id: SeamId,
    /// May be empty.
    pub name: String,
    pub sides: [Side; 2],
    /// Whether a difference in length is meant. One that is not gets a warning.
    pub gathered: bool,
    pub evidence: Evidence,
}

impl Seam {
    pub fn new(id: SeamId, one: impl Into<Side>, other: impl Into<Side>) -> Self {
        let sides = [one.into(), other.into()];
        Self { id, name: String::new(), sides, gathered: false, evidence: Evidence::default() }
    }

    pub fn stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.sides.iter().flat_map(|side| &side.stretches)
    }

    pub(crate) fn stretches_mut(&mut self) -> impl Iterator<Item = &mut Stretch> {
        self.sides.iter_mut().flat_map(|side| &mut side.stretches)
    }

    /// How a message speaks of it.
    pub fn label(&self) -> String {
        if self.name.is_empty() { format!("seam {}", self.id.0) } else { format!("seam \"{}\"", self.name) }
    }
}
