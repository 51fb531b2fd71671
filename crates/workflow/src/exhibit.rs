//! What an export holds, as named scans in their places.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Rotation3, Vector3, vector};
use selvedge_formats::scan::Node;
use selvedge_geometry::{Bounds, Mesh};
use selvedge_imaging::{Material, Scan, Texture, shrunk, size_within};
use selvedge_project::records::{Capture, Drape, Fragment, Reconstruction, Role};
use selvedge_project::{Id, Snapshot};

use crate::error::About;
use crate::{Result, Work, WorkError, captures, drape, evaluate, flatten, photograph, placement, scale, scan, still};

/// A photograph's outline is followed in this many steps along its longer side.
const OUTLINE_STEPS: u32 = 600;
const LONGEST_PHOTOGRAPH: u32 = 8192;
/// A photograph of unknown scale is shown this large.
const UNSCALED_PHOTOGRAPH_M: f64 = 0.25;
const GAP_M: f64 = 0.04;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub captures: Vec<Id<Capture>>,
    /// Scans that have been laid flat are shown so.
    pub flattened: bool,
    pub reconstruction: Option<Id<Reconstruction>>,
    pub with_support: bool,
    /// Fragments are stood side by side, facing the viewer. Otherwise they keep their own coordinates.
    pub set_out: bool,
}

impl Contents {
    pub fn of_capture(capture: Id<Capture>) -> Self {
        Self { captures: vec![capture], ..Self::default() }
    }

    pub fn of_reconstruction(rival: Id<Reconstruction>) -> Self {
        Self { reconstruction: Some(rival), with_support: true, ..Self::default() }
    }

    /// Every fragment, and the best-ranked reconstruction that has been draped.
    pub fn of_project(snapshot: &Snapshot) -> Self {
        let ranking = evaluate::evaluate(snapshot).map(|evaluation| evaluation.ranking).unwrap_or_default();
        let rank = |rival: &Reconstruction| ranking.iter().position(|rank| rank.name == rival.name);
        let rivals =
            snapshot.all::<Reconstruction>().map(|(id, rival)| (drape::of(snapshot, id).is_none(), rank(rival), id));
        Self {
            captures: snapshot.all::<Fragment>().flat_map(|(id, _)| shown_captures(snapshot, id)).collect(),
            flattened: false,
            reconstruction: rivals.min().map(|(_, _, id)| id),
            with_support: true,
            set_out: snapshot.all::<Drape>().next().is_some(),
        }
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

pub fn nodes(work: &Work, contents: &Contents, units: Units) -> Result<Vec<Node>> {
    let stored = contents.reconstruction.and_then(|rival| drape::of(&work.snapshot, rival)).map(|(_, stored)| stored);
    let mut nodes = stored.map_or(Ok(Vec::new()), |stored| drape::nodes(work, stored, contents.with_support))?;
    let shown = contents.captures.iter().map(|&id| work.get(id)).collect::<Result<Vec<_>>>()?;
    let keeps_units = units == Units::Own
        && stored.is_none()
        && !contents.set_out
        && shown.iter().all(|capture| captures::is_scan(capture));

    let places = placement::all(&work.snapshot, |_| true);
    let mut groups: BTreeMap<Id<Capture>, Vec<Node>> = BTreeMap::new();
    let mut first_frame = None;
    for (index, (&id, capture)) in contents.captures.iter().zip(shown).enumerate() {
        work.progress.report("Gathering", index as f32 / contents.captures.len() as f32)?;
        let flat = flatten::of(&work.snapshot, id).map(|(_, flat)| flat).filter(|_| contents.flattened);
        let (mut node, frame_id) = match (flat, captures::is_scan(capture)) {
            (Some(flat), _) => (
                flagged(
                    work,
                    Node::new(&capture.name, flatten::flat_scan(work, flat)?),
                    flat.made_from != capture.source,
                    "out of date",
                ),
                id,
            ),
            (None, false) => (Node::new(&capture.name, photograph_as_scan(work, capture)?), id),
            (None, true) => {
                let place = places.get(&id).ok_or(WorkError::Gone)?;
                let node = Node {
                    placement: place.frame_from_own,
                    ..Node::new(&capture.name, scan::kept(work, &capture.source)?)
                };
                (flagged(work, node, place.is_doubtful, "placement in doubt"), place.frame)
            }
        };
        let frame = work.get(frame_id)?;
        let zoom = match (keeps_units, scale::metres_per_unit(frame)) {
            (true, _) => crate::register::zoom_between(frame, first_frame.get_or_insert(frame)),
            (false, Some(metres_per_unit)) => metres_per_unit,
            (false, None) => {
                node.name.push_str(" (scale unknown)");
                guessed_scale(work, frame)
            }
        };
        node.placement = Matrix4::new_scaling(zoom) * node.placement;
        groups.entry(frame_id).or_default().push(node);
    }
    if contents.set_out {
        set_out(groups.values_mut(), bounds_of(&nodes));
    }
    nodes.extend(groups.into_values().flatten());
    Ok(nodes)
}

/// A doubt goes into the node's name, so that it travels with the file.
pub(crate) fn flagged(work: &Work, mut node: Node, is_flagged: bool, doubt: &str) -> Node {
    if is_flagged {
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

/// Stands the groups in rows, as on a wall: beside the garment, if there is one.
fn set_out<'a>(groups: impl Iterator<Item = &'a mut Vec<Node>>, garment: Option<Bounds>) {
    let move_all = |group: &mut Vec<Node>, by: Matrix4<f64>| {
        group.iter_mut().for_each(|node| node.placement = by * node.placement)
    };
    let face_front = |group: &'a mut Vec<Node>| {
        let facing = group.first().map(|node| node.placement.transform_vector(&still::broad_side(&node.scan.mesh)))?;
        let turn = Rotation3::rotation_between(&facing, &Vector3::z())
            .unwrap_or(Rotation3::from_scaled_axis(Vector3::y() * std::f64::consts::PI));
        move_all(group, turn.to_homogeneous());
        Some((bounds_of(group)?, group))
    };
    let groups: Vec<_> = groups.filter_map(face_front).collect();
    let area: f64 = groups.iter().map(|(bounds, _)| (bounds.size().x + GAP_M) * (bounds.size().y + GAP_M)).sum();
    let (mut corners, mut pen, mut row_height) = (Vec::new(), Vector3::zeros(), 0.0_f64);
    for (bounds, _) in &groups {
        if pen.x > 0.0 && pen.x + bounds.size().x > 1.2 * area.sqrt() {
            (pen, row_height) = (vector![0.0, pen.y - row_height - GAP_M, 0.0], 0.0);
        }
        corners.push(pen);
        (pen.x, row_height) = (pen.x + bounds.size().x + GAP_M, row_height.max(bounds.size().y));
    }
    let height = row_height - pen.y;
    let top_left = garment.map_or(Point3::new(0.0, height, 0.0), |garment| {
        Point3::new(
            garment.max.x + 3.0 * GAP_M,
            height.max(garment.centre().y + 0.15 * garment.size().y + height / 2.0),
            0.0,
        )
    });
    for ((bounds, group), corner) in groups.into_iter().zip(corners) {
        move_all(
            group,
            Matrix4::new_translation(&(top_left + corner - Point3::new(bounds.min.x, bounds.max.y, bounds.centre().z))),
        );
    }
}

/// The cut-out as a flat, textured surface, in pixels, upright and facing +z.
fn photograph_as_scan(work: &Work, capture: &Capture) -> Result<Arc<Scan>> {
    work.cache.get_or_make(&("as a surface", &capture.source), || {
        let (picture, mask) = photograph::trimmed(work, &capture.source)?;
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
