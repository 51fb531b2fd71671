use nalgebra::Point2;

/// What is wrong with a pattern, in words for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PatternError {
    #[error("the pattern has no pieces")]
    Empty,
    #[error("piece \"{name}\": {fault}")]
    Piece { name: String, fault: PieceFault },
    #[error("{label}: {fault}")]
    Seam { label: String, fault: SeamFault },
    #[error("belt \"{0}\": its width and length must be between 1 mm and 20 m, and its height a number")]
    Belt(String),
    #[error("pin \"{0}\" is not on a piece of the pattern")]
    Pin(String),
    #[error("the id {0} is given to two things")]
    IdReused(u32),
    #[error("the mesh's edges must be between 1 and 500 mm long, not {0} mm")]
    EdgeLength(f64),
    #[error(
        "edges of {edge_mm:.1} mm would need about {needed} vertices, and the limit is {limit}: choose longer edges"
    )]
    TooFine { edge_mm: f64, needed: usize, limit: usize },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PieceFault {
    #[error("it has a value that is not a number")]
    NotANumber,
    #[error("its outline or a hole in it is open, by {gap_mm:.1} mm at {}", in_cm(at))]
    Open { at: Point2<f64>, gap_mm: f64 },
    #[error("its outline or a cut in it crosses itself or another near {}", in_cm(.0))]
    Crossing(Point2<f64>),
    #[error("its outline or a hole in it encloses no area")]
    NoArea,
    #[error("it has an edge of no length at {}", in_cm(.0))]
    NoLength(Point2<f64>),
    #[error("it has an arc of a full turn or more at {}: draw a circle as two halves", in_cm(.0))]
    FullTurn(Point2<f64>),
    #[error("it is {0:.4} m across, and a piece must be between 2 mm and 20 m: check the unit")]
    Size(f64),
    #[error("the cut at {} is not in the cloth", in_cm(.0))]
    CutOutside(Point2<f64>),
    #[error("the slit at {} meets another edge at both ends: draw that as two pieces, or as part of a hole", in_cm(.0))]
    CutThrough(Point2<f64>),
    #[error("it is cut on the fold, which must be a straight edge of its outline")]
    Fold,
    #[error("it is too narrow near {} for a mesh with edges of this length", in_cm(.0))]
    TooNarrow(Point2<f64>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SeamFault {
    #[error("one of its sides has no edge")]
    EmptySide,
    #[error("it is sewn to edge {0}, which no piece has")]
    MissingEdge(u32),
    #[error("a stretch of {0} must run between two different shares of its length, each from 0 to 1")]
    BadStretch(String),
    #[error("it is sewn to the mirror image of {0}, and that piece is not cut on the fold")]
    NoMirror(String),
    #[error("it is sewn to {0}, which is a fold")]
    OnFold(String),
    #[error("a stretch of {edge} is sewn twice, here and in {other}")]
    SewnTwice { edge: String, other: String },
    #[error("its pleats must follow one another without overlapping, and fit within their side")]
    Pleats,
    #[error("its sides are {0:.1} and {1:.1} cm long, too unlike to be gathered together")]
    Unlike(f64, f64),
}

fn in_cm(point: &Point2<f64>) -> String {
    format!("({:.1}, {:.1}) cm", 100.0 * point.x, 100.0 * point.y)
}
