//! What visitors are told.

use nalgebra::Vector3;
use selvedge_formats::scan::show::{Hotspot, Label, Part, Show};
use selvedge_geometry::SurfaceTree;
use selvedge_project::records::{Exhibit, Find, Fragment, Reconstruction};
use selvedge_project::{Edit, Id, Snapshot};

use super::garment::sureness;
use super::show::Subject;
use super::{CORRECTED, IN_DOUBT, NOT_AT_REST, OPENED_OUT, OUT_OF_DATE, SCALE_UNKNOWN};
use crate::table::export::UNCONFIRMED;
use crate::{Result, Work, derived, input, wording};

/// More would hide the cloth.
const USUAL_HOTSPOTS: usize = 6;
/// The marks in a fragment's node's name, which a visitor never sees, each with what its label says instead.
const DOUBTS: [(&str, &str); 6] = [
    (SCALE_UNKNOWN, "its scale is unknown, so it may not be shown at its true size"),
    (CORRECTED, "its picture is corrected for distortion"),
    (OPENED_OUT, "its picture is opened out by the program"),
    (UNCONFIRMED, "its join to its neighbours is not confirmed"),
    (IN_DOUBT, "the fit of this scan is in doubt"),
    (OUT_OF_DATE, "what is shown of it is out of date"),
];

/// What an export may say that is otherwise kept from the public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Disclosure {
    /// Where in the excavation each fragment lay.
    pub findspots: bool,
    /// The notes on the find, its fragments and its reconstructions.
    pub notes: bool,
}

/// Of the find or of one fragment, as it was typed.
pub fn typed_label(snapshot: &Snapshot, fragment: Option<Id<Fragment>>) -> Exhibit {
    let stored = snapshot.find(|label: &Exhibit| label.fragment == fragment);
    stored.map_or_else(|| Exhibit { fragment, ..Exhibit::default() }, |(_, label)| label.clone())
}

/// As [`typed_label`], with a title even where none was typed.
pub fn label(snapshot: &Snapshot, fragment: Option<Id<Fragment>>) -> Exhibit {
    let typed = typed_label(snapshot, fragment);
    let name = match fragment {
        Some(id) => snapshot.get(id).map(|fragment| fragment.name.clone()),
        None => snapshot.all::<Find>().next().map(|(_, find)| find.title.clone()),
    };
    let titles =
        [Some(typed.title.clone()), name, snapshot.path().extension().map(|_| input::stem_of(snapshot.path()))];
    Exhibit { title: titles.into_iter().flatten().find(|title| !title.trim().is_empty()).unwrap_or_default(), ..typed }
}

/// Changes the label of the find or of one fragment, and makes one if there is none.
pub fn relabel(edit: &mut Edit, fragment: Option<Id<Fragment>>, change: impl FnOnce(&mut Exhibit)) {
    let snapshot = edit.preview();
    let mut label = typed_label(&snapshot, fragment);
    change(&mut label);
    edit.put_or_insert(snapshot.find(|label: &Exhibit| label.fragment == fragment).map(|(id, _)| id), label);
}

/// Labels the show and each of its parts.
pub(super) fn attach(
    work: &Work,
    show: &mut Show,
    subjects: &[Subject],
    rival: Option<Id<Reconstruction>>,
    disclosure: Disclosure,
) -> Result<()> {
    let told = |text: &str, may_be: bool| if may_be { text.to_owned() } else { String::new() };
    let public = |fragment| {
        let Exhibit { title, caption, credit, licence, .. } = label(&work.snapshot, fragment);
        Label { title, caption, credit, licence, ..Label::default() }
    };
    let of_fragment = |id: Id<Fragment>, node: &str, standing: Option<String>| -> Result<Label> {
        let doubts = DOUBTS.into_iter().filter(|(mark, _)| node.contains(&format!("({mark})"))).map(|(_, words)| words);
        let doubts = doubts.chain(derived::derivation_in(node)).map(|words| wording::capitalised(words) + ".");
        let evidence = Vec::from_iter(standing.into_iter().chain(doubts)).join(" ");
        let Fragment { inventory_number, date, fibre, context, notes, .. } = work.get(id)?.clone();
        let (findspot, notes) = (told(&context, disclosure.findspots), told(&notes, disclosure.notes));
        Ok(Label { inventory_number, date, fibre, evidence, findspot, notes, ..public(Some(id)) })
    };
    let rival = rival.map(|rival| work.get(rival)).transpose()?;
    for (part, subject) in show.parts.iter_mut().zip(subjects) {
        part.label = match (*subject, rival) {
            (Subject::Garment, Some(Reconstruction { name, notes, .. })) => {
                let (evidence, notes) = ("A reconstruction.".to_owned(), told(notes, disclosure.notes));
                Label { title: name.clone(), evidence, notes, ..Label::default() }
            }
            (Subject::Laid(id, place), _) => {
                let standing = format!("It survives. Its place on the garment is {}.", sureness(place));
                of_fragment(id, &part.name, Some(standing))?
            }
            (Subject::Loose(id), _) => {
                of_fragment(id, &part.name, rival.map(|_| "It survives, and has no place on this garment.".into()))?
            }
            _ => Label::default(),
        };
    }
    let notes = work.snapshot.all::<Find>().next().map(|(_, find)| told(&find.notes, disclosure.notes));
    show.label = Label { notes: notes.unwrap_or_default(), ..public(None) };
    if let Some(first) = show.parts.first().filter(|_| show.label.title.is_empty()) {
        show.label.title = first.label.title.clone();
    }
    // A doubt about the drape is in its node's name, which a visitor never sees.
    let name = show.parts.first().filter(|_| rival.is_some()).map_or("", |garment| &garment.name);
    if let Some(mark) = [OUT_OF_DATE, NOT_AT_REST].into_iter().find(|mark| name.ends_with(&format!("({mark})"))) {
        show.label.evidence = format!("The drape is {mark}.");
    }
    Ok(())
}

/// On every fragment that has a caption, and then on the largest of the others.
pub(super) fn hotspots(show: &Show, subjects: &[Subject]) -> Vec<Hotspot> {
    let area = |part: &Part| part.surfaces.iter().map(|surface| surface.mesh.area()).sum::<f64>();
    let fragments = subjects.iter().enumerate().filter(|(_, one)| matches!(one, Subject::Laid(..) | Subject::Loose(_)));
    let mut ranked: Vec<_> =
        fragments.map(|(at, _)| (at, show.parts[at].label.caption.is_empty(), area(&show.parts[at]))).collect();
    ranked.sort_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)));
    let mut chosen: Vec<usize> = Vec::new();
    for (at, is_uncaptioned, _) in ranked {
        if (!is_uncaptioned || chosen.len() < USUAL_HOTSPOTS)
            && chosen.iter().all(|&other| subjects[other] != subjects[at])
        {
            chosen.push(at);
        }
    }
    chosen.sort_unstable();
    let hotspot = |at: usize| {
        let (part, mesh) = (&show.parts[at], &show.parts[at].surfaces.first()?.mesh);
        let middle = mesh.bounds()?.centre().cast::<f32>();
        let on_surface = SurfaceTree::new(mesh).map_or(middle, |tree| tree.nearest(&middle).point);
        // The fragment's as a whole: the spot itself may lie in a fold.
        let outwards: Vector3<f64> = (0..mesh.triangles.len()).map(|triangle| mesh.area_normal(triangle)).sum();
        let facing =
            outwards.try_normalize(0.0).filter(|_| matches!(subjects[at], Subject::Laid(..))).unwrap_or(Vector3::z());
        Some(Hotspot {
            place: on_surface.cast() + part.origin,
            facing,
            across_m: mesh.bounds()?.diagonal(),
            label: part.label.clone(),
        })
    };
    chosen.into_iter().filter_map(hotspot).collect()
}
