use selvedge_geometry::Cancelled;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpectraError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("its values do not fill its pixels and bands")]
    Misshapen,
    #[error("none of its pixels holds any light")]
    Blank,
    #[error("there is too little {0} to learn from. Check the marks and the cut-out")]
    TooLittle(&'static str),
    #[error("its spectra do not vary")]
    Even,
    #[error("there is no component {0}: they go from 1 to {1}")]
    NoSuchComponent(usize, usize),
    #[error("what is marked as stain does not differ from the rest of the cloth")]
    NoStain,
    #[error("the stain shows in every band, so none is clean. Subtract its spectrum instead, or name the bands")]
    NoCleanBands,
    #[error("the range of clean bands must hold some of the cube's bands, and not all")]
    BadRange,
    #[error("it has too few bands in common with the labelled spectra to tell fibres apart")]
    TooFewBands,
}
