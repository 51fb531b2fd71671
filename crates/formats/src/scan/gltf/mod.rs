//! glTF 2.0, as `.gltf` or `.glb`, with Draco, meshopt and quantised geometry. A scene is read as one scan.

mod accessor;
mod document;
mod draco;
mod materials;
mod meshopt;
mod primitive;
mod scene;
mod show;
mod write;

use gltf::json::mesh::Primitive;
use nalgebra::{Matrix4, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Unit};
use selvedge_imaging::Scan;

use self::document::{Document, cited};
use self::materials::Palette;
pub(super) use self::show::read as read_show;
pub(super) use self::write::write;
use super::bundle::Reader;
use super::draft::{Draft, origin_for};
use super::within_limit;
use crate::Cause;

pub(super) fn read(bytes: &[u8], reader: &mut Reader) -> Result<(Scan, Option<Unit>), Cause> {
    let document = Document::open(bytes, reader)?;
    let mut parts = Vec::new();
    let (mut vertices, mut triangles) = (0, 0);
    for (mesh, placement) in document.scene.placed_meshes()? {
        for part in &cited(&document.root.meshes, mesh, "mesh")?.primitives {
            // A small file can repeat a large mesh, so the whole is counted before any of it is decoded.
            let promised = primitive::promised(&document, part)?;
            (vertices, triangles) = (vertices + promised.0.max(1), triangles + promised.1);
            within_limit(vertices, "or more vertices").and(within_limit(triangles, "or more triangles"))?;
            parts.push((part, placement));
        }
    }
    let palette = Palette::of(&document, parts.iter().map(|(part, _)| *part), reader)?;
    let decode = |&(part, ref placement): &(&Primitive, Matrix4<f64>)| {
        let mesh = primitive::read(&document, part, palette.coat(part))?;
        Ok(if *placement == Matrix4::identity() { mesh } else { mesh.transformed(placement) })
    };
    let meshes: Vec<Result<Mesh, Cause>> = parts.par_iter().map(decode).collect();
    let mesh = joined(meshes.into_iter().collect::<Result<_, _>>()?)?;
    Ok((Scan { mesh, materials: palette.materials }, Some(Unit::Metre)))
}

fn joined(meshes: Vec<Mesh>) -> Result<Mesh, Cause> {
    let origin = origin_for(meshes.iter().flat_map(|mesh| mesh.points().step_by(mesh.positions.len() / 64 + 1)));
    let mut whole = Draft::from(Mesh { origin, ..Mesh::default() });
    for mut mesh in meshes {
        let shift: Vector3<f64> = mesh.origin - origin;
        mesh.positions.par_iter_mut().for_each(|point| *point = (point.cast::<f64>() + shift).cast());
        let first = whole.mesh.positions.len() as u32;
        mesh.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex += first);
        whole.append(mesh.into());
    }
    whole.finish()
}
