//! The pieces as surfaces in space, with Y up and flat ones facing +Z.

use std::path::{Path, PathBuf};

use nalgebra::{Matrix4, Point3, vector};
use selvedge_formats::scan::{self as format, Node};
use selvedge_geometry::Mesh;
use selvedge_imaging::Scan;
use selvedge_project::records::{Capture, Form, JoinStanding};

use crate::error::About;
use crate::flat::{self, Anchors};
use crate::table::{Piece, Pose, Table};
use crate::{Result, Work, exhibit, export, scan, wording};

pub(crate) const UNCONFIRMED: &str = "join not confirmed";

/// A flat table has y down and z away from the viewer.
fn upright(form: Form) -> Matrix4<f64> {
    if form == Form::Flat { Matrix4::new_nonuniform_scaling(&vector![1.0, -1.0, -1.0]) } else { Matrix4::identity() }
}

/// For each group, those of its pieces that are on show and wanted, in the table's units. A piece outside its
/// group's largest confirmed part says so in its name.
pub(crate) fn nodes(work: &Work, table: &Table, is_wanted: impl Fn(usize) -> bool) -> Result<Vec<exhibit::Group>> {
    let mut vouched = table.clone();
    vouched.joins.retain(|one| one.standing == JoinStanding::Confirmed);
    vouched.regroup();
    let core = |group: &Vec<usize>| {
        let largest = group.iter().copied().max_by_key(|&piece| vouched.group_of(piece).len())?;
        (vouched.group_of(largest).len() > 1).then_some(vouched.items[largest].group)
    };
    let cores: Vec<_> = table.groups.iter().map(core).collect();
    let mut groups = vec![Vec::new(); table.groups.len()];
    for (at, pose) in table.shown().filter(|(at, _)| is_wanted(*at)) {
        work.progress.report("Gathering", at as f32 / table.items.len() as f32)?;
        let own = || table.joins.iter().filter(|one| one.holds() && [one.join.a, one.join.b].contains(&at));
        let is_unconfirmed =
            table.group_of(at).len() > 1 && cores[table.items[at].group] != Some(vouched.items[at].group);
        let marks = [(is_unconfirmed, UNCONFIRMED), (own().any(|one| !one.is_current), exhibit::OUT_OF_DATE)];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| format!(" ({})", mark.1)).collect();
        for mut node in nodes_of(work, &table.items[at].piece, &pose)? {
            node.name = format!("{}{marks}", table.marked_name(at));
            groups[table.items[at].group].push((table.items[at].piece.fragment(), node));
        }
    }
    groups.retain(|nodes| !nodes.is_empty());
    Ok(groups)
}

fn nodes_of(work: &Work, piece: &Piece, pose: &Pose) -> Result<Vec<Node>> {
    let capture = work.get(piece.capture)?;
    crate::derived::cautions(&capture.source).for_each(|doubt| work.warn(&capture.name, doubt));
    let world_from_own = upright(piece.form) * piece.matrix(pose);
    let node =
        |scan, own_from_scan: Matrix4<f64>| Node { placement: world_from_own * own_from_scan, ..Node::new("", scan) };
    let Some(recipe) = &piece.recipe else {
        let pass = |(_, source, matrix): &(_, _, _)| {
            Ok(node(exhibit::as_cropped(source, scan::kept(work, source)?)?, *matrix))
        };
        return piece.scans.iter().map(pass).collect();
    };
    if !recipe.is_of_scan() {
        let bottom_left = piece.shape.corners[3].coords.push(0.0);
        return Ok(vec![node(
            exhibit::photograph_as_scan(work, capture)?,
            upright(Form::Flat).append_translation(&bottom_left),
        )]);
    }
    let unfolded = flat::unfolded(work, recipe)?;
    let top_left = unfolded.view.point_at(&nalgebra::Point2::origin());
    let pixels_from_flat =
        upright(Form::Flat).append_scaling(unfolded.view.pixels_per_unit).prepend_translation(&-top_left.coords);
    Ok(vec![node(exhibit::as_cropped(&recipe.source, unfolded.scan.clone().into())?, pixels_from_flat)])
}

/// Writes each scan on the table into the folder, as it lies, with its own vertices in their own order and units.
pub fn write_placed(work: &Work, table: &Table, folder: &Path) -> Result<Vec<PathBuf>> {
    std::fs::create_dir_all(folder).about(folder.display())?;
    let (mut names, mut written) = (Vec::<String>::new(), Vec::new());
    for (at, pose) in table.shown() {
        work.progress.report("Writing", at as f32 / table.items.len() as f32)?;
        let piece = &table.items[at].piece;
        let unit = Matrix4::new_scaling(piece.shape.units_per_pixel / piece.size())
            * upright(piece.form)
            * piece.matrix(&pose);
        let flat_passes =
            piece.recipe.iter().flat_map(|recipe| &recipe.passes).map(|(flat, matrix)| (flat.capture, *matrix));
        for (id, frame_from_own) in piece.scans.iter().map(|(id, _, matrix)| (*id, *matrix)).chain(flat_passes) {
            let capture: &Capture = work.get(id)?;
            let own = scan::coloured(&scan::kept(work, &capture.source)?);
            let mesh = match &piece.recipe {
                None => own.mesh.transformed(&(unit * frame_from_own)),
                Some(recipe) => {
                    let anchors = Anchors::of(work, recipe)?;
                    let pixel = |point: Point3<f64>| anchors.pixel_of(&frame_from_own.transform_point(&point).into());
                    let places: Vec<_> = own
                        .mesh
                        .points()
                        .map(|point| unit.transform_point(&pixel(point).coords.push(0.0).into()))
                        .collect();
                    Mesh { colours: own.mesh.colours.clone(), ..Mesh::from_points(&places, own.mesh.triangles.clone()) }
                }
            };
            let stem = wording::file_name(&capture.name);
            let name = wording::numbered(&stem).find(|name| !names.contains(&name.to_lowercase())).unwrap_or_default();
            let path = folder.join(format!("{name}.ply"));
            export::spare_originals(&work.snapshot, &path)?;
            format::write(&path, &[Node::new(&capture.name, Scan::from(mesh))])?;
            names.push(name.to_lowercase());
            written.push(path);
        }
    }
    Ok(written)
}
