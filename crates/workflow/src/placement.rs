//! Where captures lie in each other's frames, as their registrations say.

use std::collections::BTreeMap;

use nalgebra::Matrix4;
use selvedge_project::records::{Capture, Fit, Registration, Role};
use selvedge_project::{Edit, Id, Snapshot};

use crate::scale;

/// Scales that are set apart from each other may differ by this much, and a registration still hold.
const SCALE_TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The capture at the end of its chain of registrations: itself, where it has none.
    pub frame: Id<Capture>,
    pub frame_from_own: Matrix4<f64>,
    /// Some registration in the chain is unsure, or out of date.
    pub is_doubtful: bool,
}

pub fn matrix_of(registration: &Registration) -> Matrix4<f64> {
    Matrix4::from(registration.fixed_from_moving).transpose()
}

pub fn rows_of(matrix: &Matrix4<f64>) -> [[f64; 4]; 4] {
    matrix.transpose().into()
}

/// How much a similarity enlarges.
pub(crate) fn zoom_of(matrix: &Matrix4<f64>) -> f64 {
    matrix.column(0).norm()
}

pub fn registration_of(snapshot: &Snapshot, moving: Id<Capture>) -> Option<(Id<Registration>, &Registration)> {
    snapshot.find(|registration: &Registration| registration.moving == moving)
}

/// Whether both captures are still as they were when they were registered.
pub fn is_current(snapshot: &Snapshot, registration: &Registration) -> bool {
    let (Some(moving), Some(fixed)) = (snapshot.get(registration.moving), snapshot.get(registration.fixed)) else {
        return false;
    };
    let scales = scale::metres_per_unit(moving).zip(scale::metres_per_unit(fixed));
    let is_rigid = matches!(registration.fit, Fit::Scans { .. });
    let zoom = zoom_of(&matrix_of(registration));
    registration.made_from[0] == moving.source
        && registration.made_from[1] == fixed.source
        && scales.is_none_or(|(moving, fixed)| !is_rigid || (moving / fixed / zoom - 1.0).abs() < SCALE_TOLERANCE)
}

/// Whether its matrix still speaks of these captures' coordinates, as it does after a crop but not a new file.
fn still_applies(snapshot: &Snapshot, registration: &Registration) -> bool {
    let is_same = |(id, then): (Id<Capture>, &selvedge_project::records::Source)| {
        snapshot.get(id).is_some_and(|now| now.source.original == then.original && now.source.tilt == then.tilt)
    };
    [registration.moving, registration.fixed].into_iter().zip(&registration.made_from).all(is_same)
}

/// Every capture's placement, following only the registrations that pass `follows`.
pub fn all(snapshot: &Snapshot, follows: impl Fn(&Registration) -> bool) -> BTreeMap<Id<Capture>, Placement> {
    let followed = snapshot.all::<Registration>().filter(|(_, step)| follows(step) && still_applies(snapshot, step));
    let steps: BTreeMap<_, _> = followed.map(|(_, step)| (step.moving, step)).collect();
    let place = |id: Id<Capture>| {
        let chain = std::iter::successors(steps.get(&id), |step| steps.get(&step.fixed)).take(steps.len());
        chain.fold(Placement { frame: id, frame_from_own: Matrix4::identity(), is_doubtful: false }, |so_far, step| {
            Placement {
                frame: step.fixed,
                frame_from_own: matrix_of(step) * so_far.frame_from_own,
                is_doubtful: so_far.is_doubtful || !step.confident || !is_current(snapshot, step),
            }
        })
    };
    snapshot.all::<Capture>().map(|(id, _)| (id, place(id))).collect()
}

/// The scans that show more of the same face as another of their fragment's scans, and are surely registered onto it.
pub(crate) fn passes(snapshot: &Snapshot) -> impl Iterator<Item = (Id<Capture>, Placement)> {
    let is_of_passes = |step: &Registration| {
        let ends = snapshot.get(step.moving).zip(snapshot.get(step.fixed));
        matches!(step.fit, Fit::Scans { .. })
            && ends.is_some_and(|(a, b)| a.fragment == b.fragment && (a.role == Role::Back) == (b.role == Role::Back))
    };
    all(snapshot, is_of_passes).into_iter().filter(|(id, place)| place.frame != *id && !place.is_doubtful)
}

/// Records the registration in place of the moving capture's last, and of any that would close a loop with it.
pub(crate) fn record(edit: &mut Edit, registration: Registration) {
    let snapshot = edit.preview();
    let chain = std::iter::successors(registration_of(&snapshot, registration.fixed), |(_, step)| {
        registration_of(&snapshot, step.fixed)
    });
    if let Some((closing, _)) =
        chain.take(snapshot.all::<Registration>().count()).find(|(_, step)| step.fixed == registration.moving)
    {
        edit.remove(closing);
    }
    edit.rests_on(registration.moving);
    edit.rests_on(registration.fixed);
    edit.put_or_insert(registration_of(&snapshot, registration.moving).map(|(id, _)| id), registration);
    scale::share(edit);
}

/// Puts the capture back in its own frame.
pub fn withdraw(snapshot: &Snapshot, moving: Id<Capture>) -> Edit {
    let mut edit =
        Edit::new(snapshot, format!("Withdraw the registration of {}", crate::captures::named(snapshot, &[moving])));
    registration_of(snapshot, moving).into_iter().for_each(|(id, _)| edit.remove(id));
    scale::share(&mut edit);
    edit
}
