//! Why two cloths are alike or not, for the expert to read.

use std::fmt;

use super::Description;
use super::cues::Cues;
use crate::{Binding, Twist};

/// Each pair holds the first fragment's value and then the second's.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// Threads a centimetre of each system that both show, in matching order.
    Counts {
        per_cm: [Vec<f32>; 2],
        agreement: Agreement,
    },
    /// With no scale: by what share the spacings in pixels differ, at most.
    Spacings {
        gap: f32,
        agreement: Agreement,
    },
    /// The threads of one or both could not be counted.
    NoCounts,
    Bindings([Binding; 2]),
    Spins {
        twists: [[Option<Twist>; 2]; 2],
        agree: bool,
    },
    Texture(Agreement),
    Colour(Agreement),
    Spectra(Agreement),
    Contexts {
        same: bool,
    },
    Dates {
        overlap: bool,
    },
    /// One or both have no scale, so they were taken to be equally magnified.
    NoScale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Alike,
    Near,
    Unlike,
}

impl Agreement {
    fn at(distance: f32) -> Self {
        match distance {
            ..1.2 => Self::Alike,
            ..2.5 => Self::Near,
            _ => Self::Unlike,
        }
    }
}

pub(super) fn reasons(a: &Description, b: &Description, cues: &Cues) -> Vec<Reason> {
    let counts = cues.counts.as_ref().map_or(Reason::NoCounts, |counts| {
        let agreement = Agreement::at(counts.distance);
        let per_cm = |of: &Description, system: usize| Some(of.px_per_m? / 100.0 / of.threads[system]?.spacing_px);
        let both = (0..2).filter_map(|system| per_cm(a, system).zip(per_cm(b, counts.pairs[system]?)));
        match cues.is_scaled {
            true => Reason::Counts { per_cm: <(Vec<_>, Vec<_>)>::from_iter(both).into(), agreement },
            false => Reason::Spacings { gap: counts.gap.exp_m1(), agreement },
        }
    });
    let twists = [a, b].map(|each| each.threads.map(|threads| threads?.twist));
    let reasons = [
        Some(counts),
        cues.binding.and(a.binding.zip(b.binding)).map(|both| Reason::Bindings(both.into())),
        cues.is_spun_alike.map(|agree| Reason::Spins { twists, agree }),
        cues.texture.map(Agreement::at).map(Reason::Texture),
        cues.colour.map(Agreement::at).map(Reason::Colour),
        cues.spectra.map(Agreement::at).map(Reason::Spectra),
        cues.is_found_together.map(|same| Reason::Contexts { same }),
        cues.is_coeval.map(|overlap| Reason::Dates { overlap }),
        (!cues.is_scaled).then_some(Reason::NoScale),
    ];
    reasons.into_iter().flatten().collect()
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Alike => "alike",
            Self::Near => "somewhat alike",
            Self::Unlike => "different",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counts = |counts: &[f32]| counts.iter().map(|count| format!("{count:.1}")).collect::<Vec<_>>().join(" × ");
        let spins = |twists: &[Option<Twist>; 2]| {
            twists.map(|twist| twist.map_or("?".into(), |twist| twist.to_string())).join("/")
        };
        match self {
            Self::Counts { per_cm: [a, b], agreement } => {
                write!(f, "thread counts are {agreement}: {} and {} per cm", counts(a), counts(b))
            }
            Self::Spacings { gap, agreement } => {
                write!(f, "thread spacings are {agreement}: {:.0}% apart", 100.0 * gap)
            }
            Self::NoCounts => f.write_str("thread counts could not be compared"),
            Self::Bindings([a, b]) if a == b => write!(f, "both are {a}"),
            Self::Bindings([a, b]) => write!(f, "bindings differ: {a} and {b}"),
            Self::Spins { twists: [a, b], agree } => {
                write!(f, "spins {}: {} and {}", if *agree { "agree" } else { "differ" }, spins(a), spins(b))
            }
            Self::Texture(agreement) => write!(f, "textures are {agreement}"),
            Self::Colour(agreement) => write!(f, "colours are {agreement}, which counts for little"),
            Self::Spectra(agreement) => write!(f, "spectra are {agreement}"),
            Self::Contexts { same: true } => f.write_str("they were found in the same context"),
            Self::Contexts { same: false } => f.write_str("they were found in different contexts"),
            Self::Dates { overlap: true } => f.write_str("their dates overlap"),
            Self::Dates { overlap: false } => f.write_str("their dates do not overlap"),
            Self::NoScale => f.write_str("a scale is missing, so the pictures are taken to be equally magnified"),
        }
    }
}
