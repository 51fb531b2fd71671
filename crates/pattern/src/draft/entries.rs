//! The pattern file, key for key. These types are the released format: `docs/patterns.md` describes them.

use selvedge_geometry::Unit;
use serde::{Deserialize, Serialize};

use super::{Dimension, ShownOn};
use crate::{Level, Site, Standing};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares an entry that refuses unknown keys. Keys after the semicolon may be left out, and are while they are empty.
macro_rules! entry {
    ($entry:ident { $($key:ident: $kind:ty),*; $($optional:ident: $optional_kind:ty),* $(,)? }) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an entry in curly brackets")]
        pub(super) struct $entry {
            $(pub $key: $kind,)*
            $(#[serde(default, skip_serializing_if = "is_default")] pub $optional: $optional_kind,)*
        }
    };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or a formula in quotes")]
pub(super) enum Amount {
    Number(f64),
    Formula(String),
}

impl Default for Amount {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

pub(super) type Pair = [Amount; 2];

/// A piece by its id or its name; an edge by its id or as `piece/edge`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an id, or a name in quotes")]
pub(super) enum Reference {
    Id(u32),
    Name(String),
}

impl Default for Reference {
    fn default() -> Self {
        Self::Id(0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LengthUnit {
    Mm,
    #[default]
    Cm,
    M,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Lip {
    Left,
    Right,
}

entry!(File {
    format: String, version: u32, unit: LengthUnit;
    name: String,
    description: String,
    fabric: Option<String>,
    shown_on: Option<ShownOn>,
    dimensions: Vec<Dimension>,
    derived: Vec<DerivedEntry>,
    pieces: Vec<PieceEntry>,
    seams: Vec<SeamEntry>,
    belts: Vec<BeltEntry>,
    pins: Vec<PinEntry>,
    last_id: u32,
});

entry!(DerivedEntry { name: String, value: Amount; });

entry!(PieceEntry {
    name: String;
    id: Option<u32>,
    same_as: Option<Reference>,
    standing: Standing,
    source: String,
    fabric: Option<String>,
    layer: i32,
    place: Option<PlaceEntry>,
    hint: Option<HintEntry>,
    grain: Option<Amount>,
    outline: Vec<EdgeEntry>,
    holes: Vec<Vec<EdgeEntry>>,
    slits: Vec<EdgeEntry>,
    folds: Vec<[Pair; 2]>,
    marks: Vec<Vec<Pair>>,
    on_sheet: Option<Pair>,
});

// In an outline or a hole an edge ends where the next starts. Only a slit has `to` and `right_id`.
entry!(EdgeEntry {
    from: Pair;
    to: Option<Pair>,
    controls: Vec<Pair>,
    arc: Option<Amount>,
    through: Vec<Pair>,
    on_fold: bool,
    name: String,
    id: Option<u32>,
    right_id: Option<u32>,
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlaceEntry {
    pub on: Site,
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor: Option<Pair>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<Level>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub drop: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub round: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tilt: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turned_over: bool,
}

entry!(HintEntry { shift: [Amount; 3]; turn: [Amount; 3] });

entry!(SeamEntry {
    ;
    name: String,
    id: Option<u32>,
    standing: Standing,
    source: String,
    gathered: bool,
    sides: [Vec<StretchEntry>; 2],
    pleats: [Vec<PleatEntry>; 2],
});

entry!(StretchEntry { edge: Reference; lip: Option<Lip>, mirrored: bool, from: Amount, to: Option<Amount> });

entry!(PleatEntry { at: Amount, depth: Amount; });

entry!(BeltEntry {
    name: String, width: Amount;
    length: Option<Amount>,
    level: Option<Level>,
    drop: Amount,
    layer: Option<i32>,
    fabric: Option<String>,
    standing: Standing,
    source: String,
});

entry!(SpotEntry { piece: Reference, at: Pair; });

entry!(PinEntry { name: String, piece: Reference, at: Pair; to_cloth: Option<SpotEntry>, to_point: Option<[Amount; 3]> });

impl LengthUnit {
    pub fn plain(self) -> Unit {
        match self {
            Self::Mm => Unit::Millimetre,
            Self::Cm => Unit::Centimetre,
            Self::M => Unit::Metre,
        }
    }
}
