use selvedge_imaging::Picture;
use selvedge_project::records::{Criterion, Expert, Find, Fragment, Reconstruction};
use selvedge_project::{Edit, Project};

use crate::program::Desk;

const MARKUP: &str = "<script>\"&'</script>";
const ESCAPED: &str = "&lt;script&gt;&quot;&amp;'&lt;/script&gt;";
const STUDY: &str = r#"{ "alternatives": ["Cloak", "Other"], "goal": { "name": "Best", "comparisons": { "E": [[1, 3], [null, 1]] },
    "children": [{ "name": "Shape", "comparisons": [[1, 5], [null, 1]] }, { "name": "Hang", "grades": { "Cloak": "poor", "Other": "good" } }] } }"#;

/// With markup in every name, and a word of its own in each secret.
fn project() -> Desk {
    let desk = Desk::new();
    let picture = Picture::from_fn(90, 60, |x, y| [x as u8, y as u8, 90].into());
    selvedge_formats::photo::write(&desk.path("cuff.png"), &picture, None).unwrap();
    desk.write(
        "study.json",
        STUDY.replace("Cloak", &selvedge_pattern::Draft::template("cloak").unwrap().pattern().name),
    );
    desk.json("convert cuff.png cloak study.json -o find.selvedge");

    let mut project = Project::open(&desk.path("find.selvedge")).unwrap();
    let (snapshot, named) = (project.snapshot().clone(), |kind: &str| format!("{kind}{MARKUP}"));
    let mut edit = Edit::new(&snapshot, named("step"));
    edit.set_note("secret-reason");
    edit.put_or_insert(
        snapshot.all().next().map(|(id, _)| id),
        Find { title: named("title"), notes: "secret-find".into() },
    );
    for (id, _) in snapshot.all::<Fragment>() {
        let (context, notes, listed) =
            ("secret-grave".into(), "secret-remark".into(), [("Grid".into(), "secret-column".into())].into());
        edit.put(
            id,
            Fragment { name: named("fragment"), fibre: named("fibre"), context, notes, listed, ..Fragment::default() },
        );
    }
    for (id, _) in snapshot.all::<Reconstruction>() {
        edit.update(id, |rival| (rival.name, rival.notes) = (named("rival"), "secret-doubt".into()));
    }
    snapshot.all::<Criterion>().for_each(|(id, _)| edit.update(id, |criterion| criterion.name = named("criterion")));
    snapshot.all::<Expert>().for_each(|(id, _)| edit.update(id, |expert| expert.name = named("expert")));
    project.apply(edit, &named("author")).unwrap();
    desk
}

fn dossier(desk: &Desk, flags: &str) -> String {
    desk.json(&format!("convert find.selvedge -o dossier.html {flags}"));
    String::from_utf8(desk.read("dossier.html")).unwrap()
}

#[test]
fn a_dossier_stands_alone_and_what_was_typed_stays_text() {
    let page = dossier(&project(), "");
    for kind in ["title", "fragment", "fibre", "rival", "criterion", "expert", "author", "step"] {
        assert!(page.contains(&format!("{kind}{ESCAPED}")), "{kind}");
    }
    assert!(!page.contains("<script") && !page.contains("url(") && !page.contains("@import"));
    let addresses: Vec<_> = ["src=\"", "href=\""].iter().flat_map(|attribute| page.split(attribute).skip(1)).collect();
    assert!(addresses.iter().all(|address| address.starts_with("data:image/") || address.starts_with('#')));
    assert_eq!(
        addresses.iter().filter(|address| address.starts_with("data:")).count(),
        2,
        "the fragment and the pattern"
    );
    assert!(
        ["Catalogue", "Reconstructions", "Evaluation", "1/5", "Record of decisions"]
            .iter()
            .all(|part| page.contains(part))
    );
}

#[test]
fn findspots_and_notes_are_given_only_when_asked_for() {
    let desk = project();
    for (flags, wanted) in [
        ("", ""),
        ("--with-findspots", "grave"),
        ("--with-notes", "find remark doubt reason"),
        ("--with-findspots --with-notes", "grave find remark doubt reason column"),
    ] {
        let page = dossier(&desk, flags);
        let secrets = ["grave", "find", "remark", "doubt", "reason", "column"].into_iter();
        assert_eq!(Vec::from_iter(secrets.filter(|word| page.contains(&format!("secret-{word}")))).join(" "), wanted);
    }
}
