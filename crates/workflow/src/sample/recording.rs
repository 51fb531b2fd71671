//! A piece's files, and the truth about each.

use std::path::Path;

use nalgebra::{Matrix4, Point2};
use selvedge_formats::scan::{self, Node};
use selvedge_formats::{extension_of, photo, write_whole};
use selvedge_geometry::spread;
use selvedge_imaging::Texture;
use selvedge_project::records::Anchor;
use selvedge_sample::{Pass, Piece, SampleScan, Side};
use serde_json::{Value, json};

use super::truth::side_name;
use crate::error::About;
use crate::{Result, placement};

/// Enough to fit a pose to, and to check a flattening by.
const LANDMARKS: usize = 24;

/// One file, as it was written.
pub struct Written {
    pub file: String,
    pub truth: Value,
    /// Places on the original, each with where it was on the cloth.
    pub landmarks: Vec<(Anchor, Point2<f64>)>,
}

pub enum Record {
    Photograph(Side),
    /// On a transparent ground.
    CutOut,
    Scan(Pass),
}

impl Record {
    pub fn write(&self, folder: &Path, name: &str, ending: &str, piece: &Piece) -> Result<Written> {
        let file = format!("{name}{ending}");
        let path = folder.join(&file);
        let (view, side) = match self {
            Self::Scan(pass) => return write_scan(&path, name, &file, piece, pass),
            Self::CutOut => {
                let view = piece.cut_out();
                photo::write(&path, &view.picture, Some(&view.mask))?;
                (view, piece.side)
            }
            Self::Photograph(side) => {
                let view = piece.photograph(*side);
                let encoded = Texture::jpeg(&file, &view.picture).about(&file)?.encoded;
                write_whole(&path, |writer| Ok(writer.write_all(&encoded)?))?;
                (view, *side)
            }
        };
        let rows: [[f64; 3]; 3] = view.cloth_from_pixels.transpose().into();
        let truth = json!({ "file": file, "fragment": name, "side": side_name(side), "px_per_cm": view.px_per_cm, "cloth_from_pixels": rows });
        let corners = view.mask.bounds().into_iter().flat_map(|frame| frame.corners());
        let landmarks =
            corners.map(|at| (at.coords.push(0.0).into(), view.cloth_from_pixels.transform_point(&at))).collect();
        Ok(Written { file, truth, landmarks })
    }
}

fn write_scan(path: &Path, name: &str, file: &str, piece: &Piece, pass: &Pass) -> Result<Written> {
    let SampleScan { scan, true_places } = piece.scan(pass).about(file)?;
    let units_a_metre = if extension_of(path) == "glb" { 1.0 } else { 1000.0 };
    let landmark = |vertex| ((scan.mesh.point(vertex) * units_a_metre).into(), true_places[vertex]);
    let landmarks: Vec<(Anchor, _)> = spread(true_places.len(), LANDMARKS).map(landmark).collect();
    let listed: Vec<_> =
        landmarks.iter().map(|(in_file, on_cloth)| json!({ "in_file": in_file, "on_cloth": on_cloth })).collect();
    scan::write(path, &[Node { placement: Matrix4::new_scaling(units_a_metre), ..Node::new(name, scan) }])?;
    let mut pose = pass.scanner_from_piece;
    pose.translation.vector *= units_a_metre;
    let truth = json!({
        "file": file,
        "fragment": name,
        "side": side_name(piece.side),
        "units_a_metre": units_a_metre,
        "scanner_from_fragment": placement::rows_of(&pose.to_homogeneous()),
        "landmarks": listed,
    });
    Ok(Written { file: file.to_owned(), truth, landmarks })
}
