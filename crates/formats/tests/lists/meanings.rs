use proptest::prelude::*;
use selvedge_formats::list::columns::{Field, recognise};
use selvedge_formats::list::dates::years;

fn fields(headings: &str) -> Vec<Option<Field>> {
    recognise(&headings.split('|').map(String::from).collect::<Vec<_>>())
}

#[test]
fn headings_are_known_in_each_language() {
    for headings in [
        "Accession Number|file_name|Find spot|Object Date|Medium|Motif tags|NOTES|Dimensions (cm)",
        "Inv.-Nr.|Dateiname|Fundort|Datierung|Faser|Motiv|Bemerkungen|Maße",
        "N° d’inventaire|Nom du fichier|Contexte|Datation|Matière|Décor|Remarques|Dimensions",
        "Museumsnr.|Filnavn|Funnsted|Datering|Materiale|Mønster|Merknader|Mål",
        "Föremålsnummer|Filnamn|Fyndplats|Datering|Material|Motiv|Anmärkningar|Mått",
        "藏品编号|文件名|出土地点|年代|质地|纹样|备注|尺寸（厘米）",
    ] {
        assert_eq!(fields(headings), Field::ALL.map(Some), "{headings}");
    }
}

#[test]
fn a_field_goes_to_its_surest_heading_alone() {
    let expected = [None, None, Some(Field::Inventory), None, None, Some(Field::Fibre), None];
    assert_eq!(fields("No.|Date acquired|Inventory number|Material|File size|Fibre|"), expected);
}

#[test]
fn dates_are_read_as_museums_type_them() {
    let dates = [
        ("c. 834|ca.834 AD|834?|A.D. 834|834年", 834..=834),
        (
            "5th–7th century|5th to 7th c.|5.-7. Jh. n. Chr.|Ve-VIIe siècle|5—7世纪|５～７世纪|5th/7th centuries CE",
            401..=700,
        ),
        ("200 BC - AD 100|200 B.C.E.–100 C.E.|-200 - 100|200 f.Kr.–100 e.Kr.|公元前200年至公元100年", -200..=100),
        ("1200-1450 CE|between 1200 and 1450|1325 ± 125|Chimú (1200–1450)", 1200..=1450),
        ("5th–2nd century BCE|公元前5-2世纪|Ve-IIe s. av. J.-C.|500-101 v. Chr.", -500..=-101),
        ("14th–early 16th century", 1301..=1533),
        ("2nd half of the 9th century|2. Hälfte 9. Jh.", 851..=900),
        ("mid-5th century", 434..=466),
        ("early to mid 5th century", 401..=466),
        ("late 1st century BC", -34..=-1),
        ("Dynasty 18, ca. 1550–1295 B.C.|1,550-1,295 BC", -1550..=-1295),
        ("Ptolemaic, 300 (BC)|300 B.C. (Ptolemaic)", -300..=-300),
        ("A.H. 600 (1203)", 1203..=1203),
        ("1460–75", 1460..=1475),
        ("800-tallet|800s", 800..=899),
        ("1904-08-13|13.08.1904|8/13/1904|13-Aug-1904|August 13th, 1904|août 1904", 1904..=1904),
        ("2nd millennium BC", -2000..=-1001),
    ];
    for (texts, expected) in dates {
        texts.split('|').for_each(|text| assert_eq!(years(text), Some(expected.clone()), "{text}"));
    }
}

#[test]
fn what_is_not_understood_in_full_gives_no_years() {
    for text in [
        "",
        "?",
        "Viking Age",
        "after 834",
        "1200 BP",
        "1150 ± 30 (B.P.)",
        "600 (AH)",
        "834, or later",
        "Dynasty 18",
        "18th",
        "IV",
        "45123",
        "900-800",
        "834, 1904",
        "834-",
    ] {
        assert_eq!(years(text), None, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn years_never_run_backwards(text in "([0-9]{1,5}|BC|th|c\\.|half|late|s|X|e|±|前|[-, .]){0,9}") {
        prop_assert!(years(&text).is_none_or(|years| years.start() <= years.end()));
    }
}
