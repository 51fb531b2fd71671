//! Indicators that the program measures. Each is taken of all the reconstructions or of none, and each is so made that a
//! garment gains nothing by being smaller, by leaving evidence out, or by adding cloth, joins or places that nothing supports.

mod about;
mod cloth;
mod evidence;
mod guesses;
mod inputs;
mod joins;
mod silhouette;
mod sizes;

use std::cell::OnceCell;

use selvedge_project::records::{
    Criterion, Drape, Measure, MeasuredValue, Measurement, Prototype, Reconstruction, Scoring, Support,
};
use selvedge_project::{Edit, Id, Snapshot};

pub use about::{ALL, AboutMeasure, about};
pub(super) use cloth::Tones;
pub use silhouette::{OVERLAY_KEY, overlay};

use super::prototype;
use crate::laying::Dressing;
use crate::{Result, Work, WorkError, drape};

/// The stored measurement, or why there is none to go by.
pub fn stored(snapshot: &Snapshot, measure: Measure) -> Result<&Measurement, &'static str> {
    let (_, stored) =
        snapshot.find(|one: &Measurement| one.measure == measure).ok_or("it has not been measured yet")?;
    (stored.made_from == inputs::digest(snapshot, measure))
        .then_some(stored)
        .ok_or("it is out of date, and must be measured again")
}

/// Takes every measure that some criterion asks for. One that cannot be taken is recorded with the reason.
pub fn take(work: &Work) -> Result<Edit> {
    let snapshot = &work.snapshot;
    let is_asked =
        |&measure: &Measure| snapshot.find(|one: &Criterion| one.scoring == Scoring::Measured(measure)).is_some();
    let rivals = snapshot.all::<Reconstruction>().map(|(id, rival)| Rival { id, name: &rival.name }).collect();
    let contest = Contest { work, rivals, prototype: prototype::of(snapshot), dressings: OnceCell::new() };
    let mut edit = work.edit("Measure the reconstructions");
    edit.rests_on_all::<Measurement>();
    for (done, measure) in ALL.into_iter().enumerate().filter(|(_, measure)| is_asked(measure)) {
        work.progress.report("Measuring", done as f32 / ALL.len() as f32)?;
        let readings = match contest.read(measure) {
            Ok(readings) if readings.iter().all(|reading| reading.value.is_finite()) => Ok(readings),
            Ok(_) => Err("it comes to no number for some reconstruction".to_owned()),
            Err(Hindrance::Lack(why)) => Err(why),
            Err(Hindrance::Failure(failure @ WorkError::Failed { .. })) => Err(failure.to_string()),
            Err(Hindrance::Failure(failure)) => return Err(failure),
        };
        let old = snapshot.find(|old: &Measurement| old.measure == measure).map(|(id, _)| id);
        edit.put_or_insert(old, Measurement { measure, made_from: inputs::digest(snapshot, measure), readings });
    }
    Ok(edit)
}

enum Hindrance {
    /// What the user could supply.
    Lack(String),
    Failure(WorkError),
}

impl From<WorkError> for Hindrance {
    fn from(failure: WorkError) -> Self {
        Self::Failure(failure)
    }
}

impl From<String> for Hindrance {
    fn from(lack: String) -> Self {
        Self::Lack(lack)
    }
}

impl From<&str> for Hindrance {
    fn from(lack: &str) -> Self {
        Self::Lack(lack.to_owned())
    }
}

type Readings = Result<Vec<MeasuredValue>, Hindrance>;

struct Rival<'a> {
    id: Id<Reconstruction>,
    name: &'a str,
}

/// The rivals, and what they are measured against.
struct Contest<'a> {
    work: &'a Work,
    rivals: Vec<Rival<'a>>,
    prototype: Prototype,
    dressings: OnceCell<Vec<Dressing>>,
}

impl Contest<'_> {
    fn read(&self, measure: Measure) -> Readings {
        match measure {
            Measure::Silhouette => silhouette::read(self),
            Measure::Dimensions => sizes::dimensions(self),
            Measure::Mass => sizes::mass(self),
            Measure::Colour => cloth::colour(self),
            Measure::Strain => cloth::strain(self),
            Measure::AccountedFor => evidence::accounted_for(self),
            Measure::Contradicted => evidence::contradicted(self),
            Measure::Joins => joins::read(self),
        }
    }

    /// Each rival's, so long as all are current.
    fn drapes(&self) -> Result<Vec<&Drape>, Hindrance> {
        let snapshot = &self.work.snapshot;
        let current = |Rival { id, name }: &Rival| match drape::of(snapshot, *id) {
            Some((_, stored)) if drape::is_current(snapshot, stored) => Ok(stored),
            Some(_) => Err(format!("the drape of \"{name}\" is out of date").into()),
            None => Err(format!("\"{name}\" has not been draped").into()),
        };
        self.rivals.iter().map(current).collect()
    }

    /// As `drapes`, for what depends on how the cloth hangs.
    fn drapes_hung_alike(&self) -> Result<Vec<&Drape>, Hindrance> {
        let drapes = self.drapes()?;
        let manner = |stored: &Drape| {
            [Support::TBar, Support::Table].iter().position(|stand| *stand == stored.made_from.support)
        };
        for (Rival { name, .. }, stored) in self.rivals.iter().zip(&drapes) {
            if !stored.at_rest {
                return Err(format!("the drape of \"{name}\" did not come to rest").into());
            } else if manner(stored) != manner(drapes[0]) {
                return Err(
                    format!("\"{name}\" and \"{}\" are not on the same kind of support", self.rivals[0].name).into()
                );
            }
        }
        Ok(drapes)
    }

    /// Each rival's, so long as no fragment has lapsed.
    fn dressings(&self) -> Result<&[Dressing], Hindrance> {
        let dressings = match self.dressings.get() {
            Some(made) => made,
            None => {
                let made = self.rivals.iter().map(|rival| Dressing::of(self.work, rival.id)).collect::<Result<_>>()?;
                self.dressings.get_or_init(|| made)
            }
        };
        match self.rivals.iter().zip(dressings).find(|(_, dressing)| !dressing.lapsed.is_empty()) {
            Some((Rival { name, .. }, _)) => {
                Err(format!("a fragment on \"{name}\" is out of date, and must be laid again").into())
            }
            None => Ok(dressings),
        }
    }
}
