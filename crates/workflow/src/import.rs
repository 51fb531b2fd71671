//! Bringing files into a project.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use selvedge_formats::list::List;
use selvedge_formats::{caseless, composed, read_whole, study};
use selvedge_geometry::Unit;
use selvedge_project::records::{Capture, Fragment, Reconstruction, Role, Scale, ScaleBasis, Source};
use selvedge_project::{Digest, Edit, Id};

use crate::derived::{self, Imaging};
use crate::input::{self, Input, Kind};
use crate::{Result, Work, WorkError, captures, catalogue, evaluate, outfit, photograph, rti, scan, spectra, wording};

/// Each may take gigabytes while it is decoded.
const FILES_AT_ONCE: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// What the scans' numbers mean, whatever their files say.
    pub unit: Option<Unit>,
    pub px_per_cm: Option<f64>,
    /// Patterns are put on over what this one wears. Otherwise each begins a reconstruction of its own.
    pub reconstruction: Option<Id<Reconstruction>>,
    /// Whether a bad file that was named, and not just found in a folder, stops everything.
    pub is_strict: bool,
}

pub struct Imported {
    pub edit: Edit,
    pub fragments: Vec<Id<Fragment>>,
    pub reconstructions: Vec<Id<Reconstruction>>,
    pub has_study: bool,
    /// Files that were left out. There is always something else that came in.
    pub failures: Vec<WorkError>,
}

/// A capture whose files are stored, and which is not yet in the project.
pub(crate) struct Incoming {
    /// Without any word of how its picture was made.
    pub name: String,
    pub source: Source,
    pub scale: Option<Scale>,
    /// What its picture was worked out from, if it was.
    pub imaging: Option<Imaging>,
}

/// Reads a scan, a photograph, a set of lights or a cube, and stores its files.
pub(crate) fn read_capture(work: &Work, Input { path, kind, .. }: &Input, options: &ImportOptions) -> Result<Incoming> {
    let scale = |metres_per_unit, basis| Scale { metres_per_unit, basis };
    let name = composed(&derived::name_for(path, *kind));
    if matches!(kind, Kind::Photograph | Kind::Lights | Kind::Cube) {
        let mut px_per_cm = options.px_per_cm;
        if captures::split_name(&name).1 == Some(Role::Micrograph) && px_per_cm.take().is_some() {
            work.warn(
                path.display(),
                "a micrograph is not given the scale of the other photographs; its own is unknown",
            );
        }
        let (source, imaging) = match kind {
            Kind::Lights => {
                rti::take_in(work, path, &name).map(|(source, found)| (source, Some(Imaging::Relief(found))))?
            }
            Kind::Cube => {
                spectra::take_in(work, path, &name).map(|(source, found)| (source, Some(Imaging::Cube(found))))?
            }
            _ => (photograph::take_in(work, path)?, None),
        };
        return Ok(Incoming { name, source, scale: px_per_cm.map(|px| scale(0.01 / px, ScaleBasis::Stated)), imaging });
    }
    let (source, in_file) = scan::take_in(work, path)?;
    if let Some((said, given)) = in_file.zip(options.unit).filter(|(said, given)| said != given) {
        work.warn(
            path.display(),
            format!("the file says that it is in {}, and is taken to be in {} as asked", said.name(), given.name()),
        );
    }
    let stated = options.unit.map(|unit| scale(unit.metres(), ScaleBasis::Stated));
    Ok(Incoming {
        name,
        source,
        scale: stated.or(in_file.map(|unit| scale(unit.metres(), ScaleBasis::File))),
        imaging: None,
    })
}

/// Adds scans, each as a fragment of its own, for work that needs exactly these.
pub fn scans(work: &Work, paths: &[PathBuf], options: &ImportOptions) -> Result<(Edit, Vec<Id<Capture>>)> {
    if let Some(other) =
        paths.iter().find(|path| path.is_dir() || input::kind_of(path).is_some_and(|kind| kind != Kind::Scan))
    {
        return Err(WorkError::about(other.display(), "a scan is needed here: an OBJ, PLY, STL, GLB or glTF file"));
    }
    let read = work.in_parallel(paths, |work, path| read_capture(work, &Input::named(path), options));
    let mut edit = work.edit(format!("Add {}", wording::count(paths.len(), "scan")));
    let add = |read: Result<Incoming>| {
        let Incoming { name, source, scale, .. } = read?;
        let fragment = edit.insert(Fragment { name: name.clone(), ..Fragment::default() });
        Ok(edit.insert(Capture {
            fragment,
            role: captures::split_name(&name).1.unwrap_or(Role::Whole),
            name,
            source,
            scale,
        }))
    };
    let ids = read.into_iter().map(add).collect::<Result<_>>()?;
    Ok((edit, ids))
}

pub fn import(work: &Work, paths: &[PathBuf], options: &ImportOptions) -> Result<Imported> {
    let inputs = input::expand(paths)?;
    let is_document = |(_, input): &(usize, &Input)| matches!(input.kind, Kind::Drawing | Kind::Table | Kind::Project);
    let (documents, captures) = inputs.iter().enumerate().partition(is_document);
    let mut importer = Importer::new(work, options, inputs.len());
    importer.take_all(captures)?;
    importer.add_captures();
    // A list speaks of fragments, so it comes after them.
    importer.take_all(documents)?;
    for list in paths.iter().flat_map(|path| input::lists_in(path)).filter(|list| !paths.contains(list)) {
        work.warn(
            input::name_of(&list),
            "a list in a folder is passed over. Add it by itself to fill in the catalogue",
        );
    }
    importer.finish()
}

enum Read {
    Capture(Box<Incoming>),
    Document(Vec<u8>),
    List(List),
    /// A scan's texture, or a material or buffer file that was picked along with it.
    PartOfScan,
}

struct Importer<'a> {
    work: &'a Work,
    options: &'a ImportOptions,
    imported: Imported,
    added: Vec<String>,
    /// How many files have been read, and of how many.
    count: [usize; 2],
    /// Captures that have been read, by their places among the inputs, which is the order that they are added in.
    waiting: BTreeMap<usize, (PathBuf, Incoming)>,
    parts_of_scans: BTreeSet<Digest>,
    /// By folder and name without its ending, for what is added now; by name alone for what was there.
    fragments: BTreeMap<(Option<PathBuf>, String), Id<Fragment>>,
}

impl<'a> Importer<'a> {
    fn new(work: &'a Work, options: &'a ImportOptions, inputs: usize) -> Self {
        let (fragments, reconstructions, failures) = Default::default();
        let imported = Imported { edit: work.edit(""), fragments, reconstructions, has_study: false, failures };
        let key = |capture: &Capture| (None, caseless(captures::split_name(&capture.name).0));
        let by_captures = work.snapshot.all::<Capture>().map(|(_, capture)| (key(capture), capture.fragment));
        let fragments = by_captures
            .chain(work.snapshot.all::<Fragment>().map(|(id, one)| ((None, caseless(&one.name)), id)))
            .collect();
        let (added, waiting, parts_of_scans) = Default::default();
        Self { work, options, imported, added, count: [0, inputs], waiting, parts_of_scans, fragments }
    }

    /// Each comes with its place among the inputs.
    fn take_all(&mut self, mut inputs: Vec<(usize, &Input)>) -> Result<()> {
        // Scans are read first, so that pictures that are their textures are known as such.
        inputs.sort_by_key(|(_, input)| input.kind);
        let at_once = |kind| if matches!(kind, Kind::Lights | Kind::Cube) { 1 } else { FILES_AT_ONCE };
        let kinds = inputs.chunk_by(|a, b| a.1.kind == b.1.kind);
        for batch in kinds.flat_map(|alike| alike.chunks(at_once(alike[0].1.kind))) {
            self.work.progress.report("Reading", self.count[0] as f32 / self.count[1] as f32)?;
            let read = self.work.in_parallel(batch, |work, (_, input)| self.read(work, input));
            for (&(at, input), read) in batch.iter().zip(read) {
                // A folder of captures often holds some JSON or SVG that was never meant as a pattern.
                let is_bystander = input.is_found && input.kind == Kind::Drawing && !self.imported.fragments.is_empty();
                match read.and_then(|read| self.add(at, input, read)) {
                    Err(error @ (WorkError::Project(_) | WorkError::Cancelled(_))) => return Err(error),
                    Err(error) if self.options.is_strict && !input.is_found => return Err(error),
                    Err(error) if is_bystander => self.work.warn("Passed over", error),
                    Err(error) => self.imported.failures.push(error),
                    Ok(()) => {}
                }
            }
            self.count[0] += batch.len();
        }
        Ok(())
    }

    fn read(&self, work: &Work, input: &Input) -> Result<Read> {
        let Input { path, kind, .. } = input;
        let is_part = || read_whole(path).is_ok_and(|bytes| self.parts_of_scans.contains(&Digest::of(&bytes)));
        match kind {
            Kind::Project => Err(WorkError::about(path.display(), "one project cannot be added to another")),
            Kind::Table if let Some(list) = input::as_list(path)? => Ok(Read::List(list)),
            Kind::Drawing | Kind::Table => Ok(Read::Document(read_whole(path)?)),
            Kind::Photograph | Kind::Other if !self.parts_of_scans.is_empty() && is_part() => Ok(Read::PartOfScan),
            Kind::Scan | Kind::Photograph | Kind::Lights | Kind::Cube | Kind::Other => {
                read_capture(work, input, self.options).map(|incoming| Read::Capture(incoming.into()))
            }
        }
    }

    fn add(&mut self, at: usize, Input { path, kind, is_found }: &Input, read: Read) -> Result<()> {
        let (name, edit) = (input::name_of(path), &mut self.imported.edit);
        match read {
            Read::PartOfScan => return Ok(()),
            Read::Capture(incoming) => {
                let original = &incoming.source.original;
                self.parts_of_scans.extend(
                    original.files.iter().filter(|(name, _)| **name != original.main).map(|(_, digest)| digest.clone()),
                );
                self.waiting.insert(at, (path.clone(), *incoming));
                return Ok(());
            }
            Read::List(list) => catalogue::adopt(self.work, edit, path, &list)?,
            Read::Document(bytes) if *kind == Kind::Table || study::is_study(&bytes) => {
                if *is_found {
                    self.work.warn(
                        path.display(),
                        "a study in a folder is passed over, since it would replace the criteria. Add it by itself",
                    );
                    return Ok(());
                }
                evaluate::take_in(self.work, edit, path, &bytes)?;
                self.imported.has_study = true;
            }
            Read::Document(bytes) => {
                let garment = outfit::read_garment(self.work, path, bytes, self.options.unit)?;
                self.imported.reconstructions.push(outfit::put_on(
                    self.work,
                    edit,
                    self.options.reconstruction,
                    garment,
                )?);
            }
        }
        self.added.push(name);
        Ok(())
    }

    fn add_captures(&mut self) {
        let key = |source: &Source| Digest::of_value(&source.original);
        let present = self.work.snapshot.all::<Capture>().map(|(_, capture)| (key(&capture.source), capture.fragment));
        let mut known: BTreeMap<_, _> = present.collect();
        for (path, incoming) in std::mem::take(&mut self.waiting).into_values() {
            let fragment = match known.entry(key(&incoming.source)) {
                Entry::Occupied(entry) => {
                    self.work.warn(path.display(), "it is already in the project, and was not added again");
                    *entry.get()
                }
                Entry::Vacant(entry) => *entry.insert(self.add_capture(&path, incoming)),
            };
            self.imported.fragments.push(fragment);
        }
    }

    fn add_capture(&mut self, path: &Path, Incoming { name, source, scale, imaging }: Incoming) -> Id<Fragment> {
        self.added.push(input::name_of(path));
        let edit = &mut self.imported.edit;
        imaging.into_iter().for_each(|imaging| imaging.record(edit));
        let (base, role) = captures::split_name(&name);
        let key = (path.parent().map(Path::to_owned), caseless(base));
        // Scanners give every file one name, so a bare name joins nothing outside its own folder.
        let earlier = || self.fragments.get(&(None, key.1.clone())).filter(|_| role.is_some());
        let fragment = match self.fragments.get(&key).or_else(earlier) {
            Some(&fragment) => {
                edit.update(fragment, |fragment| {
                    if caseless(captures::split_name(&fragment.name).0) == key.1 {
                        fragment.name = captures::split_name(&fragment.name).0.to_owned();
                    }
                });
                fragment
            }
            None => edit.insert(Fragment { name: name.clone(), ..Fragment::default() }),
        };
        self.fragments.insert(key, fragment);
        edit.insert(Capture {
            fragment,
            role: role.unwrap_or(Role::Whole),
            name: derived::marked(&name, &source),
            source,
            scale,
        });
        fragment
    }

    fn finish(mut self) -> Result<Imported> {
        if self.added.is_empty() && !self.imported.failures.is_empty() {
            let first = self.imported.failures.remove(0);
            self.imported.failures.iter().for_each(|other| self.work.warn("Also left out", other));
            return Err(first);
        }
        let what =
            if let [only] = self.added.as_slice() { only.clone() } else { wording::count(self.added.len(), "file") };
        self.imported.edit.set_summary(format!("Add {what}"));
        self.imported.fragments.sort();
        self.imported.fragments.dedup();
        photograph::register_backs(self.work, &mut self.imported.edit, &self.imported.fragments)?;
        Ok(self.imported)
    }
}
