//! What an export holds, as named scans in their places.

mod assemblies;
mod labels;

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3};
use selvedge_formats::scan::Node;
use selvedge_geometry::{Bounds, Mesh, Unit};
use selvedge_imaging::{Material, Scan, Texture, shrunk, size_within};
use selvedge_project::records::{Capture, Fragment, Join, Reconstruction, Role, Source};
use selvedge_project::{Id, Snapshot};

use self::assemblies::{arrangement_for, assemblies, held_joins, table_groups};
pub use self::labels::{Disclosure, label, relabel, typed_label};
use crate::error::About;
use crate::flat::Recipe;
use crate::{Result, Work, WorkError, captures, drape, flatten, placement, scale, scan, table, wall};

/// A photograph's outline is followed in this many steps along its longer side.
const OUTLINE_STEPS: u32 = 600;
const LONGEST_PHOTOGRAPH: u32 = 8192;
/// A photograph of unknown scale is shown this large.
const UNSCALED_PHOTOGRAPH_M: f64 = 0.25;

pub(crate) const SCALE_UNKNOWN: &str = "scale unknown";
pub(crate) const OUT_OF_DATE: &str = "out of date";
pub(crate) const NOT_AT_REST: &str = "not at rest";
const IN_DOUBT: &str = "placement in doubt";
pub(crate) const MARKS: [&str; 5] = [SCALE_UNKNOWN, OUT_OF_DATE, NOT_AT_REST, IN_DOUBT, table::export::UNCONFIRMED];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub captures: Vec<Id<Capture>>,
    /// Scans that have been laid flat are shown so.
    pub flattened: bool,
    pub reconstruction: Option<Id<Reconstruction>>,
    pub with_support: bool,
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

/// What the nodes' numbers are in, where that is known and is a usual unit.
pub fn unit_of(work: &Work, contents: &Contents, units: Units) -> Option<Unit> {
    let places = places_of(work, contents);
    let frame_of =
        |id: &Id<Capture>| if contents.flattened { Some(*id) } else { places.get(id).map(|place| place.frame) };
    let scales = contents
        .captures
        .iter()
        .map(|id| scale::metres_per_unit(work.snapshot.get(frame_of(id)?)?))
        .collect::<Option<Vec<_>>>()?;
    let metres = scales.first().copied().filter(|_| keeps_units(work, contents, units)).unwrap_or(1.0);
    Unit::ALL.into_iter().find(|unit| (unit.metres() / metres - 1.0).abs() < 1e-9)
}

fn places_of(work: &Work, contents: &Contents) -> BTreeMap<Id<Capture>, placement::Placement> {
    placement::all(&work.snapshot, |_| contents.seated.is_none()).into_iter().chain(contents.seated).collect()
}

fn keeps_units(work: &Work, contents: &Contents, units: Units) -> bool {
    let is_draped = contents.reconstruction.is_some_and(|rival| drape::of(&work.snapshot, rival).is_some());
    units == Units::Own
        && !is_draped
        && !contents.set_out
        && contents.captures.iter().filter_map(|&id| work.snapshot.get(id)).all(captures::is_scan)
}

/// The capture's name, with its fragment's where that says more.
fn name_of(work: &Work, capture: &Capture) -> Result<String> {
    let fragment = &work.get(capture.fragment)?.name;
    Ok(match capture.name.starts_with(fragment) {
        true => capture.name.clone(),
        false if shown_captures(&work.snapshot, capture.fragment).len() == 1 => fragment.clone(),
        false => format!("{fragment}, {}", capture.name),
    })
}

/// The textures of a cropped scan still show what was cropped away.
pub(crate) fn as_cropped(source: &Source, scan: Arc<Scan>) -> Result<Arc<Scan>> {
    if source.kept.is_some() && scan.is_textured() {
        Ok(scan.without_unused_texels().about(&source.original.main)?.into())
    } else {
        Ok(scan)
    }
}

pub fn nodes(work: &Work, contents: &Contents, units: Units) -> Result<Vec<Node>> {
    if let Some(which) = contents.table {
        let table = table::export::table_of(work, which)?;
        return Ok(table_groups(work, &table, keeps_units(work, contents, units), |_| true)?.concat());
    }
    let mut nodes = match contents.reconstruction.map(|rival| drape::required(work, rival)) {
        Some(Ok(stored)) => drape::nodes(work, stored, contents.with_support)?,
        Some(Err(undraped)) => {
            work.warn("Left out", undraped);
            Vec::new()
        }
        None => Vec::new(),
    };
    let shown = contents.captures.iter().map(|&id| work.get(id)).collect::<Result<Vec<_>>>()?;
    let keeps_units = keeps_units(work, contents, units);

    let places = places_of(work, contents);
    let mut groups: BTreeMap<Id<Capture>, Vec<Node>> = BTreeMap::new();
    let ((mut assemblies, assembled), mut first_frame) = (assemblies(work, contents)?, None);
    for (index, (&id, capture)) in contents.captures.iter().zip(shown).enumerate() {
        work.progress.report("Gathering", index as f32 / contents.captures.len() as f32)?;
        if assembled.contains(&capture.fragment) {
            continue;
        }
        let flat = flatten::of(&work.snapshot, id).map(|(_, flat)| flat).filter(|_| contents.flattened);
        let name = name_of(work, capture)?;
        capture.source.doubt.iter().for_each(|doubt| work.warn(&name, doubt));
        let (mut node, frame_id) = match (flat, captures::is_scan(capture)) {
            (Some(flat), _) => {
                let node = Node::new(&name, as_cropped(&flat.made_from, flatten::flat_scan(work, flat)?.into())?);
                (flagged(work, node, (flat.made_from != capture.source).then_some(OUT_OF_DATE)), id)
            }
            (None, false) => (Node::new(&name, photograph_as_scan(work, capture)?), id),
            (None, true) => {
                let (place, scan) = (places.get(&id).ok_or(WorkError::Gone)?, scan::kept(work, &capture.source)?);
                let node =
                    Node { placement: place.frame_from_own, ..Node::new(&name, as_cropped(&capture.source, scan)?) };
                (flagged(work, node, place.is_doubtful.then_some(IN_DOUBT)), place.frame)
            }
        };
        let frame = work.get(frame_id)?;
        let first: &Capture = first_frame.get_or_insert(frame);
        let zoom = match (keeps_units, scale::metres_per_unit(frame)) {
            (true, _) => {
                if frame.scale.is_some() != first.scale.is_some() {
                    work.warn(
                        format!("{} and {}", first.name, frame.name),
                        "only one has a known scale, so their sizes may not agree",
                    );
                }
                crate::register::zoom_between(frame, first)
            }
            (false, Some(metres_per_unit)) => metres_per_unit,
            (false, None) => {
                node.name = format!("{} ({SCALE_UNKNOWN})", node.name);
                guessed_scale(work, frame)
            }
        };
        node.placement = Matrix4::new_scaling(zoom) * node.placement;
        groups.entry(frame_id).or_default().push(node);
    }
    if contents.set_out {
        wall::set_out(assemblies.iter_mut().chain(groups.values_mut()), bounds_of(&nodes));
    }
    nodes.extend(assemblies.into_iter().chain(groups.into_values()).flatten());
    Ok(nodes)
}

/// A doubt goes into the node's name, so that it travels with the file.
pub(crate) fn flagged(work: &Work, mut node: Node, mark: Option<&str>) -> Node {
    if let Some(doubt) = mark {
        work.warn(&node.name, format!("it is marked \"{doubt}\""));
        node.name = format!("{} ({doubt})", node.name);
    }
    node
}

fn guessed_scale(work: &Work, capture: &Capture) -> f64 {
    let unit = scale::likeliest_unit(&capture.source);
    let longest = scale::sides(&capture.source).into_iter().fold(1.0, f64::max);
    let metres_per_unit = unit.map_or(UNSCALED_PHOTOGRAPH_M / longest, |unit| unit.metres());
    let taken = unit.map_or("shown at an arbitrary size".to_owned(), |unit| format!("taken to be in {unit}"));
    let size = scale::size_at(&capture.source, metres_per_unit);
    work.warn(
        &capture.name,
        format!("its scale is unknown, so it is {taken}, which makes it {size}. Set its scale to be sure"),
    );
    metres_per_unit
}

pub fn bounds_of(nodes: &[Node]) -> Option<Bounds> {
    let bounds =
        |node: &Node| Bounds::around(node.scan.mesh.points().map(|point| node.placement.transform_point(&point)));
    nodes.iter().filter_map(bounds).reduce(Bounds::union)
}

/// The cut-out as a flat, textured surface, in pixels, upright and facing +z.
pub(crate) fn photograph_as_scan(work: &Work, capture: &Capture) -> Result<Arc<Scan>> {
    work.cache.get_or_make(&("as a surface", &capture.source), || {
        let (picture, mask) = Recipe::of_photograph(&capture.source).trimmed(work)?;
        let (columns, rows) = size_within(picture.dimensions(), OUTLINE_STEPS);
        let mut mesh = Mesh::default();
        for (row, run) in mask.resized(columns, rows).runs() {
            let corners = [(run.start, row + 1), (run.end, row + 1), (run.end, row), (run.start, row)];
            let uvs = corners.map(|(x, y)| [x as f32 / columns as f32, y as f32 / rows as f32]);
            for triangle in [[0, 1, 2], [0, 2, 3]] {
                mesh.triangles.push(triangle.map(|corner| (mesh.positions.len() + corner) as u32));
                mesh.corner_uvs.push(triangle.map(|corner| uvs[corner]));
            }
            mesh.positions.extend(
                uvs.map(|[u, v]| Point3::new(u * picture.width() as f32, (1.0 - v) * picture.height() as f32, 0.0)),
            );
        }
        let texture = Texture::jpeg(&capture.name, &shrunk(&picture, LONGEST_PHOTOGRAPH)).about(&capture.name)?;
        Ok(Scan {
            mesh,
            materials: vec![Material { texture: Some(texture), ..Material::plain(&capture.name, [255; 3]) }],
        })
    })
}
