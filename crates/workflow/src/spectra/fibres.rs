//! Fibres, named from the labels on any of the project's cubes.

use std::collections::BTreeMap;
use std::sync::Arc;

use selvedge_project::records::{Capture, Cube};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_spectra::{Example, Fibres, classify};

use super::{Study, covered};
use crate::{Footprint, Result, Work, WorkError, wording};

/// Okabe and Ito's, which survive colour blindness, and three more. There can be no more fibres than colours.
const COLOURS: [[u8; 3]; 10] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [240, 228, 66],
    [0, 114, 178],
    [213, 94, 0],
    [204, 121, 167],
    [255, 255, 255],
    [120, 60, 160],
    [150, 255, 200],
];
const UNKNOWN: (&str, [u8; 3]) = ("unknown", [110; 3]);
/// Less of the cloth than this is left out of a fragment's record, as it may be stray pixels.
const LEAST_RECORDED: f64 = 0.02;

pub struct FibreMap {
    pub(super) fibres: Fibres,
    /// Each fibre, and last "unknown", with its colour on the map and its share of the cloth.
    pub shares: Vec<(String, [u8; 3], f64)>,
    pub doubts: Vec<String>,
}

impl Footprint for FibreMap {
    fn bytes(&self) -> usize {
        size_of_val(&self.fibres.pixels[..])
    }
}

struct Examples(Vec<Example>);

impl Footprint for Examples {
    fn bytes(&self) -> usize {
        self.0.iter().map(Example::bytes).sum()
    }
}

/// One study of each cube that has labels and is still in the project.
fn labelled(snapshot: &Snapshot) -> impl Iterator<Item = Study> {
    let has_labels = snapshot.all::<Cube>().any(|(_, cube)| !cube.labels.is_empty());
    let studies =
        snapshot.all::<Capture>().filter(|_| has_labels).filter_map(|(_, capture)| Study::of(snapshot, capture));
    let by_cube: BTreeMap<_, _> =
        studies.filter(|one| !one.record.labels.is_empty()).map(|one| (one.id, one)).collect();
    by_cube.into_values()
}

/// In the order that gives them their colours.
pub fn fibre_names(snapshot: &Snapshot) -> Vec<String> {
    let mut names = Vec::new();
    for label in labelled(snapshot).flat_map(|study| study.record.labels) {
        names.extend((!names.contains(&label.fibre)).then_some(label.fibre));
    }
    names
}

pub fn colour_of(fibre: Option<usize>) -> [u8; 3] {
    fibre.map_or(UNKNOWN.1, |number| COLOURS[number % COLOURS.len()])
}

/// As it was first spelt, so that "Wool" and "wool " are one.
pub(super) fn spelling(snapshot: &Snapshot, typed: &str) -> Result<String, String> {
    let (typed, known) = (typed.trim(), fibre_names(snapshot));
    match known.iter().find(|name| name.to_lowercase() == typed.to_lowercase()) {
        Some(name) => Ok(name.clone()),
        None if typed.is_empty() || typed.eq_ignore_ascii_case(UNKNOWN.0) => Err("a label needs a fibre's name".into()),
        None if known.len() >= COLOURS.len() => Err(format!("a project can have {} fibres at most", COLOURS.len())),
        None => Ok(typed.to_owned()),
    }
}

impl Study {
    /// From the spectra as they were measured: cleaning has no say in it.
    pub fn fibres(&self, work: &Work) -> Result<Arc<FibreMap>> {
        let (teachers, names): (Vec<_>, _) = (labelled(&work.snapshot).collect(), fibre_names(&work.snapshot));
        if teachers.is_empty() {
            return Err(WorkError::about(&self.name, "label a fibre first, on this cube or on another"));
        }
        let lessons: Vec<_> =
            teachers.iter().map(|one| (&one.record.files, &one.record.white, &one.record.labels)).collect();
        let map = work.cache.get_or_make(&(self.basis(), &lessons), || {
            let mut examples = Vec::new();
            for (teacher, lesson) in teachers.iter().zip(&lessons) {
                examples
                    .extend(work.cache.get_or_make(&(lesson, &names), || teacher.examples(work, &names))?.0.clone());
            }
            let (cube, cloth) = (self.cube(work)?, self.cloth(work)?);
            let fibres = self.named(classify(&cube, &cloth, &examples, &work.progress))?;
            let mut counts = vec![0_u64; names.len()];
            fibres.pixels.iter().flatten().for_each(|&fibre| counts[usize::from(fibre)] += 1);
            let share = |count: u64| count as f64 / cloth.area().max(1) as f64;
            let named = (0..names.len()).map(|at| (names[at].clone(), colour_of(Some(at)), share(counts[at])));
            let unknown = (UNKNOWN.0.to_owned(), UNKNOWN.1, share(cloth.area() - counts.iter().sum::<u64>()));
            let doubts = doubts(&fibres, &names, cube.is_reflectance());
            Ok(FibreMap { shares: named.chain([unknown]).collect(), doubts, fibres })
        })?;
        map.doubts.iter().for_each(|doubt| work.warn(&self.name, doubt));
        Ok(map)
    }

    fn examples(&self, work: &Work, names: &[String]) -> Result<Examples> {
        let cube = self.cube(work)?;
        let measured = cube.measured();
        let examples = self.record.labels.iter().filter_map(|label| {
            let number = names.iter().position(|name| *name == label.fibre)?;
            Example::of(
                &cube,
                &covered(cube.size(), [&label.patch]).intersection(&measured),
                u8::try_from(number).ok()?,
            )
        });
        Ok(Examples(examples.collect()))
    }
}

fn doubts(fibres: &Fibres, names: &[String], is_reflectance: bool) -> Vec<String> {
    let confused = fibres.confused.iter().map(|pair| {
        let [a, b] = pair.map(|fibre| &names[usize::from(fibre)]);
        format!("the labels of {a} and {b} are too alike to be told apart, so neither is named")
    });
    let limits = [
        (fibres.goes_by_colour, "without the infrared, it tells dyes apart as much as fibres"),
        (!is_reflectance, "without a white standard, the lamp's spectrum makes all fibres look alike"),
    ];
    confused.chain(limits.into_iter().filter(|limit| limit.0).map(|limit| limit.1.to_owned())).collect()
}

/// Adds the shares to what the fragment's record says of its fibre, in place of any that were added before.
pub fn record_fibres(work: &Work, id: Id<Capture>) -> Result<Edit> {
    const LEAD_IN: &str = "by its spectra: ";
    let study = Study::required(work, id)?;
    let map = study.fibres(work)?;
    let found = map.shares.iter().filter(|(.., share)| *share >= LEAST_RECORDED);
    let found: Vec<_> =
        found.map(|(name, _, share)| format!("{name} {}", wording::percent((share * 100.0).round() / 100.0))).collect();
    let mut edit = work.edit(format!("Record the fibres of {}", study.name));
    edit.rests_on_all::<Cube>();
    edit.set_note(map.doubts.join("; "));
    edit.update(work.get(id)?.fragment, |fragment| {
        let typed =
            fragment.fibre.split(';').map(str::trim).filter(|part| !part.is_empty() && !part.starts_with(LEAD_IN));
        let parts: Vec<_> = typed.map(str::to_owned).chain([format!("{LEAD_IN}{}", found.join(", "))]).collect();
        fragment.fibre = parts.join("; ");
    });
    Ok(edit)
}
