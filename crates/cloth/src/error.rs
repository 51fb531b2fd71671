use selvedge_geometry::Cancelled;
use selvedge_mannequin::MannequinError;
use selvedge_pattern::PatternError;

use crate::{Drape, FabricError};

/// Why there is no drape, in words for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DrapeError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error(transparent)]
    Fabric(#[from] FabricError),
    #[error(transparent)]
    Figure(#[from] MannequinError),
    #[error("the body has no triangles, and cloth cannot rest on a cloud of points")]
    BodyHasNoSurface,
    #[error("the body is {across_m:.3} m across, and must be between 2 cm and about 3 m: check its unit")]
    BodySize { across_m: f64 },
    #[error("the floor's height must be a number")]
    Floor,
    #[error("there is nothing to hold the garment up: give it a body, a floor or a pin")]
    Unsupported,
    #[error("piece \"{0}\" has no place to start from")]
    Unplaced(String),
    #[error(
        "\"{0}\" has no fixed place, as the other pieces have: give all of them places on the body, or all fixed ones"
    )]
    MixedPlaces(String),
    #[error("piece \"{piece}\" is placed {away_m:.1} m from the body: check the body's unit, and that Y is up")]
    FarFromBody { piece: String, away_m: f64 },
    #[error("{seam} stays open by {gap_cm:.1} cm: the garment is too small there, or the body is in its way")]
    SeamStaysOpen { seam: String, gap_cm: f64 },
    #[error("piece \"{piece}\" is too small for the body: it would have to stretch by {percent:.0}%")]
    TooSmall { piece: String, percent: f64 },
    #[error("piece \"{0}\" falls off: it needs a seam, a belt, a pin or a closer fit to hold it")]
    FallsOff(String),
    #[error("the garment has changed since it was draped: drape it before you tug at it")]
    NothingToTug,
    /// `attempt` shows where it went wrong, and is no evidence of how the garment hangs.
    #[error("piece \"{piece}\" passes through {through} and could not be freed: try shorter edges or another pose")]
    Tangled { piece: String, through: String, attempt: Box<Drape> },
}
