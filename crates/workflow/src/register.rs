//! Registering scans that overlap.

use std::sync::Arc;
use std::time::{Duration, Instant};

use nalgebra::{Isometry3, Matrix4, Point3, Rotation3, Translation3};
use selvedge_align::{self as align, MOST_PASSES};
use selvedge_geometry::Field;
use selvedge_imaging::Scan;
use selvedge_imaging::render::Paint;
use selvedge_project::records::{Capture, Fit, Registration};
use selvedge_project::{Edit, Id};

use crate::error::About;
use crate::{Result, Work, WorkError, captures, placement, scale, scan};

/// A typed or rounded matrix is this near to a rotation, if it was meant as one.
const RIGID_TOLERANCE: f64 = 0.01;
/// A textured scan is registered as this many coloured points.
const TEXTURE_SAMPLES: usize = 200_000;

#[derive(Clone, Debug)]
pub enum Start {
    Anywhere,
    /// As their files have them. It is only refined.
    InPlace,
    /// From the moving scan's coordinates to the fixed one's. It is only refined.
    Pose(Matrix4<f64>),
    /// Points on the moving scan, each with the same spot on the fixed one.
    Pairs(Vec<(Point3<f64>, Point3<f64>)>),
}

pub struct Registered {
    pub edit: Edit,
    pub registration: Registration,
    /// Why it is not to be trusted, if it is not.
    pub doubt: Option<String>,
    pub compute_time: Duration,
}

/// How many of `frame`'s units one of `capture`'s is. Scans of unknown scale are taken to share a unit.
pub fn zoom_between(capture: &Capture, frame: &Capture) -> f64 {
    scale::metres_per_unit(capture).zip(scale::metres_per_unit(frame)).map_or(1.0, |(own, frame)| own / frame)
}

/// In colour, and in the units that `zoom` leads to.
fn prepared(scan: &Arc<Scan>, zoom: f64) -> Arc<Scan> {
    let scan = if scan.is_textured() { Arc::new(Paint::new(scan).cloud(TEXTURE_SAMPLES).into()) } else { scan.clone() };
    if zoom == 1.0 { scan } else { Arc::new(scan.mesh.transformed(&Matrix4::new_scaling(zoom)).into()) }
}

fn rigid_part(matrix: &Matrix4<f64>, zoom: f64) -> Result<Isometry3<f64>, &'static str> {
    let linear = matrix.fixed_view::<3, 3>(0, 0) / zoom;
    let is_rigid = linear.is_orthogonal(RIGID_TOLERANCE) && linear.determinant() > 0.0;
    if !is_rigid || matrix.row(3) != Matrix4::identity().row(3) {
        return Err("the starting pose must be a turn and a shift, as rows, with 0 0 0 1 as the last");
    }
    let mut turn = Rotation3::from_matrix_unchecked(linear);
    turn.renormalize();
    Ok(Isometry3::from_parts(Translation3::from(matrix.column(3).xyz()), turn.into()))
}

/// For a moving scan that has been enlarged by `zoom` into the fixed one's units.
pub(crate) fn start_of(start: &Start, zoom: f64) -> Result<align::Start, String> {
    Ok(align::Start::From(match start {
        Start::Anywhere => return Ok(align::Start::Anywhere),
        Start::InPlace => Isometry3::identity(),
        Start::Pose(matrix) => rigid_part(matrix, zoom)?,
        Start::Pairs(pairs) => {
            let pairs: Vec<_> = pairs.iter().map(|&(moving, fixed)| (moving * zoom, fixed)).collect();
            align::pose_from_pairs(&pairs).map_err(|why| why.to_string())?.pose
        }
    }))
}

fn record_of(
    captures: [(Id<Capture>, &Capture); 2],
    pose: &Isometry3<f64>,
    zoom: f64,
    found: &align::Registration,
) -> Registration {
    Registration {
        moving: captures[0].0,
        fixed: captures[1].0,
        fixed_from_moving: placement::rows_of(&(pose.to_homogeneous() * Matrix4::new_scaling(zoom))),
        confident: found.confident,
        fit: Fit::Scans { rmse: found.rmse, overlap: found.overlap, normal_coherence: found.normal_coherence },
        made_from: captures.map(|(_, capture)| capture.source.clone()),
    }
}

pub fn register(work: &Work, moving_id: Id<Capture>, fixed_id: Id<Capture>, start: &Start) -> Result<Registered> {
    let (moving, fixed) = (work.get(moving_id)?, work.get(fixed_id)?);
    let subject = format!("{} onto {}", moving.source.original.main, fixed.source.original.main);
    if moving_id == fixed_id {
        return Err(WorkError::about(subject, "a scan cannot be registered onto itself"));
    }
    let scans = [scan::kept(work, &moving.source)?, scan::kept(work, &fixed.source)?];
    let (began, zoom) = (Instant::now(), zoom_between(moving, fixed));
    let from = start_of(start, zoom).about(&subject)?;
    let how = match start {
        Start::Anywhere => "any pose",
        Start::InPlace => "where they lay",
        Start::Pose(_) => "a given pose",
        Start::Pairs(_) => "picked points",
    };
    let found = align::register(&prepared(&scans[0], zoom).mesh, &prepared(&scans[1], 1.0).mesh, from, &work.progress)
        .about(&subject)?;
    let compute_time = began.elapsed();

    let registration = record_of([(moving_id, moving), (fixed_id, fixed)], &found.pose, zoom, &found);
    let doubt = found.doubt.map(|doubt| doubt.to_string());
    let mut edit = work.edit(format!("Register {} onto {}", moving.name, fixed.name));
    edit.set_setting("start", how);
    edit.set_note(doubt.clone().unwrap_or_default());
    placement::record(&mut edit, registration.clone());
    crate::flat::follow(work, &mut edit)?;
    Ok(Registered { edit, registration, doubt, compute_time })
}

pub struct RegisteredPasses {
    pub edit: Edit,
    /// The pass that the others are placed on.
    pub reference: Id<Capture>,
    pub unplaced: Vec<Id<Capture>>,
    pub compute_time: Duration,
}

/// Registers many passes at once. Those that find their place become captures of one fragment.
pub fn register_passes(work: &Work, ids: &[Id<Capture>]) -> Result<RegisteredPasses> {
    let subject = captures::named(&work.snapshot, ids);
    if !(2..=MOST_PASSES).contains(&ids.len()) {
        return Err(WorkError::about(subject, format!("from 2 to {MOST_PASSES} passes can be registered together")));
    }
    let passes = ids.iter().map(|&id| work.get(id)).collect::<Result<Vec<_>>>()?;
    let scans = passes.iter().map(|pass| scan::kept(work, &pass.source)).collect::<Result<Vec<_>>>()?;
    let began = Instant::now();
    let zooms: Vec<_> = passes.iter().map(|pass| zoom_between(pass, passes[0])).collect();
    let scans: Vec<_> = scans.iter().zip(&zooms).map(|(scan, &zoom)| prepared(scan, zoom)).collect();
    let found = align::register_all(&scans.iter().map(|scan| &scan.mesh).collect::<Vec<_>>(), &work.progress)
        .about(&subject)?;
    let compute_time = began.elapsed();
    if found.links.is_empty() {
        return Err(WorkError::about(
            subject,
            "no two of them could be registered with confidence. Try two, with picked points",
        ));
    }

    // Each pass is recorded against a neighbour nearer the reference, so that its figures are those of a real overlap.
    let mut edit = work.edit(format!("Register {} as passes of one fragment", subject));
    placement::registration_of(&work.snapshot, ids[found.reference])
        .filter(|(_, old)| ids.contains(&old.fixed))
        .into_iter()
        .for_each(|(id, _)| edit.remove(id));
    let mut placed = vec![found.reference];
    let reaches_on =
        |placed: &[usize], link: &&align::Link| placed.contains(&link.moving) != placed.contains(&link.fixed);
    let overlap = |a: &&align::Link, b: &&align::Link| a.registration.overlap.total_cmp(&b.registration.overlap);
    while let Some(link) = found.links.iter().filter(|link| reaches_on(&placed, link)).max_by(overlap) {
        let (moving, fixed) =
            if placed.contains(&link.fixed) { (link.moving, link.fixed) } else { (link.fixed, link.moving) };
        let mut pose = found.poses[fixed].unwrap_or_default().inverse() * found.poses[moving].unwrap_or_default();
        pose.translation.vector /= zooms[fixed];
        let figures = align::Registration { rmse: link.registration.rmse / zooms[fixed], ..link.registration };
        let pair = [moving, fixed].map(|pass| (ids[pass], passes[pass]));
        placement::record(&mut edit, record_of(pair, &pose, zooms[moving] / zooms[fixed], &figures));
        placed.push(moving);
    }
    captures::gather(&mut edit, passes[found.reference].fragment, placed.iter().map(|&pass| ids[pass]));
    let unplaced: Vec<_> = found.unplaced().into_iter().map(|pass| ids[pass]).collect();
    for pass in found.unplaced() {
        work.warn(
            &passes[pass].name,
            "it could not be placed with confidence among the other passes, and is left as it was",
        );
    }
    crate::flat::follow(work, &mut edit)?;
    Ok(RegisteredPasses { edit, reference: ids[found.reference], unplaced, compute_time })
}

/// How far each vertex of the moving scan lies from the fixed one: in millimetres, where the scale is known.
pub fn deviation(work: &Work, registration: &Registration) -> Result<Field> {
    let (moving, fixed) = (work.get(registration.moving)?, work.get(registration.fixed)?);
    let placed = scan::kept(work, &moving.source)?.mesh.transformed(&placement::matrix_of(registration));
    let under = scan::kept(work, &fixed.source)?;
    let mut field =
        align::deviation(&placed, &under.mesh, &Isometry3::identity(), &work.progress).about(&moving.name)?;
    let (unit, factor) = scale::metres_per_unit(fixed).map_or(("scan units", 1.0), |metres| ("mm", 1000.0 * metres));
    field.values.iter_mut().for_each(|value| *value *= factor as f32);
    field.unit = unit.to_owned();
    Ok(field)
}
