//! Sewing a reconstruction's garments and letting them hang.

mod arranged;
mod stored;

use std::time::{Duration, Instant};

use selvedge_cloth::{self as cloth, DrapeOptions, Frame, Previous, Tug};
use selvedge_geometry::Mesh;
use selvedge_mannequin::{Figure, Mannequin, Pose};
use selvedge_pattern::{PatternMesh, PinnedTo, Spot, Standing};
use selvedge_project::records::{Drape, Fabric, Reconstruction, Support};
use selvedge_project::{Edit, Id, Snapshot};

pub use arranged::{Arranged, arranged, sites, unfinished};
pub use selvedge_cloth::Hand;
pub use stored::{Map, Moment, cloth, map, mark_of, nodes, support, write_obj};

use crate::error::About;
use crate::{Result, Work, WorkError, fabric, outfit, tailoring};

/// Often enough to look like motion, and seldom enough to cost the solver little.
const FRAME_INTERVAL: Duration = Duration::from_millis(80);
/// A limb's vertices move in straight lines between poses, which is near enough to an arc of this many degrees.
const POSE_STEP_DEG: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beginning {
    /// If there is one, and not too much has changed.
    LastDrape,
    Afresh,
}

pub struct Draped {
    pub edit: Edit,
    pub drape: Drape,
    pub compute_time: Duration,
}

/// Is shown the cloth and its support as they move.
pub type Watcher<'a> = &'a mut dyn FnMut(&Mesh, &Mesh);

pub fn of(snapshot: &Snapshot, rival: Id<Reconstruction>) -> Option<(Id<Drape>, &Drape)> {
    snapshot.find(|drape: &Drape| drape.reconstruction == rival)
}

pub(crate) fn required(work: &Work, rival: Id<Reconstruction>) -> Result<&Drape> {
    let name = &work.get(rival)?.name;
    of(&work.snapshot, rival)
        .map(|(_, drape)| drape)
        .ok_or_else(|| WorkError::about(name, "it has not been draped yet"))
}

pub fn is_current(snapshot: &Snapshot, drape: &Drape) -> bool {
    outfit::of(snapshot, drape.reconstruction).is_ok_and(|(_, outfit)| *outfit == drape.made_from)
}

/// How well each of the drape's pieces is known.
pub fn standings(work: &Work, stored: &Drape) -> Result<Vec<Standing>> {
    let pattern = outfit::layered(work, &stored.made_from, |_, _| {})?;
    let all = pattern.pieces.iter().map(|piece| &piece.evidence).chain(pattern.belts.iter().map(|belt| &belt.evidence));
    Ok(all
        .map(|evidence| evidence.standing)
        .chain(std::iter::repeat(Standing::Conjectured))
        .take(stored.pieces.len())
        .collect())
}

pub fn drape(work: &Work, rival: Id<Reconstruction>, beginning: Beginning, watcher: Option<Watcher>) -> Result<Draped> {
    hang(work, rival, beginning, None, watcher)
}

/// Draws a spot of the draped cloth after the hand, and lets it come to rest once that has let go. Any pin that the hand
/// leaves is added to the pattern.
pub fn tug(work: &Work, worn: tailoring::Worn, spot: Spot, hand: &Hand, watcher: Option<Watcher>) -> Result<Edit> {
    let (rival, outfit) = (worn.0, outfit::of(&work.snapshot, worn.0)?.1);
    required(work, rival)?;
    let layered = outfit::owners(work, outfit)?.into_iter().find(|(_, owner)| *owner == (worn.1, spot.piece));
    let tug = Tug { spot: Spot { piece: layered.ok_or(WorkError::Gone)?.0, ..spot }, hand };
    let mut edit = hang(work, rival, Beginning::LastDrape, Some(tug), watcher)?.edit;
    edit.set_summary(if hand.pin().is_some() { "Tug at the cloth and pin it" } else { "Tug at the cloth" });
    if let Some(at) = hand.pin() {
        tailoring::alter(work, &mut edit, worn, |pattern| tailoring::add_pin(pattern, spot, PinnedTo::Point(at)))?;
        vouch_for_outfit(&mut edit, rival, |_| ())?;
    }
    Ok(edit)
}

/// Says that the stored drape is that of the outfit as `edit` leaves it, once `adjust` has seen it.
pub(crate) fn vouch_for_outfit(
    edit: &mut Edit,
    rival: Id<Reconstruction>,
    adjust: impl FnOnce(&mut Drape),
) -> Result<()> {
    let snapshot = edit.preview();
    let (outfit, (id, _)) = (outfit::of(&snapshot, rival)?.1, of(&snapshot, rival).ok_or(WorkError::Gone)?);
    edit.update(id, |drape| {
        drape.made_from = outfit.clone();
        adjust(drape);
    });
    Ok(())
}

/// Whether the reconstruction has a drape, and it is current.
pub fn hangs(snapshot: &Snapshot, rival: Id<Reconstruction>) -> bool {
    of(snapshot, rival).is_some_and(|(_, stored)| is_current(snapshot, stored))
}

fn hang(
    work: &Work,
    rival: Id<Reconstruction>,
    beginning: Beginning,
    tug: Option<Tug>,
    mut watcher: Option<Watcher>,
) -> Result<Draped> {
    let (outfit_id, outfit) = outfit::of(&work.snapshot, rival)?;
    let name = &work.get(rival)?.name;
    // Two garments' fabrics may differ and yet share a name, so each goes to the solver under its place in the outfit.
    let label = |index: usize| format!("of garment {}", index + 1);
    let labelled = outfit
        .garments
        .iter()
        .enumerate()
        .map(|(index, garment)| Fabric { name: label(index), ..garment.fabric.clone() });
    let fabrics: Vec<_> = labelled.map(|fabric| fabric::for_solver(&fabric)).collect();
    let pattern = outfit::layered(work, outfit, |index, pattern| pattern.fabric = Some(label(index)))?;
    let last = of(&work.snapshot, rival).filter(|_| beginning == Beginning::LastDrape).map(|(_, last)| last);
    let last_for_solver = last.map(|last| stored::for_solver(work, last)).transpose()?;

    let began = Instant::now();
    let figure = crate::support::figure(work, &outfit.support, &pattern)?;
    let posed = crate::support::posable(&outfit.support)?;
    let support = posed
        .as_ref()
        .map_or(cloth::Support::Figure(&figure), |(mannequin, pose)| cloth::Support::Mannequin(mannequin, pose));
    let poses = last.map_or(Ok(Vec::new()), |last| poses_since(work, last, &figure, posed.as_ref()))?;
    let poses: Vec<_> = poses.iter().collect();
    let floor_m = figure.mesh.bounds().map(|bounds| bounds.min.y).filter(|_| outfit.floor);
    let options = DrapeOptions { edge_m: outfit.edge_mm / 1000.0, floor_m, fabrics };
    let innermost = &options.fabrics[0];
    let (mut piece_fabrics, mut last_shown) = (Vec::new(), None);
    let on_frame = |frame: Frame| {
        if piece_fabrics.is_empty() {
            piece_fabrics = fabrics_of(frame.mesh, &options.fabrics);
        }
        if let Some(watch) =
            watcher.as_mut().filter(|_| last_shown.is_none_or(|at: Instant| at.elapsed() > FRAME_INTERVAL))
        {
            let colours = frame
                .mesh
                .pieces
                .iter()
                .zip(&piece_fabrics)
                .flat_map(|(piece, fabric)| vec![fabric.colour; piece.vertices.len()]);
            let cloth = Mesh {
                colours: colours.collect(),
                ..Mesh::new(frame.positions.to_vec(), frame.mesh.triangles.clone())
            };
            watch(&cloth, frame.body.unwrap_or(&figure.mesh));
            last_shown = Some(Instant::now());
        }
    };
    let previous = last_for_solver.as_ref().map(|drape| Previous { drape, poses: &poses, tug });
    let hung = cloth::drape(&pattern, support, innermost, &options, previous, &work.progress, on_frame).about(name)?;
    let compute_time = began.elapsed();

    let drape = stored::record_of(work, outfit, &hung, &piece_fabrics, &figure.mesh)?;
    if !drape.at_rest {
        work.warn(name, "the cloth was still moving when the solver stopped");
    }
    let mut edit = work.edit(format!("Drape {name}"));
    edit.set_setting("edge (mm)", outfit.edge_mm);
    edit.set_setting("from the last drape", last.is_some());
    edit.rests_on(outfit_id);
    edit.put_or_insert(of(&work.snapshot, rival).map(|(id, _)| id), drape.clone());
    Ok(Draped { edit, drape, compute_time })
}

fn fabrics_of(mesh: &PatternMesh, own: &[cloth::Fabric]) -> Vec<Fabric> {
    let named = |name: &String| cloth::Fabric::among(own, name).ok();
    mesh.pieces
        .iter()
        .map(|piece| fabric::record_of(piece.fabric.as_ref().and_then(named).unwrap_or(&own[0])))
        .collect()
}

/// The support that the last drape hangs on, and the poses on the way from there. Empty if it has not changed.
fn poses_since(work: &Work, last: &Drape, figure: &Figure, posed: Option<&(Mannequin, Pose)>) -> Result<Vec<Mesh>> {
    let before = stored::support(work, last)?.mesh;
    if before.points().eq(figure.mesh.points()) {
        return Ok(Vec::new());
    }
    let mut poses = vec![before];
    if let (Support::Mannequin(then), Some((mannequin, now))) = (&last.made_from.support, posed) {
        let (mut from, mut to) = (crate::support::measurements_and_pose(then).1, *now);
        let turns =
            from.angles_mut().into_iter().zip(to.angles_mut()).map(|(from, to)| (*from.degrees - *to.degrees).abs());
        let steps = (turns.fold(0.0, f64::max).min(180.0) / POSE_STEP_DEG).ceil();
        poses.extend((1..steps as u32).map(|step| mannequin.posed(&from.towards(&to, f64::from(step) / steps)).mesh));
    }
    Ok(poses)
}
