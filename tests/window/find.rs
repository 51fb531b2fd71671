use selvedge_project::records::{Fragment, Grouping, Mark, MarkKind, Ruling, Weave};

use crate::driver::Window;
use crate::{first, practice_find};

#[test]
#[ignore = "needs a display"]
fn a_find_is_grouped_catalogued_counted_and_marked() {
    let folder = practice_find(
        "--fragments 8 --cloths 2 --decoration plain --as cut-outs --fragment-cm 4 --px-per-cm 80 --seed 1",
    );
    let (list, exported) = (folder.path().join("list.csv"), folder.path().join("exported.csv"));
    std::fs::write(&list, "Inventory number;Fibre\nF2;wool\nF5;wool\nF7;linen\n").unwrap();
    let mut window = Window::open(&[&folder.path().join("Sample.selvedge"), &list]);
    window.saved("the list", |project| first(project, |fragment: &Fragment| fragment.fibre == "linen"));
    window.click("Group by cloth");
    assert_eq!(window.saved("groups", |project| first(project, |_: &Grouping| true)).groups.len(), 2);

    window.click("Catalogue");
    window.click("Filter Fibre");
    window.type_text("wool");
    window.find("2 fragments");
    window.click("Export as CSV…");
    window.choose(&exported);
    window.find("Exported*");
    let rows = selvedge_formats::list::read(&exported).unwrap().rows;
    assert_eq!(rows.iter().map(|row| row[0].as_str()).collect::<Vec<_>>(), ["F2", "F5"]);

    window.click("Row of F5");
    window.click("Weave");
    window.click("Count by hand");
    window.click_at("Flat picture", [0.4, 0.5]);
    window.click_at("Flat picture", [0.6, 0.5]);
    window.click("Threads counted");
    window.type_text("17");
    window.press("Return");
    window.click("Use my count");
    assert_eq!(window.saved("the count", |project| first(project, |_: &Ruling| true)).counts[0].threads, 17.0);

    window.click("Marks");
    window.click("Region");
    [[0.5, 0.1], [0.95, 0.1], [0.95, 0.9], [0.5, 0.9]]
        .into_iter()
        .for_each(|corner| window.click_at("Flat picture", corner));
    window.press("Return");
    window.saved("the region", |project| {
        first(project, |mark: &Mark| mark.kind == MarkKind::Region && mark.points.len() == 4)
    });
    window.click("Weave");
    window.click("Measure the weave");
    window.saved("the region's weave", |project| first(project, |weave: &Weave| weave.region.is_some()));
}
