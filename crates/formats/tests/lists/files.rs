use proptest::prelude::*;
use selvedge_formats::list::{self, List};

const CLEAN: &str = "Inv. no.,Date,Material,Notes\n1904.5,834,wool,\"hem, torn\"\n27,1904-08-13,Seide grün,\n";

fn list_of<const N: usize>(rows: &[[&str; N]]) -> List {
    let mut rows = rows.iter().map(|row| row.map(String::from).to_vec());
    List { headings: rows.next().unwrap(), rows: rows.collect() }
}

fn clean() -> List {
    list_of(&[
        ["Inv. no.", "Date", "Material", "Notes"],
        ["1904.5", "834", "wool", "hem, torn"],
        ["27", "1904-08-13", "Seide grün", ""],
    ])
}

#[test]
fn every_way_of_saving_text_gives_the_same_list() {
    let with =
        |separator: &str| CLEAN.replace(',', separator).replace(&format!("\"hem{separator} torn\""), "hem, torn");
    let texts = [
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        with(";"),
        with("\t").replace("\t\n", "\n"),
        with(" \u{a0}| "),
        format!("sep=;\r\n{}", with(";")),
        format!("Textiles, by grave\nDate:,1 May\n\n,,,\n{CLEAN}\n,,,\n"),
        with(";;").lines().map(|line| format!(";{line};\n\n")).collect(),
        CLEAN.replace("\n27", "\nInv. no.,Date,Material,Notes\n27"),
    ];
    for text in texts {
        assert_eq!(list::parse(text.as_bytes()).unwrap(), clean(), "{text}");
    }
    let wide: Vec<_> = format!("\u{feff}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(list::parse(&wide).unwrap(), clean());
    assert_eq!(
        list::parse(b"Some title\na;b;c\n1,5;2,5;3,5").unwrap(),
        list_of(&[["a", "b", "c"], ["1,5", "2,5", "3,5"]])
    );
}

/// Each has an empty sheet or a cover sheet first, a title, a margin, and typed numbers and dates.
#[test]
fn every_kind_of_workbook_gives_the_same_list() {
    for bytes in [&include_bytes!("list.xlsx")[..], include_bytes!("list.xls"), include_bytes!("list.ods")] {
        assert_eq!(list::parse(bytes).unwrap(), clean());
        for length in (8..bytes.len()).step_by(97) {
            assert!(list::parse(&bytes[..length]).ok().is_none_or(|list| list == clean()));
        }
    }
}

/// Its last entry is in cell XFD1048576, and its numbers have the formats 0000 and 0.00.
#[test]
fn a_far_corner_costs_nothing_and_numbers_keep_their_noughts() {
    let expected = list_of(&[["ID", "Notes", ""], ["0042", "0.3", ""], ["1990.10", "", ""], ["", "", "stray"]]);
    assert_eq!(list::parse(include_bytes!("sparse.xlsx")).unwrap(), expected);
}

#[test]
fn what_would_be_misread_is_refused_with_its_file_and_line() {
    let (folder, unquoted) = (tempfile::tempdir().unwrap(), CLEAN.replace('"', "").replace('\n', "\r\n"));
    let faults: [(&[u8], _); 7] = [
        (b"ID,Notes\r\r\r1,\"hem,\rtorn\"\r\r2,seam,torn", "line 7 has more cells"),
        (b"", "empty"),
        (b",,\n \n", "empty"),
        (b"ID,Notes\n1,gr\xfcn", "line 2 cannot be read"),
        (b"ID,Notes\n1,hem\n2,\"torn\n3,seam\n", "line 3 is never closed"),
        (unquoted.as_bytes(), "line 2 has more cells"),
        (b"PK\x03\x04 and no more", "spreadsheet"),
    ];
    for (bytes, words) in faults {
        std::fs::write(folder.path().join("finds.csv"), bytes).unwrap();
        let message = list::read(&folder.path().join("finds.csv")).unwrap_err().to_string();
        assert!(message.contains("finds.csv") && message.contains(words), "{message}");
    }
}

#[test]
fn a_written_list_stays_text_and_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("finds.csv");
    let list = list_of(&[
        ["Inventory", "Notes", "Area"],
        ["007", "=1+1", "12.50"],
        ["3/12", "'@home", "-3"],
        ["丝 1", "a \"b\";\nc, d", "-1+A1"],
    ]);
    list::write(&path, &list).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(
        text.starts_with("\u{feff}Inventory,Notes,Area\n\t007,'=1+1,12.50\n\t3/12,''@home,-3\n")
            && text.ends_with(",'-1+A1\n")
    );
    assert_eq!(list::read(&path).unwrap(), list);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_is_refused_or_gives_even_rows(text in "(ID|sep=|[a1 ,;\t\n\r\"'=é]){0,40}") {
        if let Ok(list) = list::parse(text.as_bytes()) {
            prop_assert!(list.rows.iter().all(|row| row.len() == list.headings.len()));
        }
    }
}
