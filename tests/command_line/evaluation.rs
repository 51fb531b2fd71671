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
    assert!(answer["warnings"][0].as_str().unwrap().contains("by the rest"));
}

const PANEL: &str = r#"{ "alternatives": ["=Long", "Short"], "goal": { "name": "Best",
    "comparisons": { "Expert 1": [[1, 9], [null, 1]], "Expert 2": [[1, 1], [1, 1]] },
    "children": [{ "name": "Shape", "comparisons": [[1, 2], [null, 1]] },
        { "name": "Hang", "grades": { "=Long": { "Expert 1": "poor", "Expert 2": "very poor" }, "Short": { "excellent": 3, "good": 1 } } }] } }"#;

#[test]
fn a_panel_of_experts_with_grades_is_worked_as_by_hand() {
    let desk = Desk::new();
    desk.write("panel.json", PANEL);
    let answer = desk.json("evaluate panel.json -o panel.selvedge -o panel.csv");
    // The experts' 9 and 1 meet at 3. The mean grades are 2 and 8.5 on the scale of 9.
    let [shape, hang] = [2.0 / 3.0, 2.0 / 10.5];
    assert!((number(&answer["ranking"][0]["score"]) - (0.75 * shape + 0.25 * hang)).abs() < 1e-9);
    assert!((number(&answer["ranking"][0]["contributions"]["Hang"]) - 0.25 * hang).abs() < 1e-9);
    assert!(
        (number(&answer["sensitivity"]["Shape"]["winner_changes_at"]) - (0.5 - hang) / (shape - hang)).abs() < 1e-9
    );
    assert!((number(&answer["disagreement"]["Best"]["spread"]) - 3.0).abs() < 1e-9);
    assert_eq!(answer["grades"]["Hang"]["Short"]["shares"]["excellent"], 0.75);
    assert_eq!(answer["too_close_to_call"], false);
    assert!(answer["warnings"].to_string().contains("On the word of Expert 2 alone, Short would win"));
    assert_eq!(desk.json("evaluate panel.selvedge")["ranking"], answer["ranking"]);
    assert!(String::from_utf8(desk.read("panel.csv")).unwrap().contains("reconstruction,'=Long,"));

    desk.write("close.json", PANEL.replace("[1, 9]", "[1, 4]"));
    assert!(desk.json("evaluate close.json")["verdict"].as_str().unwrap().starts_with("Too close to call"));
}

#[test]
fn a_fault_in_a_panel_is_refused_by_name() {
    let desk = Desk::new();
    for (right, wrong, said) in [
        (r#""poor""#, r#""dire""#, "dire"),
        (r#""Short": {"#, r#""Shrot": {"#, "Shrot"),
        (r#""good": 1"#, r#""good": -1"#, "Hang"),
        ("[[1, 1], [1, 1]]", "[[1, 3], [3, 1]]", "Expert 2"),
        (r#""comparisons": [[1, 2], [null, 1]]"#, r#""measure": "beauty""#, "silhouette"),
        (r#""name": "Hang","#, r#""name": "Hang", "measure": "mass","#, "only one"),
    ] {
        desk.write("panel.json", PANEL.replace(right, wrong));
        desk.refuses("evaluate panel.json", &["panel.json", said]);
    }
}

#[test]
fn a_project_is_measured_against_what_is_recorded() {
    let desk = Desk::new();
    desk.json("convert bocksten-tunic egyptian-tunic -o rivals.selvedge");
    desk.refuses("evaluate rivals.selvedge", &["rivals.selvedge", "no reference picture"]);
    let answer = desk.json("evaluate rivals.selvedge --recorded body-width=54 --recorded hem=250 --mass-g 200");
    let first = answer["ranking"][0]["name"].as_str().unwrap();
    let measured = &answer["measured"]["Dimensions"][first];
    assert!(first.contains("Egyptian") && number(&measured["value"]) < 1e-9);
    assert!(measured["detail"].as_str().unwrap().contains("hem is passed over"));
    assert!(answer["left_out"]["Mass"].as_str().unwrap().contains("not been draped"));
    assert!(answer["starting_weights"]["Fabric"].as_str().unwrap().contains("Selvedge's"));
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
