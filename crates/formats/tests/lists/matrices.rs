use selvedge_ahp::Study;
use selvedge_formats::Cause;

const CLEAN: &str = ",shape,cut,cloth\nshape,1,2,4\ncut,1/2,1,3\ncloth,1/4,1/3,1\n";

fn parse(bytes: impl AsRef<[u8]>) -> Result<Study, Cause> {
    selvedge_formats::study::parse("goal.csv", bytes.as_ref())
}

/// Each has a cover sheet first. The second has another expert's answers on a third sheet.
#[test]
fn a_workbook_gives_its_one_matrix() {
    assert_eq!(parse(include_bytes!("matrix.xlsx")).unwrap(), parse(CLEAN).unwrap());
    assert_eq!(selvedge_formats::list::parse(include_bytes!("matrix.xlsx")).unwrap().rows.len(), 3);
    let message = parse(include_bytes!("matrices.xlsx")).unwrap_err().to_string();
    assert!(message.contains("line 3 of a later sheet"), "{message}");
}

#[test]
fn every_way_of_saving_gives_the_clean_matrix() {
    let forms = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace("1/2", "１／２"),
        format!("{CLEAN}\n,shape,cut,cloth\nshape,1,2,4\ncut,0.5,1,3\ncloth,0.25,0.33,1\n"),
        format!("{CLEAN}\n,shape,cut,cloth\nshape,0.57,0.6,0.5\ncut,0.29,0.3,0.38\ncloth,0.14,0.1,0.13\n"),
        format!("Tunic criteria,,,\n,,,\n{CLEAN},,,\nJudged in March\n"),
        "sep=;\nx;shape;cut;cloth\nshape;1;2;4\ncut;0,5;1;3\ncloth;0,25;0,33;1".into(),
        ",shape,cut,cloth\nShape,1,2,4\nCut,,1,3\nCloth,,,1\n".into(),
        ",shape,cut,cloth\nshape\ncut,1/2\ncloth,1/4,1/3\n".into(),
        ",,shape,cut,cloth,Weight\n,shape,1,2,4,0.56\n,cut,1/2,1,3,0.32\n,cloth,1/4,1/3,1,0.12\n,Sum,1.75,3.33,8,\n"
            .into(),
    ];
    for form in forms {
        assert_eq!(parse(&form).unwrap(), parse(CLEAN).unwrap(), "{form}");
    }
}

#[test]
fn a_matrix_is_never_cut_short_in_silence() {
    let faults = [
        (CLEAN.replace("\ncloth", "\ncolth"), "colth"),
        (CLEAN.replace("cloth,1/4,1/3,1\n", ""), "missing"),
        (CLEAN.replace("1/3", "03-Jan"), "line 4"),
        (CLEAN.replace("1/3", "x").replace('\n', "\r\n\r\n"), "line 7"),
        (CLEAN.replace("1/3", "x").replace('\n', "\r"), "line 4"),
        (format!("{CLEAN}\n,shape,cut,cloth\nshape,1,5,4\ncut,,1,3\ncloth,,,1\n"), "another matrix begins at line 6"),
        (CLEAN.replace("1/4", "4"), "\"shape\" against \"cloth\""),
        (",shape,cut,cloth\nshape,1,2,3\ncut,,1,1\ncloths,,,1\n".into(), "cloths"),
        (",shape,cut,cloth\nshape,1,2,1/2\ncut,,1,1/2\n".into(), "missing"),
        (",shape,cut\nshape,1,46025\ncut,,1\n".into(), "date"),
        (format!("{CLEAN}\n,long,short\nlong,1,2\nshort,,1\n"), "another matrix"),
        (CLEAN.replace("cut", "Gr\u{fffd}e"), "UTF-8"),
        ("inventory,notes\n12,hem\n".into(), "no comparison matrix"),
    ];
    for (form, expected) in faults {
        let message = parse(&form).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
