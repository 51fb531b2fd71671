//! The learned scorer.

use selvedge_assemble::flat::Scorers;
use selvedge_assemble::network::{Example, Network, Schooling};

#[test]
fn a_network_learns_true_odds_and_survives_being_written() {
    let mut random = fastrand::Rng::with_seed(3);
    let example = |_| {
        let inputs = vec![random.f32() - 0.5, 100.0 * (random.f32() - 0.5)];
        let chance = if inputs[0] * inputs[1] > 0.0 { 0.9 } else { 0.2 };
        Example { inputs, is_right: random.f32() < chance, weight: 1.0 }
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
    let Scorers { sieve, judge, gauge } = &*Scorers::built_in();
    assert_eq!(
        [sieve.inputs(), gauge.inputs()],
        [assembler.matcher().lessons_for_sieve(&progress).unwrap()[0].inputs.len(); 2]
    );
    assert_eq!(judge.inputs(), assembler.matcher().lessons_for_judge(&progress).unwrap()[0].inputs.len());
}
