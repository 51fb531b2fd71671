//! Laying a scan flat at true scale.

use std::time::{Duration, Instant};

use nalgebra::{Point2, Point3};
use selvedge_geometry::{Field, Mesh};
use selvedge_imaging::Scan;
use selvedge_pattern::{Curve, Edge, Evidence, Pattern, Piece, Standing};
use selvedge_project::records::{Capture, Flattening};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_unfold::{self as unfold, FlattenOptions, UnfoldError};

use crate::error::About;
use crate::{Result, Work, WorkError, captures, crop, flat, scale, scan, unfolding};

pub struct Flattened {
    pub edit: Edit,
    pub flattening: Flattening,
    pub compute_time: Duration,
}

pub fn of(snapshot: &Snapshot, capture: Id<Capture>) -> Option<(Id<Flattening>, &Flattening)> {
    snapshot.find(|flattening: &Flattening| flattening.capture == capture)
}

pub fn flatten(work: &Work, id: Id<Capture>, allow_cuts: bool) -> Result<Flattened> {
    let source = &work.get(id)?.source;
    let scan = scan::kept(work, source)?;
    let began = Instant::now();
    let flat = unfold::flatten(&scan.mesh, &FlattenOptions { allow_cuts, ..Default::default() }, &work.progress);
    let compute_time = began.elapsed();
    work.progress.check()?;
    let flattening = stored(work, id, &flat.about(&source.original.main)?)?;
    let mut edit = work.edit(format!("Lay {} flat", work.get(id)?.name));
    edit.set_setting("cuts allowed", allow_cuts);
    record(work, &mut edit, flattening.clone());
    crate::flat::follow(work, &mut edit)?;
    Ok(Flattened { edit, flattening, compute_time })
}

/// Lays flat those of these scans that are not flat already. A closed shell is split into its two faces first, and a
/// scan that cannot be flattened gets a warning.
pub fn flatten_all(work: &Work, edit: &mut Edit, scans: &[Id<Capture>]) -> Result<()> {
    let flat = flat::recipes(&work.snapshot, |_| true);
    let wanted: Vec<_> = scans.iter().copied().filter(|id| !flat.contains_key(id)).collect();
    let (found, mut faces) = (work.each("Laying scans flat", &wanted, in_one_piece)?, Vec::new());
    for (&id, found) in wanted.iter().zip(found) {
        match found {
            Some(Some(flattening)) => record(work, edit, flattening),
            Some(None) => match crop::split_faces_into(work, edit, id) {
                Ok(back) => faces.extend([id, back]),
                Err(error) => work.warn("Left out", error),
            },
            None => {}
        }
    }
    if !faces.is_empty() {
        let work = &work.after(edit);
        work.warn(
            captures::named(&work.snapshot, &faces),
            "closed scans were split into two faces. Which is the front is a guess",
        );
        work.each("Laying scans flat", &faces, in_one_piece)?
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|flat| record(work, edit, flat));
    }
    flat::follow(work, edit)
}

/// It is cut only where it will not lie flat otherwise. `None` for a closed shell.
fn in_one_piece(work: &Work, &id: &Id<Capture>) -> Result<Option<Flattening>> {
    let source = &work.get(id)?.source;
    let mesh = &scan::kept(work, source)?.mesh;
    let attempt =
        |allow_cuts| unfold::flatten(mesh, &FlattenOptions { allow_cuts, ..Default::default() }, &work.progress);
    let flat = match attempt(false) {
        Err(UnfoldError::Closed) => return Ok(None),
        Err(UnfoldError::NeedsCuts) => {
            attempt(true).inspect(|_| work.warn(&source.original.main, "it had to be cut to lie flat"))
        }
        other => other,
    };
    stored(work, id, &flat.about(&source.original.main)?).map(Some)
}

pub(crate) fn record(work: &Work, edit: &mut Edit, flattening: Flattening) {
    edit.rests_on(flattening.capture);
    edit.put_or_insert(of(&work.snapshot, flattening.capture).map(|(id, _)| id), flattening);
}

pub(crate) fn stored(work: &Work, id: Id<Capture>, flat: &unfold::Flattening) -> Result<Flattening> {
    let capture = work.get(id)?;
    let subject = &capture.source.original.main;
    if flat.turned_over > 0 {
        work.warn(subject, format!("{} of its triangles lie face down; allow cuts to avoid that", flat.turned_over));
    }
    let outlines: Vec<_> = flat.pieces.iter().map(|piece| &piece.outlines).collect();
    Ok(Flattening {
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
        sewing: None,
    })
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

/// Each piece's closed loops, the outer one first.
pub(crate) fn outlines(work: &Work, flattening: &Flattening) -> Result<Vec<Vec<Vec<Point2<f64>>>>> {
    serde_json::from_slice(&work.snapshot.load(&flattening.outlines)?).map_err(|_| work.damaged("flattening"))
}

/// At true scale: a pattern to sew where its seams were remembered, and otherwise its bare outlines, point for point.
pub fn as_pattern(work: &Work, flattening: &Flattening) -> Result<Pattern> {
    let capture = work.get(flattening.capture)?;
    let unknown = || {
        WorkError::about(
            &capture.name,
            "its scale is unknown, so its outline cannot be drawn at true size. Set its unit first",
        )
    };
    let metres_per_unit = scale::metres_per_unit(capture).ok_or_else(unknown)?;
    if let Some(sewing) = &flattening.sewing {
        return unfolding::pattern(work, flattening, sewing, metres_per_unit);
    }
    let pieces = outlines(work, flattening)?;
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

/// The scan's own colours, unlit, at the fineness that they hold, and the pixels to a metre where that is known.
pub fn picture(work: &Work, flattening: &Flattening) -> Result<(image::RgbaImage, Option<f64>)> {
    let drawn = unfold::picture(&flat_scan(work, flattening)?, None).about(&flattening.made_from.original.main)?;
    Ok((
        drawn.image,
        scale::metres_per_unit(work.get(flattening.capture)?).map(|unit| drawn.view.pixels_per_unit / unit),
    ))
}
