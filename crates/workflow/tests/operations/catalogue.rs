use selvedge_imaging::Picture;
use selvedge_project::records::Fragment;
use selvedge_workflow::catalogue::{Catalogue, Query};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::export::{ExportOptions, export};
use selvedge_workflow::import::{ImportOptions, import};

use crate::bench::Bench;

const LIST: &str = "Inv. no.,Grave,Date,Material,Donor\n\
                    1904/7,B,c. 834,wool,=Holm\n\
                    1904/12,A,5th–7th century,linen,\n\
                    1904/99,C,,silk,\n";

fn find() -> Bench {
    let mut bench = Bench::new();
    for (name, width) in [("1904_007.png", 200), ("1904-12.png", 1000), ("stray.png", 90)] {
        bench.add_cloth(name, &Picture::from_pixel(width, 100, [120, 90, 60].into()));
    }
    bench
}

/// Gives the warnings.
fn take_list(bench: &mut Bench, text: &[u8]) -> String {
    std::fs::write(bench.path("list.csv"), text).unwrap();
    let work = bench.work();
    let imported = import(&work, &[bench.path("list.csv")], &ImportOptions::default()).unwrap();
    bench.run(|_| Ok(imported.edit));
    work.take_warnings().join("\n")
}

fn records(bench: &Bench) -> Vec<Fragment> {
    bench.snapshot().all::<Fragment>().map(|(_, fragment)| fragment.clone()).collect()
}

#[test]
fn a_list_is_matched_by_name_however_it_was_saved_and_says_what_it_missed() {
    let mut plain = find();
    let warnings = take_list(&mut plain, LIST.as_bytes());
    assert!(
        warnings.contains("name no fragment here: 1904/99") && warnings.contains("have no row: stray"),
        "{warnings}"
    );
    let first = &records(&plain)[0];
    assert_eq!(
        [&first.inventory_number, &first.context, &first.fibre, &first.listed["Donor"]],
        ["1904/7", "B", "wool", "=Holm"]
    );

    let continental =
        format!("\u{feff}Textiles from the mound\r\n\r\n{}", LIST.replace(',', " ; ").replace('\n', "\r\n"));
    let unicode: Vec<_> =
        format!("\u{feff}{}", LIST.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [continental.into_bytes(), unicode] {
        let mut other = find();
        take_list(&mut other, &variant);
        assert_eq!(records(&other), records(&plain));
    }
}

#[test]
fn a_name_from_macos_is_the_name_that_is_typed() {
    let mut bench = Bench::new();
    bench.add_cloth("Bjo\u{308}rko\u{308} 7.png", &Picture::from_pixel(200, 100, [120, 90, 60].into()));
    take_list(&mut bench, "File,Material\nBjörkö 7.png,silk\n".as_bytes());
    assert_eq!([&records(&bench)[0].name, &records(&bench)[0].fibre], ["Björkö 7", "silk"]);
}

#[test]
fn an_empty_cell_erases_nothing_and_rows_that_disagree_change_nothing() {
    let mut bench = find();
    take_list(&mut bench, LIST.as_bytes());
    let warnings = take_list(&mut bench, b"File,Grave,Material\n1904_007.png,,hemp\n1904-12.png,D,\n1904-12.png,E,\n");
    assert!(warnings.contains("disagree on these, which are left as they were: 1904-12 (Grave)"), "{warnings}");
    assert!(warnings.contains("replaces what was recorded of these: 1904_007 (Material)"), "{warnings}");
    let said: Vec<_> = records(&bench).into_iter().map(|one| format!("{} {}", one.context, one.fibre)).collect();
    assert_eq!(said, ["B hemp", "A linen", " "]);
}

#[test]
fn the_exported_catalogue_fills_in_another_copy_of_the_find() {
    let (mut bench, mut other) = (find(), find());
    take_list(&mut bench, LIST.as_bytes());
    let all: Vec<_> = bench.snapshot().all().map(|(id, _)| id).collect();
    export(
        &bench.work(),
        &bench.path("out.csv"),
        &Contents::of(bench.snapshot(), &all, None),
        &ExportOptions::default(),
    )
    .unwrap();
    let written = std::fs::read_to_string(bench.path("out.csv")).unwrap();
    assert!(!written.contains(",=Holm"));
    assert_eq!(take_list(&mut other, written.as_bytes()), "");
    assert_eq!(records(&other), records(&bench));
}

#[test]
fn numbers_and_dates_sort_and_filter_by_their_values() {
    let mut bench = find();
    take_list(&mut bench, LIST.as_bytes());
    let catalogue = Catalogue::of(bench.snapshot());
    let sorted = |heading: &str, is_descending| {
        let mut rows = [0, 1, 2];
        catalogue.sort(&mut rows, catalogue.headings.iter().position(|own| own == heading).unwrap(), is_descending);
        rows
    };
    assert_eq!(
        [sorted("Area (cm²)", false), sorted("Date", false), sorted("Date", true)],
        [[2, 0, 1], [1, 0, 2], [0, 1, 2]]
    );
    let filtered = |heading: &str, typed: &str| {
        catalogue.matching(&Query { filters: [(heading.into(), typed.into())].into(), ..Query::default() })
    };
    assert_eq!(
        [filtered("Area (cm²)", "> 1,5"), filtered("Date", "600 to 650"), filtered("Fibre", "WOO")],
        [vec![0, 1], vec![1], vec![0]]
    );
    assert_eq!(catalogue.matching(&Query { words: "1904 linen".into(), ..Query::default() }), [1]);
}
