//! How alike two cloths are, and why.
//!
//! Each cue gives a distance in which two pieces of one cloth lie about 1 apart, or less. Where either picture has no
//! scale, both are taken to be equally magnified, as in one series of photographs, and the reasons say so.

mod cues;
mod description;
mod metric;
mod reason;
mod relief;
mod spectra;
mod texture;

use std::sync::LazyLock;

use self::cues::Cues;
pub use self::description::Description;
use self::metric::Metric;
pub use self::reason::{Agreement, Reason};
pub use self::spectra::Spectra;

/// At this distance the score is one half.
const EVEN_DISTANCE: f32 = 1.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Likeness {
    /// From 0 to 1. Pieces of one cloth mostly score over a half. It ranks, and is not a probability.
    pub score: f32,
    /// The weave first, then texture and colour, then the records.
    pub reasons: Vec<Reason>,
}

pub fn likeness(a: &Description, b: &Description) -> Likeness {
    static USUAL: LazyLock<Metric> = LazyLock::new(|| Metric::learnt(std::iter::empty()));
    let cues = Cues::between(a, b, &USUAL);
    Likeness { score: (1.0 + (cues.distance() / EVEN_DISTANCE).powi(3)).recip(), reasons: reason::reasons(a, b, &cues) }
}

/// The distance between any two of a find's fragments, by what the whole find shows of how its cloths vary.
pub(crate) fn distance_within(find: &[Description]) -> impl Fn(&Description, &Description) -> f32 + Sync + use<> {
    let metric = Metric::learnt(find.iter().map(|each| &each.bands[..]));
    move |a, b| Cues::between(a, b, &metric).distance()
}
