//! A project of each released format must always open whole. These files are never made again.

use std::collections::BTreeSet;

use selvedge_geometry::Progress;
use selvedge_project::records::*;
use selvedge_project::{FORMAT_VERSION, Project};
use selvedge_workflow::table::{Stock, Table};
use selvedge_workflow::{Cache, Work, drape, group, placement, scan, weave};
use serde_json::json;

use crate::program::Desk;

const FORMAT_1: &[u8] = include_bytes!("../fixtures/format-1.selvedge");
const FORMAT_2: &[u8] = include_bytes!("../fixtures/format-2.selvedge");

fn count<T: Kind>(project: &Project) -> usize {
    project.snapshot().all::<T>().count()
}

#[test]
fn format_1_opens_with_every_record_still_standing() {
    let desk = Desk::new();
    desk.write("old.selvedge", FORMAT_1);
    let project = Project::open(&desk.path("old.selvedge")).unwrap();
    let counts = [
        count::<Find>,
        count::<Fragment>,
        count::<Capture>,
        count::<Registration>,
        count::<Flattening>,
        count::<Mark>,
        count::<Weave>,
        count::<Ruling>,
        count::<Tie>,
        count::<Grouping>,
        count::<Place>,
        count::<Join>,
        count::<Underlay>,
        count::<Reconstruction>,
        count::<Outfit>,
        count::<Drape>,
        count::<Criterion>,
        count::<Judgement>,
    ];
    assert_eq!(counts.map(|count| count(&project)), [1, 5, 6, 1, 1, 2, 7, 1, 1, 1, 10, 6, 1, 3, 3, 1, 3, 1]);

    let snapshot = project.snapshot();
    let work = Work::new(snapshot, &Cache::default(), &Progress::default());
    assert!(snapshot.all().all(|(_, registration)| placement::is_current(snapshot, registration)));
    assert!(snapshot.all().all(|(_, stored)| drape::is_current(snapshot, stored)));
    assert!(weave::readings(snapshot, |_| true).values().flatten().all(|reading| reading.is_current));
    assert!(snapshot.all::<Judgement>().all(|(_, judgement)| judgement.ratio == 3.0));
    assert!(!group::is_out_of_date(snapshot));
    let table = Table::new(snapshot, &Stock::of(&work).unwrap(), None, Form::Flat);
    assert!(table.lapsed.is_empty() && table.joins.iter().all(|one| one.is_current) && table.group_of(0) == [0, 1, 2]);

    // A crop cites triangles by their order in the file.
    let (_, cuff) = snapshot.find(|capture: &Capture| capture.name == "cuff").unwrap();
    assert_eq!(scan::kept(&work, &cuff.source).unwrap().mesh.bounds(), scan::bounds_of(&cuff.source));
}

#[test]
fn format_1_exports_and_undoes_to_its_start() {
    let desk = Desk::new();
    desk.write("old.selvedge", FORMAT_1);
    desk.json("convert old.selvedge -o all.glb -o all.csv");
    let list = selvedge_formats::list::parse(&desk.read("all.csv")).unwrap();
    let first: BTreeSet<_> = list.rows[0].iter().map(String::as_str).collect();
    assert!(["F1", "c. 834", "7", "counted by hand"].iter().all(|cell| first.contains(cell)), "{first:?}");

    assert_eq!(
        desk.json("info old.selvedge")["items"][0]["fragments"][3],
        json!({ "name": "残片", "captures": ["残片"] })
    );
    assert_eq!(desk.read("old.selvedge"), FORMAT_1);

    let mut project = Project::open(&desk.path("old.selvedge")).unwrap();
    assert!(project.format() == 1 && desk.read("old.selvedge") == FORMAT_1);
    project.redo("").unwrap();
    assert_eq!(Project::open(&desk.path("old.selvedge")).unwrap().format(), FORMAT_VERSION);
    assert_eq!(count::<Fragment>(&project), 4);
    while project.next_undo().is_some() {
        project.undo("").unwrap();
    }
    assert_eq!(count::<Fragment>(&project) + count::<Reconstruction>(&project), 0);
}

#[test]
fn format_2_opens_with_every_added_record_still_standing() {
    let desk = Desk::new();
    desk.write("old.selvedge", FORMAT_2);
    let mut project = Project::open(&desk.path("old.selvedge")).unwrap();
    let counts = [
        count::<Laying>,
        count::<Tracing>,
        count::<Filling>,
        count::<Colouring>,
        count::<Repeat>,
        count::<Relief>,
        count::<Cube>,
        count::<Expert>,
        count::<Rating>,
        count::<Prototype>,
        count::<Measurement>,
        count::<Exhibit>,
    ];
    assert_eq!(counts.map(|count| count(&project)), [1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 1, 1]);
    let laid = &desk.json("lay old.selvedge --reconstruction cloak")["laid"][0];
    assert!(laid["name"] == "band" && laid["standing"] == "inferred", "{laid}");
    let band = &desk.json("restore old.selvedge --only band --fill none")["fragments"][0];
    assert!(band["out_of_date"] == false && band["inferred_px"].as_u64() > Some(0), "{band}");
    desk.json("convert old.selvedge -o dossier.html");

    while project.next_undo().is_some() {
        project.undo("").unwrap();
    }
    assert_eq!(counts.map(|count| count(&project)), [0; 12]);
}
