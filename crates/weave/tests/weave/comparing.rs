use selvedge_sample::Binding::{Tabby, Twill22};
use selvedge_weave::{Agreement, Binding, Description, Reason, likeness};

use crate::described;

#[test]
fn one_cloth_is_alike_at_any_turn_and_magnification() {
    let (own, larger) = (described(Twill22, 10.0, 90.0, 1), described(Twill22, 10.0, 150.0, 1));
    let found = likeness(&own, &larger);
    assert!(found.score > 0.5 && !found.reasons.contains(&Reason::NoScale), "{found:?}");
    assert!(found.reasons[0].to_string().starts_with("thread counts are alike: "));
    assert!(found.reasons.iter().any(|reason| reason.to_string() == "both are twill 2/2"));
    assert!((likeness(&larger, &own).score - found.score).abs() < 1e-3);
    for turn in [0, 3, 7] {
        let turned = likeness(&own, &described(Twill22, 10.0, 90.0, turn));
        assert!(turned.score > 0.5, "{turned:?}");
    }
    // The last has the same spacing in pixels.
    for other in [described(Tabby, 10.0, 90.0, 1), described(Twill22, 15.0, 135.0, 1)] {
        assert!(likeness(&own, &other).score < 0.2);
    }
}

#[test]
fn a_missing_scale_is_owned_up_to() {
    let (own, mut other) = (described(Tabby, 10.0, 80.0, 1), described(Tabby, 10.0, 80.0, 2));
    other.set_scale(None);
    let reasons = likeness(&own, &other).reasons;
    assert!(matches!(reasons[0], Reason::Spacings { agreement: Agreement::Alike, .. }));
    assert_eq!(reasons.last(), Some(&Reason::NoScale));
}

#[test]
fn the_expert_overrules_counts_and_bindings() {
    let own = described(Twill22, 10.0, 80.0, 1);
    let (mut recounted, mut renamed, mut unchanged) = (own.clone(), own.clone(), own.clone());
    recounted.overrule_spacing(0, 20.0);
    renamed.overrule_binding(Binding::Tabby);
    [(0, f64::NAN), (1, -3.0), (2, 9.0)]
        .into_iter()
        .for_each(|(system, spacing)| unchanged.overrule_spacing(system, spacing));
    assert_eq!(unchanged, own);
    assert!(likeness(&own, &own).score > 0.9);
    assert!(likeness(&own, &recounted).score < 0.2 && likeness(&own, &renamed).score < 0.2);
}

#[test]
fn bytes_come_back_whole_or_not_at_all() {
    let own = described(Twill22, 10.0, 80.0, 1);
    let bytes = own.to_bytes();
    assert_eq!(Description::from_bytes(&bytes), Some(own));
    assert!(
        [0, 5, 30, bytes.len() - 1, bytes.len() - 4]
            .iter()
            .all(|&end| Description::from_bytes(&bytes[..end]).is_none())
    );
}
