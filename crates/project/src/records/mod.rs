//! What a project holds. These types are the file format: each record is stored as its JSON.
//!
//! A stored result keeps a copy of what it was made from, and is out of date when that no longer matches.

mod capture;
mod evaluation;
mod exhibit;
mod find;
mod imaging;
mod laying;
mod mark;
mod reconstruction;
mod restoring;
mod table;
mod weave;

use serde::{Deserialize, Serialize};

pub use capture::*;
pub use evaluation::*;
pub use exhibit::*;
pub use find::*;
pub use imaging::*;
pub use laying::*;
pub use mark::*;
pub use reconstruction::*;
pub use restoring::*;
pub use table::*;
pub use weave::*;

use crate::{AnyId, Id};

/// One kind of [`Record`].
pub trait Kind: Clone + Into<Record> + 'static {
    fn within(record: &Record) -> Option<&Self>;
}

trait Owned {
    /// The records that it belongs to. It goes when any of them does.
    fn owners(&self) -> Vec<AnyId> {
        Vec::new()
    }
}

/// Owners of which the last may be missing.
fn with<T>(always: &[AnyId], perhaps: Option<Id<T>>) -> Vec<AnyId> {
    always.iter().copied().chain(perhaps.map(Id::any)).collect()
}

macro_rules! records {
    ($($kind:ident),*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Record {
            $($kind(Box<$kind>)),*
        }

        impl Record {
            pub(crate) fn owners(&self) -> Vec<AnyId> {
                match self {
                    $(Self::$kind(record) => record.owners()),*
                }
            }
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
    Laying,
    Tracing,
    Filling,
    Colouring,
    Repeat,
    Relief,
    Cube,
    Criterion,
    Judgement,
    Expert,
    Rating,
    Prototype,
    Measurement,
    Exhibit
);

impl Record {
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
