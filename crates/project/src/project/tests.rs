use std::path::PathBuf;

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::records::{Criterion, Find, Fragment, Judgement, Record};
use crate::{AnyId, Draft, FORMAT_VERSION, Id};

fn new_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("find.selvedge");
    let (draft, project) = Draft::begin(&path, None).unwrap();
    assert!(!path.exists());
    draft.publish(project).unwrap();
    (folder, path)
}

fn edit<T>(project: &mut Project, change: impl FnOnce(&mut Edit) -> T) -> T {
    let mut edit = Edit::new(project.snapshot(), "Change something");
    let made = change(&mut edit);
    project.apply(edit, "conservator").unwrap();
    made
}

fn add_fragment(project: &mut Project, name: &str) -> Id<Fragment> {
    edit(project, |edit| edit.insert(Fragment { name: name.into(), ..Fragment::default() }))
}

fn state(project: &Project) -> Vec<(AnyId, Arc<Record>)> {
    project.snapshot().records.iter().map(|(id, stored)| (*id, stored.record.clone())).collect()
}

#[test]
fn undo_and_redo_survive_a_restart_and_erase_nothing() {
    let (_folder, path) = new_file();
    let name = "袖 '); DROP TABLE records; --";
    let sleeve = add_fragment(&mut Project::open(&path).unwrap(), name);
    Project::open(&path).unwrap().undo("curator").unwrap();
    let mut project = Project::open(&path).unwrap();
    assert_eq!(project.snapshot().get(sleeve), None);
    project.redo("curator").unwrap();
    assert_eq!(project.snapshot().get(sleeve).unwrap().name, name);
    let journal: Vec<_> = project.journal().iter().map(|entry| (entry.action, entry.author.as_str())).collect();
    assert_eq!(journal, [(Action::Edit, "conservator"), (Action::Undo(1), "curator"), (Action::Redo(1), "curator")]);
}

#[test]
fn an_id_is_not_reused_after_its_record_is_undone() {
    let (_folder, path) = new_file();
    let first = add_fragment(&mut Project::open(&path).unwrap(), "hem");
    Project::open(&path).unwrap().undo("").unwrap();
    assert!(add_fragment(&mut Project::open(&path).unwrap(), "hem") > first);
}

#[test]
fn stale_edits_are_refused_and_unrelated_ones_are_not() {
    let mut project = Project::empty();
    let hem = add_fragment(&mut project, "hem");
    let goal =
        edit(&mut project, |edit| edit.insert(Criterion { parent: None, name: "Goal".into(), ..Criterion::default() }));
    let [mut reader, mut child, mut unrelated] = [(); 3].map(|()| Edit::new(project.snapshot(), "Slow work"));
    reader.rests_on(hem);
    reader.insert(Find::default());
    child.insert(Criterion { parent: Some(goal), name: "Shape".into(), ..Criterion::default() });
    unrelated.insert(Find::default());
    edit(&mut project, |edit| (edit.update(hem, |hem| hem.notes = "frayed".into()), edit.remove(goal)));

    for stale in [reader, child] {
        assert!(matches!(project.apply(stale, "").unwrap_err().fault, Fault::Stale(_)));
    }
    project.apply(unrelated, "").unwrap();
    assert_eq!(project.snapshot().all::<Find>().count(), 1);
}

#[test]
fn a_second_writer_cannot_overwrite_the_first() {
    let (_folder, path) = new_file();
    let (mut first, mut second) = (Project::open(&path).unwrap(), Project::open(&path).unwrap());
    let hem = add_fragment(&mut first, "hem");
    let mut late = Edit::new(second.snapshot(), "Add a cuff");
    late.insert(Fragment::default());
    assert!(matches!(second.apply(late, "").unwrap_err().fault, Fault::ChangedElsewhere(_)));
    assert_ne!(add_fragment(&mut second, "cuff"), hem);
    assert_eq!(Project::open(&path).unwrap().snapshot().all::<Fragment>().count(), 2);
}

#[test]
fn an_edit_never_cites_a_file_that_another_program_has_cleared_away() {
    for quitter_stores_first in [true, false] {
        let (_folder, path) = new_file();
        let [quitter, mut stayer] = [(); 2].map(|()| Project::open(&path).unwrap());
        let order = if quitter_stores_first { [&quitter, &stayer] } else { [&stayer, &quitter] };
        let [digest, _] = order.map(|project| project.snapshot().store(*b"a scan").unwrap());
        drop(quitter);
        let cite = |project: &mut Project| {
            let mut edit = Edit::new(project.snapshot(), "Add a scan");
            edit.insert(crate::records::Grouping { groups: vec![], made_from: digest.clone() });
            project.apply(edit, "")
        };
        assert!(matches!(cite(&mut stayer).unwrap_err().fault, Fault::ChangedElsewhere(_)));
        stayer.snapshot().store(*b"a scan").unwrap();
        cite(&mut stayer).unwrap();
        drop(stayer);
        assert_eq!(*Project::open(&path).unwrap().snapshot().load(&digest).unwrap(), *b"a scan");
    }
}

#[test]
fn a_number_that_json_cannot_hold_is_refused() {
    let mut project = Project::empty();
    let mut edit = Edit::new(project.snapshot(), "Judge");
    let goal = edit.insert(Criterion { parent: None, name: "Goal".into(), ..Criterion::default() });
    edit.insert(Judgement {
        criterion: goal,
        a: goal.any(),
        b: goal.any(),
        ratio: f64::INFINITY,
        made_from: vec![],
        expert: None,
    });
    assert!(matches!(project.apply(edit, "").unwrap_err().fault, Fault::NotFinite(_)));
}

#[test]
fn a_newer_file_and_a_foreign_one_are_refused_untouched() {
    let (folder, newer) = new_file();
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", FORMAT_VERSION + 1).unwrap();
    let [empty, text, other] = ["empty", "text", "other"].map(|name| folder.path().join(name));
    std::fs::write(&empty, "").unwrap();
    std::fs::write(&text, "Fragment 12, found in trench B".repeat(20)).unwrap();
    rusqlite::Connection::open(&other).unwrap().execute_batch("CREATE TABLE finds (x)").unwrap();
    for (path, words) in [(newer, "newer"), (empty, "not a"), (text, "not a"), (other, "not a")] {
        let before = std::fs::read(&path).unwrap();
        let message = Project::open(&path).err().unwrap().to_string();
        assert!(
            message.contains(&format!("{words} Selvedge")) && message.contains(path.to_str().unwrap()),
            "{message}"
        );
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}

#[test]
fn blobs_are_kept_once_and_only_while_something_cites_them() {
    let (_folder, path) = new_file();
    let large: Vec<u8> = (0..9_000_000_u32).map(|at| (at % 251) as u8).collect();
    let mut project = Project::open(&path).unwrap();
    let [cited, again] = [(); 2].map(|()| project.snapshot().store(large.clone()).unwrap());
    let abandoned = project.snapshot().store(&large[1..]).unwrap();
    let title = serde_json::to_value(&again).unwrap().as_str().unwrap().to_owned();
    edit(&mut project, |edit| edit.insert(Find { title, ..Find::default() }));
    project.undo("").unwrap();
    drop(project);

    let project = Project::open(&path).unwrap();
    assert_eq!(*project.snapshot().load(&cited).unwrap(), *large);
    assert!(project.snapshot().load(&abandoned).is_err());
    assert!(std::fs::metadata(&path).unwrap().len() < 10_000_000);
}

#[test]
fn scratch_work_and_copies_leave_their_base_alone() {
    let (folder, path) = new_file();
    add_fragment(&mut Project::open(&path).unwrap(), "hem");
    let before = std::fs::read(&path).unwrap();
    let mut scratch = Project::scratch(&path).unwrap();
    let digest = scratch.snapshot().store(*b"a scan").unwrap();
    add_fragment(&mut scratch, "cuff");
    assert_eq!(*scratch.snapshot().load(&digest).unwrap(), *b"a scan");

    let copy = folder.path().join("copy.selvedge");
    let (draft, mut project) = Draft::begin(&copy, Some(&path)).unwrap();
    add_fragment(&mut project, "gore");
    draft.publish(project).unwrap();
    assert_eq!(Project::open(&copy).unwrap().journal().len(), 2);
    assert!(matches!(Draft::begin(&path, None).err().unwrap().fault, Fault::Exists));
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 12, ..Default::default() })]

    #[test]
    fn any_history_reopens_as_it_was_and_undoes_to_nothing(steps in prop::collection::vec((0..6, 0..100_usize), 1..30)) {
        let (_folder, path) = new_file();
        let mut project = Project::open(&path).unwrap();
        for (kind, pick) in steps {
            let ids: Vec<_> = project.snapshot().all::<Criterion>().map(|(id, _)| id).collect();
            match (kind, ids.get(pick % ids.len().max(1)).copied()) {
                (0, _) => project.undo("").unwrap(),
                (1, _) => project.redo("").unwrap(),
                (2, Some(id)) => edit(&mut project, |edit| edit.remove(id)),
                (3, Some(id)) => edit(&mut project, |edit| edit.update(id, |criterion| criterion.name.push('x'))),
                (_, parent) => drop(edit(&mut project, |edit| edit.insert(Criterion { parent, name: pick.to_string(), ..Criterion::default() }))),
            }
            let snapshot = project.snapshot();
            prop_assert!(snapshot.all::<Criterion>().filter_map(|(_, child)| child.parent).all(|id| snapshot.get(id).is_some()));
        }
        let mut reopened = Project::open(&path).unwrap();
        prop_assert_eq!(state(&reopened), state(&project));
        prop_assert_eq!(reopened.journal(), project.journal());
        while reopened.next_undo().is_some() {
            reopened.undo("").unwrap();
        }
        prop_assert_eq!(state(&reopened), []);
    }
}

#[test]
fn a_backup_has_every_decision_and_is_made_whole_by_the_large_files() {
    let folder = tempfile::tempdir().unwrap();
    let [path, backup] = ["find", "backup"].map(|name| folder.path().join(name));
    let (draft, project) = crate::Draft::begin(&path, None).unwrap();
    draft.publish(project).unwrap();
    let (mut project, large) = (Project::open(&path).unwrap(), vec![7; 9 << 20]);
    let [small_digest, large_digest] = [&large[..100], &large].map(|bytes| project.snapshot().store(bytes).unwrap());
    let mut edit = Edit::new(project.snapshot(), "Cite them");
    for made_from in [&small_digest, &large_digest] {
        edit.insert(crate::records::Grouping { groups: Vec::new(), made_from: made_from.clone() });
    }
    project.apply(edit, "").unwrap();
    crate::Draft::back_up(&path, &backup).unwrap();

    let restored = Project::open(&backup).unwrap();
    assert_eq!(restored.journal(), project.journal());
    assert_eq!(restored.snapshot().load(&small_digest).unwrap().len(), 100);
    assert!(matches!(restored.snapshot().load(&large_digest).unwrap_err().fault, Fault::Missing));
    restored.snapshot().store(large).unwrap();
    drop(restored);
    assert_eq!(Project::open(&backup).unwrap().snapshot().load(&large_digest).unwrap().len(), 9 << 20);
}

#[test]
fn a_preview_has_a_stamp_of_its_own() {
    let mut project = Project::empty();
    let hem = add_fragment(&mut project, "hem");
    let renamed = |name: &str| {
        let mut edit = Edit::new(project.snapshot(), "Rename");
        edit.update(hem, |hem| hem.name = name.into());
        edit.preview().stamp::<Fragment>()
    };
    let stamp = project.snapshot().stamp::<Fragment>();
    assert!(renamed("hem") == stamp && renamed("cuff") != stamp && renamed("cuff") != renamed("gore"));
}

#[test]
fn a_damaged_file_is_mended_by_storing_it_again() {
    let (_folder, path) = new_file();
    let mut project = Project::open(&path).unwrap();
    let made_from = project.snapshot().store(*b"a scan").unwrap();
    edit(&mut project, |edit| edit.insert(crate::records::Grouping { groups: vec![], made_from: made_from.clone() }));
    rusqlite::Connection::open(&path).unwrap().execute("UPDATE chunks SET bytes = x'00'", []).unwrap();
    assert!(matches!(project.snapshot().load(&made_from).unwrap_err().fault, Fault::Damaged(_)));
    project.snapshot().store(*b"a scan").unwrap();
    drop(project);
    assert_eq!(*Project::open(&path).unwrap().snapshot().load(&made_from).unwrap(), *b"a scan");
}

#[test]
fn a_draft_is_published_whole_though_a_snapshot_of_it_is_held() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("find.selvedge");
    let (draft, mut project) = Draft::begin(&path, None).unwrap();
    let [cited, abandoned] = [*b"a scan", *b"a slip"].map(|bytes| project.snapshot().store(bytes).unwrap());
    edit(&mut project, |edit| edit.insert(crate::records::Grouping { groups: vec![], made_from: cited.clone() }));
    let held = project.snapshot().clone();
    draft.publish(project).unwrap();
    assert_eq!(*held.load(&cited).unwrap(), *b"a scan");
    assert!(Project::open(&path).unwrap().snapshot().load(&abandoned).is_err());
}
