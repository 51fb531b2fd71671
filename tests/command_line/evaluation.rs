use crate::program::{Desk, number};

const STUDY: &str = r#"{ "alternatives": ["Long", "Short"], "goal": { "name": "Best", "comparisons": [[1, 3], ["1/3", 1]],
    "children": [{ "name": "Shape", "comparisons": [[1, "1/5"], [5, 1]] }, { "name": "Fabric", "comparisons": [[1, 2], ["1/2", 1]] }] } }"#;

#[test]
fn a_study_ranks_the_same_from_its_file_and_from_a_project() {
    let desk = Desk::new();
    desk.write("study.json", STUDY);
    let answer = desk.json("evaluate study.json -o study.selvedge -o ranking.csv");
    assert_eq!(answer["ranking"][0]["name"], "Short");
    assert!((number(&answer["ranking"][0]["score"]) - (0.75 * 5.0 / 6.0 + 0.25 / 3.0)).abs() < 1e-12);
    assert_eq!(desk.json("evaluate study.selvedge")["ranking"], answer["ranking"]);
    assert!(String::from_utf8(desk.read("ranking.csv")).unwrap().contains("reconstruction,Short,0.708333"));
}

#[test]
fn answers_that_go_round_in_a_circle_are_weighed_with_a_warning() {
    let desk = Desk::new();
    desk.write("criteria.csv", ",hem,cuff,neck\nhem,1,5,1/5\ncuff,,1,5\nneck,,,1\n");
    let answer = desk.json("evaluate criteria.csv");
    assert!((number(&answer["weights"]["cuff"]) - 1.0 / 3.0).abs() < 1e-9);
    assert!((number(&answer["consistency"]["criteria"]) - (1.0 + 5.0 + 0.2 - 3.0) / 2.0 / 0.52).abs() < 1e-9);
    assert!(answer["warnings"][0].as_str().unwrap().contains("disagree"));
}

#[test]
fn an_unjudged_criterion_is_named() {
    let desk = Desk::new();
    desk.write("study.json", STUDY.replace(r#", "comparisons": [[1, 2], ["1/2", 1]]"#, ""));
    desk.refuses("evaluate study.json", &["study.json", "Fabric"]);
}

#[test]
fn the_best_ranked_is_the_one_exported_and_a_change_to_it_is_flagged() {
    let desk = Desk::new();
    let name = |template: &str| selvedge_pattern::Draft::template(template).unwrap().pattern().name.clone();
    let (hood, skirt) = (name("skjoldehamn-hood"), name("wrapped-skirt"));
    desk.write("study.json", STUDY.replace("Long", &skirt).replace("Short", &hood));
    desk.write("old/study.json", STUDY);
    desk.json("convert wrapped-skirt skjoldehamn-hood study.json -o a.selvedge");
    desk.json("convert a.selvedge old -o b.selvedge");
    assert!(
        desk.json("drape b.selvedge --fabric cotton -o c.selvedge")["warnings"][0].as_str().unwrap().starts_with(&hood)
    );
    let answer = desk.json("evaluate c.selvedge");
    assert_eq!(answer["ranking"].as_array().unwrap().len(), 2);
    assert_eq!(
        answer["warnings"],
        serde_json::json!([format!("{hood} has changed since it was judged under: Shape; Fabric")])
    );
}
