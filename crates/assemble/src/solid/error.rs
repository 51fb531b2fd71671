use selvedge_geometry::Cancelled;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SolidError {
    #[error("the scan has no surface: it has too few points, or they all lie at one place or on one line")]
    NoSurface,
    #[error("one scan is about {0:.0} times the size of the others: check that all are in the same unit")]
    SizesDiffer(f64),
    #[error("the starting pose holds a value that is not a number")]
    StartNotFinite,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
