//! What an export holds: a garment with its fragments on, and other fragments beside it or alone.

mod allowance;
mod assemblies;
mod cloth;
mod fragments;
mod garment;
mod labels;
mod loose;
mod motion;
mod photograph;
mod pictures;
mod shapes;
mod show;
mod staging;
pub(crate) mod views;
mod weave_map;

use std::sync::Arc;

use selvedge_formats::scan::Node;
use selvedge_geometry::Bounds;
use selvedge_imaging::Scan;
use selvedge_project::records::{Capture, Drape, Fragment, Join, Reconstruction, Role, Source};
use selvedge_project::{Id, Snapshot};

use self::assemblies::held_joins;
pub(crate) use self::garment::dressing;
pub use self::labels::{Disclosure, label, relabel, typed_label};
pub use self::loose::unit_of;
pub(crate) use self::photograph::photograph_as_scan;
pub use self::show::{nodes, show};
pub use self::staging::{Preset, Staging, Variant};
use crate::error::About;
use crate::table::arrangement_for;
use crate::{Result, Work, captures, drape, placement, table};

/// Nodes that hold together, each with the fragment that it shows.
pub(crate) type Group = Vec<(Id<Fragment>, Node)>;

pub const SCALE_UNKNOWN: &str = "scale unknown";
pub(crate) const OUT_OF_DATE: &str = "out of date";
pub(crate) const NOT_AT_REST: &str = "not at rest";
const CORRECTED: &str = "corrected";
const OPENED_OUT: &str = "opened out";
const IN_DOUBT: &str = "placement in doubt";
pub(crate) const MARKS: [&str; 9] = [
    SCALE_UNKNOWN,
    OUT_OF_DATE,
    NOT_AT_REST,
    IN_DOUBT,
    table::export::UNCONFIRMED,
    CORRECTED,
    OPENED_OUT,
    "place inferred",
    "place conjectured",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub captures: Vec<Id<Capture>>,
    /// Scans that have been laid flat are shown so.
    pub flattened: bool,
    pub reconstruction: Option<Id<Reconstruction>>,
    pub with_support: bool,
    /// Every fragment that is laid on the garment is shown there, except these.
    pub left_off: Vec<Id<Fragment>>,
    /// Fragments are stood side by side, facing the viewer. Otherwise they keep their own coordinates.
    pub set_out: bool,
    /// Fragments that are joined, in the reconstruction's own arrangement or else in the find's, are shown so.
    pub assembled: bool,
    /// The whole of one table as it lies, and nothing else.
    pub table: Option<table::export::Which>,
    /// One scan that lies against another, and not where its registrations put it.
    pub seated: Option<(Id<Capture>, placement::Placement)>,
    /// A CSV file holds the evaluation, and not the catalogue.
    pub is_of_evaluation: bool,
}

impl Contents {
    pub fn of_capture(capture: Id<Capture>) -> Self {
        Self { captures: vec![capture], ..Self::default() }
    }

    pub fn of_reconstruction(rival: Id<Reconstruction>) -> Self {
        Self { reconstruction: Some(rival), with_support: true, ..Self::default() }
    }

    /// These fragments, beside a reconstruction if there is one. Scans alone keep their own coordinates.
    pub fn of(snapshot: &Snapshot, fragments: &[Id<Fragment>], reconstruction: Option<Id<Reconstruction>>) -> Self {
        let captures: Vec<_> = fragments.iter().flat_map(|&id| shown_captures(snapshot, id)).collect();
        let has_photograph =
            captures.iter().filter_map(|&id| snapshot.get(id)).any(|capture| !captures::is_scan(capture));
        let is_draped = reconstruction.is_some_and(|rival| drape::of(snapshot, rival).is_some());
        let is_among = |join: &Join| fragments.contains(&join.a.fragment) && fragments.contains(&join.b.fragment);
        let assembled = held_joins(snapshot, arrangement_for(snapshot, reconstruction)).any(is_among);
        let set_out = is_draped || assembled || (has_photograph && captures.len() > 1);
        Self { set_out, assembled, captures, reconstruction, with_support: true, ..Self::default() }
    }

    /// `None`, with a warning, for a reconstruction that has not been draped.
    fn drape<'a>(&self, work: &'a Work) -> Option<&'a Drape> {
        let rival = self.reconstruction.filter(|_| self.table.is_none())?;
        drape::required(work, rival).map_err(|undraped| work.warn("Left out", undraped)).ok()
    }

    pub fn of_table(table: &table::Table) -> Self {
        let captures = table.shown().map(|(piece, _)| table.items[piece].piece.capture).collect();
        Self { table: Some((table.arrangement, table.form)), captures, ..Self::default() }
    }
}

/// Those that stand for a fragment: all its scans or, where it has none, its first photograph.
pub fn shown_captures(snapshot: &Snapshot, fragment: Id<Fragment>) -> Vec<Id<Capture>> {
    let all = captures::of(snapshot, fragment);
    let scans: Vec<_> = all
        .iter()
        .filter(|(_, capture)| captures::is_scan(capture) && capture.role != Role::Micrograph)
        .map(|(id, _)| *id)
        .collect();
    if scans.is_empty() { all.first().map(|(id, _)| *id).into_iter().collect() } else { scans }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// Where a scale is unknown it is guessed, with a warning, and the node's name says so.
    Metres,
    /// Those of the first scan's own file, where there are only scans.
    Own,
}

/// The textures of a cropped scan still show what was cropped away.
pub(crate) fn as_cropped(source: &Source, scan: Arc<Scan>) -> Result<Arc<Scan>> {
    if source.kept.is_some() && scan.is_textured() {
        Ok(scan.without_unused_texels().about(&source.original.main)?.into())
    } else {
        Ok(scan)
    }
}

/// A doubt goes into the node's name, so that it travels with the file.
pub(crate) fn flagged(work: &Work, mut node: Node, mark: Option<&str>) -> Node {
    if let Some(doubt) = mark {
        work.warn(&node.name, format!("it is marked \"{doubt}\""));
        node.name = format!("{} ({doubt})", node.name);
    }
    node
}

pub fn bounds_of<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Option<Bounds> {
    let bounds =
        |node: &Node| Bounds::around(node.scan.mesh.points().map(|point| node.placement.transform_point(&point)));
    nodes.into_iter().filter_map(bounds).reduce(Bounds::union)
}
