//! What a project holds. These types are the file format: each record is stored as its JSON.
//!
//! A stored result keeps a copy of what it was made from, and is out of date when that no longer matches.

mod capture;
mod evaluation;
mod find;
mod mark;
mod reconstruction;
mod table;
mod weave;

use serde::{Deserialize, Serialize};

pub use capture::*;
pub use evaluation::*;
pub use find::*;
pub use mark::*;
pub use reconstruction::*;
pub use table::*;
pub use weave::*;

use crate::{AnyId, Id};

/// One kind of [`Record`].
pub trait Kind: Clone + Into<Record> + 'static {
    fn within(record: &Record) -> Option<&Self>;
}

macro_rules! records {
    ($($kind:ident),*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Record {
            $($kind(Box<$kind>)),*
        }

        $(impl From<$kind> for Record {
            fn from(record: $kind) -> Self {
                Self::$kind(Box::new(record))
            }
        }

        impl Kind for $kind {
            fn within(record: &Record) -> Option<&Self> {
                if let Record::$kind(record) = record { Some(record) } else { None }
            }
        })*
    };
}

records!(
    Find,
    Fragment,
    Capture,
    Registration,
    Flattening,
    Mark,
    Weave,
    Ruling,
    Tie,
    Grouping,
    Place,
    Join,
    Underlay,
    Reconstruction,
    Outfit,
    Drape,
    Criterion,
    Judgement
);

impl Record {
    /// The records that it belongs to. It goes when any of them does.
    pub(crate) fn owners(&self) -> Vec<AnyId> {
        fn with<T>(always: &[AnyId], perhaps: Option<Id<T>>) -> Vec<AnyId> {
            always.iter().copied().chain(perhaps.map(Id::any)).collect()
        }
        match self {
            Self::Find(_) | Self::Fragment(_) | Self::Grouping(_) | Self::Underlay(_) | Self::Reconstruction(_) => {
                Vec::new()
            }
            Self::Mark(mark) => vec![mark.capture.any()],
            Self::Weave(weave) => with(&[weave.capture.any()], weave.region),
            Self::Ruling(ruling) => with(&[ruling.capture.any()], ruling.region),
            Self::Tie(tie) => with(&[tie.a.any(), tie.b.any()], tie.reconstruction),
            Self::Place(place) => with(&[place.fragment.any()], place.arrangement),
            Self::Join(join) => with(&[join.a.fragment.any(), join.b.fragment.any()], join.arrangement),
            Self::Capture(capture) => vec![capture.fragment.any()],
            Self::Registration(registration) => vec![registration.moving.any(), registration.fixed.any()],
            Self::Flattening(flattening) => vec![flattening.capture.any()],
            Self::Outfit(outfit) => vec![outfit.reconstruction.any()],
            Self::Drape(drape) => vec![drape.reconstruction.any()],
            Self::Criterion(criterion) => criterion.parent.iter().map(|parent| parent.any()).collect(),
            Self::Judgement(judgement) => vec![judgement.criterion.any(), judgement.a, judgement.b],
        }
    }

    /// Whether it is a person's word on how fragments go together.
    pub(crate) fn is_verdict(&self) -> bool {
        matches!(self, Self::Tie(_)) || Join::within(self).is_some_and(|join| join.standing != JoinStanding::ByProgram)
    }

    pub(crate) fn holds_pieces(&self) -> bool {
        Join::within(self).is_some_and(|join| join.standing.holds())
    }

    /// JSON has no NaN or infinity, and a record that held one would keep the whole project from opening.
    pub(crate) fn survives_storing(&self) -> bool {
        serde_json::to_string(self).and_then(|text| serde_json::from_str::<Self>(&text)).is_ok_and(|read| read == *self)
    }
}
