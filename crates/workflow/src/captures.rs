//! Which captures are of one fragment, and what each shows.

use std::path::Path;

use selvedge_project::records::{Capture, Face, Fragment, Join, Medium, Place, Registration, Role, Source, Tie};
use selvedge_project::{Edit, Id, Snapshot};

use crate::derived;
pub use crate::derived::{derivation, metres_per_taken_pixel};
use crate::import::{self, ImportOptions, Incoming};
use crate::input::Input;
use crate::{Result, Work, WorkError, flatten, marks, photograph, placement, register, scale, table, wording};

const ENDINGS: [(&str, Role); 11] = [
    ("front", Role::Front),
    ("recto", Role::Front),
    ("obverse", Role::Front),
    ("back", Role::Back),
    ("verso", Role::Back),
    ("reverse", Role::Back),
    ("micro", Role::Micrograph),
    ("micrograph", Role::Micrograph),
    ("scan", Role::Whole),
    ("pass", Role::Whole),
    ("photo", Role::Whole),
];

/// A name without an ending such as `_front`, `-verso` or ` pass 2`, and the role that the ending gives.
pub(crate) fn split_name(name: &str) -> (&str, Option<Role>) {
    const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
    let name = derived::unmarked(name);
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(SEPARATORS);
    let split = unnumbered.rsplit_once(SEPARATORS).and_then(|(base, ending)| {
        let (known, role) = ENDINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(ending))?;
        // "Trench_photo_001" and "Trench_photo_002" are likelier two fragments than one.
        if matches!(*known, "photo" | "scan") && unnumbered.len() < name.len() {
            return None;
        }
        Some((base.trim_end_matches(SEPARATORS), Some(*role))).filter(|(base, _)| !base.is_empty())
    });
    split.unwrap_or((name, None))
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Corrected => "Corrected",
        Role::OpenedOut => "Opened out",
        Role::PartlyOpenedOut => "Partly opened out",
        Role::Front => "Front",
        Role::Whole => "Whole",
        Role::Back => "Back",
        Role::Micrograph => "Micrograph",
    }
}

pub fn is_scan(capture: &Capture) -> bool {
    matches!(capture.source.medium, Medium::Scan { .. })
}

/// The front first.
pub fn of(snapshot: &Snapshot, fragment: Id<Fragment>) -> Vec<(Id<Capture>, &Capture)> {
    let mut captures: Vec<_> = snapshot.all::<Capture>().filter(|(_, capture)| capture.fragment == fragment).collect();
    captures.sort_by_key(|(_, capture)| capture.role);
    captures
}

/// The name of one, or a count of several.
pub fn named(snapshot: &Snapshot, captures: &[Id<Capture>]) -> String {
    match captures {
        [only] => snapshot.get(*only).map(|capture| capture.name.clone()).unwrap_or_default(),
        several => wording::count(several.len(), "capture"),
    }
}

/// Moves the captures to `fragment`. A fragment that is left with none goes, and hands on what was recorded of it.
pub(crate) fn gather(edit: &mut Edit, fragment: Id<Fragment>, captures: impl IntoIterator<Item = Id<Capture>>) {
    let before = edit.preview();
    captures.into_iter().for_each(|id| edit.update(id, |capture| capture.fragment = fragment));
    let after = edit.preview();
    for (id, emptied) in before.all::<Fragment>().filter(|(id, _)| of(&after, *id).is_empty()) {
        edit.update(fragment, |kept| {
            let join = |kept: &mut String, other: &str, by: &str| match other {
                _ if other.is_empty() || kept == other => {}
                _ if kept.is_empty() => other.clone_into(kept),
                _ => *kept = format!("{kept}{by}{other}"),
            };
            join(&mut kept.inventory_number, &emptied.inventory_number, "; ");
            join(&mut kept.context, &emptied.context, "; ");
            join(&mut kept.date, &emptied.date, "; ");
            join(&mut kept.fibre, &emptied.fibre, "; ");
            join(&mut kept.motifs, &emptied.motifs, ", ");
            for (heading, text) in &emptied.listed {
                join(kept.listed.entry(heading.clone()).or_default(), text, "; ");
            }
            join(&mut kept.notes, &emptied.notes, "\n");
            kept.outer_face = kept.outer_face.or(emptied.outer_face);
        });
        hand_on(edit, id, fragment);
        edit.remove(id);
    }
}

/// Gives one fragment's ties, joins and places to another. Those between the two of them mean nothing any more.
fn hand_on(edit: &mut Edit, from: Id<Fragment>, to: Id<Fragment>) {
    let swap = |ends: [&mut Id<Fragment>; 2]| ends.into_iter().filter(|end| **end == from).for_each(|end| *end = to);
    let (now, is_handed_on) = (edit.preview(), |ends: [Id<Fragment>; 2]| ends.contains(&from) && !ends.contains(&to));
    let is_between = |ends: [Id<Fragment>; 2]| ends.contains(&from) && ends.contains(&to);
    for (id, _) in now.all::<Tie>().filter(|(_, tie)| is_handed_on([tie.a, tie.b])) {
        edit.update(id, |tie| swap([&mut tie.a, &mut tie.b]));
    }
    now.all::<Tie>().filter(|(_, tie)| is_between([tie.a, tie.b])).for_each(|(id, _)| edit.remove(id));
    now.all::<Join>()
        .filter(|(_, join)| is_between([join.a.fragment, join.b.fragment]))
        .for_each(|(id, _)| edit.remove(id));
    for (id, _) in now.all::<Join>().filter(|(_, join)| is_handed_on([join.a.fragment, join.b.fragment])) {
        edit.update(id, |join| swap([&mut join.a.fragment, &mut join.b.fragment]));
    }
    for (id, place) in now.all::<Place>().filter(|(_, place)| place.fragment == from) {
        if now
            .find(|other: &Place| {
                (other.fragment, other.arrangement, other.form) == (to, place.arrangement, place.form)
            })
            .is_none()
        {
            edit.update(id, |place| place.fragment = to);
        }
    }
}

/// Says that these are all one fragment: the first of them.
pub fn unite(snapshot: &Snapshot, fragments: &[Id<Fragment>]) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Unite {}", wording::count(fragments.len(), "fragment")));
    if let Some((&first, others)) = fragments.split_first() {
        gather(&mut edit, first, others.iter().flat_map(|&other| of(snapshot, other)).map(|(id, _)| id));
    }
    edit
}

/// Makes the capture a fragment of its own.
pub fn part(snapshot: &Snapshot, id: Id<Capture>) -> Edit {
    let name = named(snapshot, &[id]);
    let mut edit = Edit::new(snapshot, format!("Make {name} a fragment of its own"));
    let fragment = edit.insert(Fragment { name, ..Fragment::default() });
    gather(&mut edit, fragment, [id]);
    edit
}

/// Says that the pictures of these fragments' fronts show the face that was outermost, where that was not known.
pub fn face_up(snapshot: &Snapshot, fragments: &[Id<Fragment>]) -> Edit {
    let mut edit = Edit::new(snapshot, "Say that the fronts were outermost");
    fragments.iter().for_each(|&id| edit.update(id, |one| one.outer_face = one.outer_face.or(Some(Face::Front))));
    edit
}

/// A person has looked at what the program guessed. Nothing that rests on the capture goes out of date by it.
pub fn vouch_for(snapshot: &Snapshot, id: Id<Capture>) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Confirm the extent of {}", named(snapshot, &[id])));
    edit.update(id, |capture| capture.source.doubt = None);
    let clear = |source: &mut Source| source.doubt = None;
    for (step_id, step) in snapshot.all::<Registration>() {
        [step.moving, step.fixed]
            .into_iter()
            .position(|end| end == id)
            .into_iter()
            .for_each(|side| edit.update(step_id, |step| clear(&mut step.made_from[side])));
    }
    flatten::of(snapshot, id).into_iter().for_each(|(flat, _)| edit.update(flat, |flat| clear(&mut flat.made_from)));
    edit
}

pub fn remove(snapshot: &Snapshot, id: Id<Capture>) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Remove {}", named(snapshot, &[id])));
    match snapshot.get(id).map(|capture| capture.fragment).filter(|&fragment| of(snapshot, fragment).len() == 1) {
        Some(fragment) => edit.remove(fragment),
        None => edit.remove(id),
    }
    scale::share(&mut edit);
    edit
}

pub fn remove_fragments(snapshot: &Snapshot, fragments: &[Id<Fragment>]) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Remove {}", wording::count(fragments.len(), "fragment")));
    fragments.iter().for_each(|&id| edit.remove(id));
    scale::share(&mut edit);
    edit
}

/// Brings a file in as one more capture of a fragment, whatever it is called.
pub fn add(work: &Work, fragment: Id<Fragment>, path: &Path) -> Result<(Edit, Id<Capture>)> {
    let Incoming { name, source, scale, imaging } =
        import::read_capture(work, &Input::named(path), &ImportOptions::default())?;
    if work.snapshot.find(|known: &Capture| known.source.original == source.original).is_some() {
        return Err(WorkError::about(path.display(), "it is already in the project"));
    }
    let mut edit = work.edit(format!("Add {name} to {}", work.get(fragment)?.name));
    edit.rests_on(fragment);
    imaging.into_iter().for_each(|imaging| imaging.record(&mut edit));
    let (role, name) = (split_name(&name).1.unwrap_or(Role::Whole), derived::marked(&name, &source));
    let id = edit.insert(Capture { fragment, name, role, source, scale });
    Ok((edit, id))
}

/// Puts a better file in a capture's place. If the new one can be registered onto the old with confidence, the
/// capture's registrations, scale, marks and joins carry over. Otherwise they are left to show as out of date.
pub fn replace(work: &Work, id: Id<Capture>, path: &Path) -> Result<Edit> {
    let old = work.get(id)?;
    let Incoming { name, source, scale, imaging } =
        import::read_capture(work, &Input::named(path), &ImportOptions::default())?;
    let mut new = Capture { name: derived::marked(&name, &source), source, scale, ..old.clone() };
    if is_scan(&new) != is_scan(old) {
        return Err(WorkError::about(path.display(), "a scan can only replace a scan, and a photograph a photograph"));
    }
    let mut trial = work.edit("");
    let (new_id, both) = (trial.insert(new.clone()), work.after(&trial));
    let onto_old = match is_scan(old) {
        true => register::register(&both, new_id, id, &register::Start::Anywhere).map(|found| found.registration),
        false => photograph::registration(&both, new_id, id),
    };
    work.progress.check()?;
    let old_from_new = onto_old.ok().filter(|found| found.confident).map(|found| placement::matrix_of(&found));

    let mut edit = work.edit(format!("Replace {} with {}", old.name, new.name));
    if let Some((old_from_new, new_from_old)) = old_from_new.and_then(|matrix| Some((matrix, matrix.try_inverse()?))) {
        let zoom = placement::zoom_of(&old_from_new);
        new.scale = new.scale.or(old
            .scale
            .map(|old| selvedge_project::records::Scale { metres_per_unit: old.metres_per_unit * zoom, ..old }));
        for (step_id, step) in
            work.snapshot.all::<Registration>().filter(|(_, step)| placement::is_current(&work.snapshot, step))
        {
            let (side, matrix) = match step {
                _ if step.moving == id => (0, placement::matrix_of(step) * old_from_new),
                _ if step.fixed == id => (1, new_from_old * placement::matrix_of(step)),
                _ => continue,
            };
            edit.update(step_id, |step| {
                (step.fixed_from_moving, step.made_from[side]) = (placement::rows_of(&matrix), new.source.clone())
            });
        }
        marks::carry_over(work, &mut edit, id, &new.source, &new_from_old)?;
        table::carry_over(work, &mut edit, id, &new, &old_from_new)?;
        edit.set_note("The new capture was registered onto the old one, so what rested on that carries over.");
    } else {
        work.warn(
            &new.name,
            "it could not be matched to the old capture with confidence, so its scale, marks and joins do not carry over",
        );
    }
    imaging.into_iter().for_each(|imaging| imaging.record(&mut edit));
    edit.put(id, new);
    scale::share(&mut edit);
    Ok(edit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_are_found_in_any_spelling_and_only_as_whole_words() {
        for (name, role) in [
            ("F 12_front", Role::Front),
            ("F 12 - VERSO", Role::Back),
            ("F 12.micro_03", Role::Micrograph),
            ("F 12_pass2", Role::Whole),
        ] {
            assert_eq!(split_name(name), ("F 12", Some(role)));
        }
        for name in ["shirtfront00041", "front", "_back", "bun045", "front_12", "Trench_photo_002", "残片"] {
            assert_eq!(split_name(name), (name, None));
        }
    }
}
