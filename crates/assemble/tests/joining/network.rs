//! The learned scorer.

use selvedge_assemble::flat::Scorers;
use selvedge_assemble::network::{Example, Network, Profile, Schooling};

#[test]
fn a_network_learns_true_odds_and_survives_being_written() {
    let mut random = fastrand::Rng::with_seed(3);
    let example = |_| {
        let inputs = vec![random.f32() - 0.5, 100.0 * (random.f32() - 0.5)];
        let chance = if inputs[0] * inputs[1] > 0.0 { 0.9 } else { 0.2 };
        Example::new(inputs, random.f32() < chance)
    };
    let examples: Vec<_> = (0..20_000).map(example).collect();
    let network = Network::learn(&examples, &Schooling { hidden: vec![16, 8], epochs: 20, ..Default::default() });
    let probability = |inputs: [f32; 2]| 1.0 / (1.0 + (-network.log_odds(&inputs)).exp());
    assert!((probability([0.25, 25.0]) - 0.9).abs() < 0.06 && (probability([0.25, -25.0]) - 0.2).abs() < 0.06);
    assert!(network.log_odds(&[f32::NAN]).is_finite());
    let text = network.to_string();
    assert_eq!(Network::parse(&text[..text.len() / 2]), None);
    assert_eq!(Network::parse(&text), Some(network));
}

#[test]
fn the_built_in_networks_take_what_the_matcher_measures() {
    let known = crate::finds::Known::new(&crate::finds::options(
        9,
        2,
        selvedge_sample::Decoration::Plain,
        selvedge_sample::Wear::FRESH,
    ));
    let (assembler, progress) = (known.matched(Default::default()), Default::default());
    let matcher = assembler.matcher();
    let Scorers { sieve, judge, gauge } = &*Scorers::built_in();
    assert_eq!([sieve.inputs(), gauge.inputs()], [matcher.lessons_for_sieve([0, 1])[0].inputs.len(); 2]);
    let lesson = matcher.lesson_for_judge(&matcher.sifted([0, 1], &progress).unwrap()[0]).unwrap();
    assert_eq!(judge.inputs(), lesson.inputs.len());
    assert!(judge.log_odds_along(&lesson.inputs, &lesson.profile) > 2.0);
}

#[test]
fn odds_stay_true_when_few_wrong_cases_are_kept() {
    let mut random = fastrand::Rng::with_seed(4);
    let example = |_| {
        let (input, is_right) = (random.f32(), random.f32() < 0.02);
        let wrong_kept = if input < 0.5 { 0.02 } else { 0.1 };
        (is_right || random.f32() < wrong_kept).then(|| Example { wrong_kept, ..Example::new(vec![input], is_right) })
    };
    let examples: Vec<_> = (0..200_000).filter_map(example).collect();
    let network = Network::learn(&examples, &Schooling { hidden: vec![16], epochs: 30, ..Default::default() });
    assert!([0.2, 0.8].iter().all(|&input| (network.log_odds(&[input]) - (0.02_f32 / 0.98).ln()).abs() < 0.3));
}

#[test]
fn a_reader_finds_what_lies_anywhere_along_a_profile() {
    // A case is right when its two sides have a bump at the same place.
    let mut random = fastrand::Rng::with_seed(5);
    let mut example = |is_right: bool| {
        let (mut values, place) = ([0.0; 44], random.usize(2..20));
        (values[2 * place], values[2 * if is_right { place } else { (place + 7) % 18 + 2 } + 1]) = (2.0, 2.0);
        Example { profile: Profile::new(2, &values), ..Example::new(vec![0.0], is_right) }
    };
    let examples: Vec<_> = (0..6000).map(|number| example(number % 2 == 0)).collect();
    let schooling = Schooling { hidden: vec![8], reading: vec![8, 8], members: 2, epochs: 20, ..Default::default() };
    let network = Network::learn(&examples, &schooling);
    for one in (0..40).map(|number| example(number % 2 == 0)) {
        let log_odds = network.log_odds_along(&one.inputs, &one.profile);
        assert!(log_odds.abs() > 1.0 && (log_odds > 0.0) == one.is_right, "{log_odds}");
    }
    assert_eq!(Network::parse(&network.to_string()), Some(network));
}
