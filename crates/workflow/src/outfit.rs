//! Reconstructions, and the garments that each one wears.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use selvedge_formats as formats;
use selvedge_geometry::Unit;
use selvedge_mannequin::Pose;
use selvedge_pattern::{Dimension, Draft, Measure, Pattern, PieceId};
use selvedge_project::records::{Garment, Original, Outfit, Reconstruction, Tracing};
use selvedge_project::{Edit, Id, Snapshot};

use crate::error::About;
use crate::{Footprint, Result, Work, WorkError, drape, fabric, input, support, wording};

/// Fine enough for folds to look right, and coarse enough to drape in seconds.
pub const USUAL_EDGE_MM: f64 = 20.0;

impl Footprint for Draft {
    fn bytes(&self) -> usize {
        2000 * self.pattern().pieces.iter().map(|piece| piece.edges().count()).sum::<usize>()
    }
}

pub fn of(snapshot: &Snapshot, rival: Id<Reconstruction>) -> Result<(Id<Outfit>, &Outfit)> {
    snapshot.find(|outfit: &Outfit| outfit.reconstruction == rival).ok_or(WorkError::Gone)
}

fn unused_name(snapshot: &Snapshot, wanted: &str) -> String {
    wording::unused_name(wanted, snapshot.all::<Reconstruction>().map(|(_, rival)| rival.name.as_str()))
}

/// With nothing on yet.
pub(crate) fn add_reconstruction(edit: &mut Edit, name: &str) -> Id<Reconstruction> {
    let reconstruction = edit.insert(Reconstruction { name: unused_name(&edit.preview(), name), notes: String::new() });
    let (measurements, pose) = support::wearer_of(None);
    let support = support::mannequin(&measurements, &pose);
    edit.insert(Outfit { reconstruction, garments: Vec::new(), support, floor: false, edge_mm: USUAL_EDGE_MM });
    reconstruction
}

/// A rival that starts as this one is, drape and all.
pub fn branch(snapshot: &Snapshot, rival: Id<Reconstruction>) -> Result<(Edit, Id<Reconstruction>)> {
    let original = snapshot.get(rival).ok_or(WorkError::Gone)?;
    let mut edit = Edit::new(snapshot, format!("Make a rival to {}", original.name));
    let reconstruction =
        edit.insert(Reconstruction { name: unused_name(snapshot, &original.name), ..original.clone() });
    edit.insert(Outfit { reconstruction, ..of(snapshot, rival)?.1.clone() });
    if let Some((_, stored)) = drape::of(snapshot, rival) {
        let mut copy = stored.clone();
        (copy.reconstruction, copy.made_from.reconstruction) = (reconstruction, reconstruction);
        edit.insert(copy);
    }
    crate::table::copy_into(snapshot, &mut edit, Some(rival), reconstruction);
    if let Some((_, tracing)) = crate::tailoring::tracing::of(snapshot, rival) {
        edit.insert(Tracing { reconstruction, ..tracing.clone() });
    }
    crate::laying::copy_into(&mut edit, rival, reconstruction);
    Ok((edit, reconstruction))
}

pub fn draft(work: &Work, garment: &Garment) -> Result<Arc<Draft>> {
    work.cache.get_or_make(&garment.pattern, || {
        Draft::from_json(&formats::text_of(&work.snapshot.load(&garment.pattern)?)).about(&garment.name)
    })
}

fn garment_of(work: &Work, draft: &Draft, original: Option<Original>) -> Result<Garment> {
    let pattern = draft.pattern();
    let fabric = fabric::named_or_usual(work, &pattern.name, pattern.fabric.as_deref());
    Ok(Garment {
        name: pattern.name.clone(),
        pattern: work.snapshot.store(draft.to_json().into_bytes())?,
        original,
        doubts: Vec::new(),
        fabric,
    })
}

pub(crate) fn read_garment(work: &Work, path: &Path, bytes: Vec<u8>, unit: Option<Unit>) -> Result<Garment> {
    let main = input::name_of(path);
    let (draft, mut doubts) = parse(work, path, &bytes, unit)?;
    // The pattern's own warnings are worked out afresh whenever they are wanted.
    doubts.retain(|doubt| !draft.pattern().warnings().contains(doubt));
    let original = Original { files: [(main.clone(), work.snapshot.store(bytes)?)].into(), main };
    Ok(Garment { doubts, ..garment_of(work, &draft, Some(original))? })
}

/// The DXF or SVG file that it came from. Only these can leave their unit unsaid.
pub fn drawing_of(garment: &Garment) -> Option<&Original> {
    garment.original.as_ref().filter(|original| ["dxf", "svg"].contains(&&*formats::extension_of(&original.main)))
}

/// Takes the garment at `index` from its drawing afresh, in another unit.
pub fn read_again(work: &Work, edit: &mut Edit, (rival, index): (Id<Reconstruction>, usize), unit: Unit) -> Result<()> {
    let (id, outfit) = of(&work.snapshot, rival)?;
    let Original { main, files } = outfit.garments.get(index).and_then(drawing_of).ok_or(WorkError::Gone)?;
    let bytes = work.snapshot.load(files.get(main).ok_or_else(|| work.damaged("pattern"))?)?;
    let again = read_garment(work, Path::new(main), bytes.to_vec(), Some(unit))?;
    redraft(work, edit, rival, index, |_| draft(work, &again).map(Arc::unwrap_or_clone))?;
    edit.update(id, |outfit| outfit.garments[index].doubts = again.doubts);
    Ok(())
}

/// Gives the warnings, and returns them too.
pub(crate) fn parse(work: &Work, path: &Path, bytes: &[u8], unit: Option<Unit>) -> Result<(Draft, Vec<String>)> {
    let name = input::name_of(path);
    let (draft, mut warnings) = formats::pattern::parse_with_unit(&name, bytes, unit).about(path.display())?;
    if let Some(pose) = draft.shown_on().and_then(|on| on.pose.as_ref()).filter(|pose| Pose::named(pose).is_none()) {
        let known = Pose::NAMED.map(|(name, _)| name).join(", ");
        warnings.push(format!("there is no pose \"{pose}\", so the usual one is taken. The poses are {known}"));
    }
    warnings.iter().for_each(|warning| work.warn(path.display(), warning));
    if let Some((unit, (unasked, _))) = unit.and_then(|unit| Some((unit, formats::pattern::parse(&name, bytes).ok()?)))
    {
        let times = (unasked.pattern().area() / draft.pattern().area()).sqrt();
        if (times - 1.0).abs() > 0.01 {
            work.warn(
                path.display(),
                format!(
                    "it is taken to be in {} as asked; left to itself it would be {} times the size",
                    unit.name(),
                    wording::figure(times)
                ),
            );
        }
    }
    Ok((draft, warnings))
}

/// The template of this name, unless a file or folder has it.
pub fn template(name: &Path) -> Option<Draft> {
    name.to_str().filter(|_| !name.exists()).and_then(Draft::template)
}

/// Puts a template or a pattern file on `rival`, or on a new reconstruction.
pub fn begin_or_add(
    work: &Work,
    rival: Option<Id<Reconstruction>>,
    name: &Path,
    unit: Option<Unit>,
) -> Result<(Edit, Id<Reconstruction>)> {
    match template(name) {
        Some(draft) => wear(work, rival, &draft),
        None if name.extension().is_none() && !name.is_file() => {
            let known = Draft::TEMPLATES;
            Err(WorkError::about(
                name.display(),
                format!("it is neither a pattern file nor a template ({})", known.join(", ")),
            ))
        }
        None => worn(work, rival, read_garment(work, name, formats::read_whole(name)?, unit)?),
    }
}

pub fn wear(work: &Work, rival: Option<Id<Reconstruction>>, draft: &Draft) -> Result<(Edit, Id<Reconstruction>)> {
    worn(work, rival, garment_of(work, draft, None)?)
}

fn worn(work: &Work, rival: Option<Id<Reconstruction>>, garment: Garment) -> Result<(Edit, Id<Reconstruction>)> {
    let mut edit = work.edit(format!("Add {}", garment.name));
    let rival = put_on(work, &mut edit, rival, garment)?;
    Ok((edit, rival))
}

pub fn unit_of(draft: &Draft, dimension: &Dimension) -> &'static str {
    match dimension.measure {
        Measure::Length => draft.unit().symbol(),
        Measure::Angle => "°",
        Measure::Number => "",
    }
}

/// Puts the garment on over what `rival` wears, or else on a new reconstruction. A first garment chooses its figure.
pub(crate) fn put_on(
    work: &Work,
    edit: &mut Edit,
    rival: Option<Id<Reconstruction>>,
    garment: Garment,
) -> Result<Id<Reconstruction>> {
    let (measurements, pose) = support::wearer_of(Some(&*draft(work, &garment)?));
    let is_new = rival.is_none();
    let rival = rival.unwrap_or_else(|| add_reconstruction(edit, &garment.name));
    edit.update(of(&edit.preview(), rival)?.0, |outfit| {
        let (usual, usual_pose) = support::wearer_of(None);
        if is_new || (outfit.garments.is_empty() && outfit.support == support::mannequin(&usual, &usual_pose)) {
            outfit.support = support::mannequin(&measurements, &pose);
        }
        outfit.garments.push(garment);
    });
    Ok(rival)
}

/// Changes the pattern of the garment at `index`, counted from the innermost. A drape that would hang just the same
/// stays current.
pub fn redraft<E: std::fmt::Display>(
    work: &Work,
    edit: &mut Edit,
    rival: Id<Reconstruction>,
    index: usize,
    change: impl FnOnce(&Draft) -> Result<Draft, E>,
) -> Result<()> {
    let snapshot = edit.preview();
    let (id, outfit) = of(&snapshot, rival)?;
    let garment = outfit.garments.get(index).ok_or(WorkError::Gone)?;
    let before = draft(work, garment)?;
    let after = change(&before).about(&garment.name)?;
    crate::laying::follow_pattern(edit, rival, index, before.pattern(), after.pattern());
    let pattern = work.snapshot.store(after.to_json().into_bytes())?;
    let is_renamed = before.pattern().name != after.pattern().name;
    edit.update(id, |outfit| {
        let garment = &mut outfit.garments[index];
        garment.pattern = pattern;
        garment.name = if is_renamed { &after.pattern().name } else { &garment.name }.clone();
    });
    if drape::hangs(&snapshot, rival) && before.pattern().hangs_like(after.pattern()) {
        let under = outfit.garments[..index].iter().map(|under| Ok(draft(work, under)?.pattern().pieces.len()));
        let under = under.sum::<Result<usize>>()?;
        drape::vouch_for_outfit(edit, rival, |drape| {
            let own = drape.pieces.iter_mut().skip(under).zip(&after.pattern().pieces);
            own.for_each(|(draped, piece)| draped.name.clone_from(&piece.name));
        })?;
    }
    Ok(())
}

/// Takes off the garment at `index`, with the fragments that lie on it.
pub fn take_off(snapshot: &Snapshot, rival: Id<Reconstruction>, index: usize) -> Result<Edit> {
    let (id, outfit) = of(snapshot, rival)?;
    let mut edit = Edit::new(snapshot, format!("Take off {}", outfit.garments.get(index).ok_or(WorkError::Gone)?.name));
    edit.update(id, |outfit| drop(outfit.garments.remove(index)));
    crate::laying::follow_removal(&mut edit, rival, index);
    Ok(edit)
}

/// All the garments as one pattern, each over the last. `adjust` sees each one first, with its index.
pub(crate) fn layered(work: &Work, outfit: &Outfit, adjust: impl Fn(usize, &mut Pattern)) -> Result<Pattern> {
    let mut worn: Option<Pattern> = None;
    for (index, garment) in outfit.garments.iter().enumerate() {
        let mut pattern = draft(work, garment)?.pattern().clone();
        adjust(index, &mut pattern);
        worn = Some(worn.map_or_else(|| pattern.clone(), |under| pattern.over(&under)));
    }
    worn.ok_or_else(|| {
        WorkError::about(work.get(outfit.reconstruction).map_or("", |rival| &rival.name), "it has no garment yet")
    })
}

/// For each piece of the [`layered`] pattern: its garment, and its id in that garment's own.
pub(crate) fn owners(work: &Work, outfit: &Outfit) -> Result<BTreeMap<PieceId, (usize, PieceId)>> {
    let (mut owners, mut under) = (BTreeMap::new(), 0_u32);
    for (index, garment) in outfit.garments.iter().enumerate() {
        let draft = draft(work, garment)?;
        let own = draft.pattern().pieces.iter().map(|piece| piece.id);
        owners.extend(own.map(|id| (PieceId(id.0.saturating_add(under)), (index, id))));
        under = under.saturating_add(draft.pattern().ids.last);
    }
    Ok(owners)
}

/// Everything that the reconstruction wears, for a pattern file. A lone garment keeps its formulas.
pub fn whole_draft(work: &Work, rival: Id<Reconstruction>) -> Result<Draft> {
    match of(&work.snapshot, rival)?.1 {
        Outfit { garments, .. } if garments.len() == 1 => Ok(Draft::clone(&*draft(work, &garments[0])?)),
        outfit => Draft::of(&layered(work, outfit, |_, _| {})?).about(&work.get(rival)?.name),
    }
}
