//! STL, binary and text. It lists each triangle's corners apart, so they are welded on the way in.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use nalgebra::Point3;
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Unit, Welding};
use selvedge_imaging::Scan;

use super::draft::origin_for;
use super::node::needs_double_precision;
use super::words::{declared_unit, number, one_word, write_lines};
use super::{Node, cut_short, within_limit};
use crate::{Cause, FormatError, text_of, write_whole};

const TITLE_BYTES: usize = 80;
const TRIANGLE_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8]) -> Result<(Scan, Option<Unit>), Cause> {
    let body = bytes.get(TITLE_BYTES..).and_then(|rest| rest.split_first_chunk());
    let promised = body.map(|(count, body)| match u32::from_le_bytes(*count) {
        // Scanners that write as they go may never come back to fill in the count.
        0 if body.len() % TRIANGLE_BYTES == 0 => (body.len() / TRIANGLE_BYTES, body),
        count => (count as usize, body),
    });

    let (soup, unit) = match promised.and_then(|(count, body)| body.get(..count.checked_mul(TRIANGLE_BYTES)?)) {
        Some(records) if !is_text(bytes) => {
            within_limit(records.len() / TRIANGLE_BYTES, "triangles")?;
            let corner = |index: usize| {
                let values = records[index / 3 * TRIANGLE_BYTES + 12 * (1 + index % 3)..].as_chunks().0;
                Point3::from([0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(values[axis]))))
            };
            let title = text_of(&bytes[..TITLE_BYTES]).replace('\0', " ");
            (soup(records.len() / TRIANGLE_BYTES * 3, corner), declared_unit(&title))
        }
        _ if is_text(bytes) => (read_text(&text_of(bytes))?, None),
        _ => return Err(cut_short()),
    };
    Ok((Welding::of(&soup.positions).apply(&soup).into(), unit))
}

/// Binary files often begin with "solid" too, but they have zero bytes.
fn is_text(bytes: &[u8]) -> bool {
    let start = text_of(&bytes[..bytes.len().min(1024)]).to_lowercase();
    start.trim_start().starts_with("solid") && !start.contains('\0')
}

fn read_text(text: &str) -> Result<Mesh, Cause> {
    let lines = || text.par_split(['\n', '\r']).map(str::trim_ascii).filter(|line| !starts_with(line, "solid"));
    let corners_of = |line| {
        let mut words = str::split_ascii_whitespace(line);
        std::iter::from_fn(move || {
            words.find(|word| word.eq_ignore_ascii_case("vertex"))?;
            let mut coordinate = || words.next().and_then(number);
            Some([coordinate(), coordinate(), coordinate()])
        })
    };
    let corners = lines().filter(|line| !starts_with(line, "endsolid")).flat_map_iter(corners_of);
    let corners: Option<Vec<_>> = corners.map(|[x, y, z]| Some(Point3::new(x?, y?, z?))).collect();
    let last_line = text.trim_end().rsplit(['\n', '\r']).next().unwrap_or_default();
    if !starts_with(last_line.trim_ascii(), "end solid") && !last_line.to_ascii_lowercase().contains("endsolid") {
        return Err(Cause::damaged("the file is cut short: it does not end with \"endsolid\""));
    }
    let corners = corners.filter(|corners| corners.len() % 3 == 0);
    let corners = corners.ok_or_else(|| Cause::damaged("a facet does not have three corners of three numbers"))?;
    within_limit(corners.len() / 3, "triangles")?;
    Ok(soup(corners.len(), |index| corners[index]))
}

fn starts_with(line: &str, keyword: &str) -> bool {
    line.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword))
}

fn soup(corners: usize, corner: impl Fn(usize) -> Point3<f64> + Sync) -> Mesh {
    let origin = origin_for((0..corners).step_by(corners / 1000 + 1).map(&corner));
    let positions = (0..corners).into_par_iter().map(|index| (corner(index) - origin).cast()).collect();
    let triangles = (0..corners as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Mesh { origin, ..Mesh::new(positions, triangles) }
}

/// Binary, unless its `f32` coordinates would blur a scan that lies far from zero.
pub(super) fn write(path: &Path, nodes: &[Node], comments: &[String]) -> Result<(), FormatError> {
    write_whole(path, |file| {
        if let Some(Node { name, .. }) = nodes.iter().find(|node| node.scan.mesh.is_cloud()) {
            return Err(Cause::unsupported(format!("STL cannot hold \"{name}\", which is a cloud of points: use PLY")));
        }
        let meshes: Vec<_> = nodes.iter().map(Node::placed).collect();
        if meshes.iter().any(needs_double_precision) {
            return Ok(nodes.iter().zip(&meshes).try_for_each(|(node, mesh)| write_text(file, &node.name, mesh))?);
        }
        let mut titles =
            (0..=comments.len()).rev().map(|count| [&["Selvedge".to_owned()], &comments[..count]].concat().join(". "));
        let title = titles.find(|title| title.len() <= TITLE_BYTES).unwrap_or_default();
        file.write_all(&[title.as_bytes(), &[b' '; TITLE_BYTES]].concat()[..TITLE_BYTES])?;
        file.write_all(&meshes.iter().map(|mesh| mesh.triangles.len() as u32).sum::<u32>().to_le_bytes())?;
        for mesh in &meshes {
            for triangle in 0..mesh.triangles.len() {
                let values = facet(mesh, triangle).map(|row| row.map(|value| (value as f32).to_le_bytes()));
                file.write_all(values.as_flattened().as_flattened())?;
                file.write_all(&[0; 2])?;
            }
        }
        Ok(())
    })
}

/// The normal, then the corners.
fn facet(mesh: &Mesh, triangle: usize) -> [[f64; 3]; 4] {
    let [a, b, c] = mesh.triangles[triangle].map(|vertex| mesh.point(vertex as usize).into());
    [mesh.area_normal(triangle).try_normalize(0.0).unwrap_or_default().into(), a, b, c]
}

fn write_text(file: &mut dyn Write, name: &str, mesh: &Mesh) -> std::io::Result<()> {
    writeln!(file, "solid {}", one_word(name))?;
    write_lines(file, mesh.triangles.len(), |text, triangle| {
        let [[x, y, z], corners @ ..] = facet(mesh, triangle);
        writeln!(text, "facet normal {x:.6} {y:.6} {z:.6}\nouter loop")?;
        corners.iter().try_for_each(|[x, y, z]| writeln!(text, "vertex {x} {y} {z}"))?;
        write!(text, "endloop\nendfacet")
    })?;
    writeln!(file, "endsolid {}", one_word(name))
}
