/// Why a figure could not be made or recognised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MannequinError {
    #[error("the {what} of {:.1} cm is not possible{given}: it must be from {:.0} to {:.0} cm",
        value_m * 100.0, (least_m * 100.0).ceil(), (most_m * 100.0).floor())]
    OutOfRange { what: &'static str, value_m: f64, least_m: f64, most_m: f64, given: &'static str },
    #[error("no figure has a {what} of {:.1} cm together with the other measurements", value_m * 100.0)]
    Unreachable { what: &'static str, value_m: f64 },
    #[error("the mesh is not a standing figure: {0}")]
    NotAFigure(&'static str),
}
