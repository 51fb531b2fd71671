//! Laying a scan flat at true scale.

use std::time::{Duration, Instant};

use nalgebra::{Point2, Point3};
use selvedge_geometry::{Field, Mesh};
use selvedge_imaging::Scan;
use selvedge_pattern::{Curve, Edge, Evidence, Pattern, Piece, Standing};
use selvedge_project::records::{Capture, Flattening};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_unfold::{self as unfold, FlattenOptions};

use crate::error::About;
use crate::{Result, Work, WorkError, scale, scan};

pub struct Flattened {
    pub edit: Edit,
    pub flattening: Flattening,
    pub compute_time: Duration,
}

pub fn of(snapshot: &Snapshot, capture: Id<Capture>) -> Option<(Id<Flattening>, &Flattening)> {
    snapshot.find(|flattening: &Flattening| flattening.capture == capture)
}

pub fn flatten(work: &Work, id: Id<Capture>, allow_cuts: bool) -> Result<Flattened> {
    let capture = work.get(id)?;
    let (scan, subject) = (scan::kept(work, &capture.source)?, &capture.source.original.main);
    let began = Instant::now();
    let flat = unfold::flatten(&scan.mesh, &FlattenOptions { allow_cuts, ..Default::default() }, &work.progress)
        .about(subject)?;
    let compute_time = began.elapsed();
    if flat.turned_over > 0 {
        work.warn(subject, format!("{} of its triangles lie face down; allow cuts to avoid that", flat.turned_over));
    }
    let outlines: Vec<_> = flat.pieces.iter().map(|piece| &piece.outlines).collect();
    let flattening = Flattening {
        capture: id,
        made_from: capture.source.clone(),
        places: work.store_array(flat.mesh.points().map(|place| [place.x, place.y]))?,
        source_vertices: work.store_array(flat.sources.iter().copied())?,
        triangles: work.store_array(flat.mesh.triangles.iter().copied())?,
        strain: work.store_array(flat.strain.values.iter().copied())?,
        outlines: work.snapshot.store(serde_json::to_vec(&outlines).about(subject)?)?,
        pieces: flat.pieces.len(),
        turned_over: flat.turned_over,
        mean_strain: flat.mean_strain,
        max_strain: flat.max_strain,
    };
    let mut edit = work.edit(format!("Lay {} flat", capture.name));
    edit.set_setting("cuts allowed", allow_cuts);
    edit.rests_on(id);
    edit.put_or_insert(of(&work.snapshot, id).map(|(id, _)| id), flattening.clone());
    Ok(Flattened { edit, flattening, compute_time })
}

/// In the plane z = 0, with the colours and textures of the scan.
pub fn flat_scan(work: &Work, flattening: &Flattening) -> Result<Scan> {
    let scan = scan::kept(work, &flattening.made_from)?;
    let places: Vec<[f64; 2]> = work.load_array::<[f64; 2], _>(&flattening.places)?;
    let sources: Vec<u32> = work.load_array::<u32, _>(&flattening.source_vertices)?;
    let triangles: Vec<[u32; 3]> = work.load_array::<[u32; 3], _>(&flattening.triangles)?;
    let is_sound = (places.len(), triangles.len()) == (sources.len(), scan.mesh.triangles.len())
        && triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < places.len())
        && sources.iter().all(|&source| (source as usize) < scan.mesh.positions.len());
    if !is_sound {
        return Err(work.damaged("flattening"));
    }
    let mut corner_uvs = scan.mesh.corner_uvs.clone();
    for ((uvs, flat), scanned) in corner_uvs.iter_mut().zip(&triangles).zip(&scan.mesh.triangles) {
        // A triangle that was wound against its neighbours has been turned to agree with them.
        if sources[flat[1] as usize] != scanned[1] {
            uvs.swap(1, 2);
        }
    }
    let points: Vec<_> = places.iter().map(|&[x, y]| Point3::new(x, y, 0.0)).collect();
    let mesh = Mesh {
        colours: sources.iter().filter_map(|&source| scan.mesh.colours.get(source as usize).copied()).collect(),
        corner_uvs,
        triangle_materials: scan.mesh.triangle_materials.clone(),
        ..Mesh::from_points(&points, triangles)
    };
    Ok(Scan { mesh, materials: scan.materials.clone() })
}

pub fn strain(work: &Work, flattening: &Flattening) -> Result<Field> {
    Ok(Field::new("Strain", "%", work.load_array::<f32, _>(&flattening.strain)?))
}

/// The outlines as pattern pieces, at true scale.
pub fn as_pattern(work: &Work, flattening: &Flattening) -> Result<Pattern> {
    let capture = work.get(flattening.capture)?;
    let unknown = || {
        WorkError::about(
            &capture.name,
            "its scale is unknown, so its outline cannot be drawn at true size. Set its unit first",
        )
    };
    let metres_per_unit = scale::metres_per_unit(capture).ok_or_else(unknown)?;
    let pieces: Vec<Vec<Vec<Point2<f64>>>> =
        serde_json::from_slice(&work.snapshot.load(&flattening.outlines)?).map_err(|_| work.damaged("flattening"))?;
    let mut pattern = Pattern::new(&capture.name);
    for (number, loops) in (1..).zip(&pieces) {
        let mut rings = loops.iter().filter(|ring| ring.len() >= 3).map(|ring| {
            let ring: Vec<_> = ring.iter().map(|place| place * metres_per_unit).collect();
            // Two edges, since an edge needs two different ends.
            let (first, second) = ring.split_at(ring.len() / 2);
            let mut edge = |run: &[Point2<f64>], end| {
                Edge::new(pattern.ids.edge(), run[0], end, Curve::Through(run[1..].to_vec()))
            };
            vec![edge(first, second[0]), edge(second, first[0])]
        });
        let (Some(outline), holes) = (rings.next(), rings.collect()) else { continue };
        let name = if pieces.len() == 1 { capture.name.clone() } else { format!("{} {number}", capture.name) };
        let evidence = Evidence {
            standing: Standing::Inferred,
            source: format!("flattened from {}", capture.source.original.main),
        };
        pattern.pieces.push(Piece { holes, evidence, ..Piece::new(pattern.ids.piece(), &name, outline) });
    }
    Ok(pattern)
}

/// The scan's own colours, unlit, at the fineness that they hold.
pub fn picture(work: &Work, flattening: &Flattening) -> Result<image::RgbaImage> {
    let subject = &flattening.made_from.original.main;
    Ok(unfold::picture(&flat_scan(work, flattening)?, None).about(subject)?.image)
}
