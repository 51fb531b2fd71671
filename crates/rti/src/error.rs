use selvedge_geometry::Cancelled;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RtiError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("from 3 to {most} lights are needed, and there are {0}", most = crate::MOST_LIGHTS)]
    LightCount(usize),
    #[error("the lights all lie in one plane through the object, so slopes across it cannot be told")]
    LightsInOnePlane,
    /// With the photograph's place in the list.
    #[error("{1}")]
    Photograph(usize, String),
    #[error("nothing in the photographs is lit by three lights")]
    Unlit,
}
