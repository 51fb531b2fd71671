use std::sync::LazyLock;

use selvedge_geometry::Progress;
use selvedge_sample::Binding::{Basket, Satin5, Tabby, Tapestry, Twill22};
use selvedge_weave::{Constraints, Description, GroupError, group};

use crate::described;

/// Four of one cloth, three of another, two of a third, and two strays, at two magnifications.
static FIND: LazyLock<Vec<Description>> = LazyLock::new(|| {
    let cloths = [(Tabby, 9.0, 4), (Twill22, 9.0, 3), (Tabby, 14.0, 2), (Satin5, 11.0, 1), (Basket, 10.0, 1)];
    let pieces = cloths.into_iter().flat_map(|(binding, count, pieces)| vec![(binding, count); pieces]);
    pieces
        .zip(0..)
        .map(|((binding, count), turn)| described(binding, count, [90.0, 110.0][turn as usize % 2], turn))
        .collect()
});

fn grouped(find: &[Description], together: &[[usize; 2]], apart: &[[usize; 2]]) -> Result<Vec<usize>, GroupError> {
    group(find, &Constraints { together: together.to_vec(), apart: apart.to_vec() }, &Progress::default())
}

#[test]
fn cloths_are_found_and_strays_left_alone() {
    assert_eq!(grouped(&FIND, &[], &[]).unwrap(), [0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4]);
    assert_eq!(grouped(&FIND[..4], &[], &[]).unwrap(), [0; 4]);
    assert_eq!(grouped(&FIND[8..], &[], &[]).unwrap(), [0, 1, 2]);
    assert_eq!(grouped(&FIND[..1], &[], &[]).unwrap(), [0]);
    assert_eq!(grouped(&[], &[], &[]), Ok(vec![]));
}

#[test]
fn a_tapestry_whose_weft_is_hard_to_count_stays_one_cloth() {
    let cloths = [(Tapestry, 8.5), (Twill22, 11.0)];
    let find: Vec<_> =
        (0..10).zip(cloths.iter().cycle()).map(|(turn, cloth)| described(cloth.0, cloth.1, 80.0, turn)).collect();
    assert_eq!(grouped(&find, &[], &[]).unwrap(), [0, 1].repeat(5));
}

#[test]
fn a_tapestry_whose_weft_is_too_fine_stays_one_cloth_at_any_magnification() {
    let magnified = |binding, count| (0..5).map(move |at| described(binding, count, 80.0 + 5.0 * f64::from(at), at));
    let find: Vec<_> = magnified(Tapestry, 14.0).chain(magnified(Tabby, 14.0)).collect();
    assert_eq!(grouped(&find, &[], &[]).unwrap(), [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
}

#[test]
fn fragments_of_which_nothing_is_known_are_not_grouped() {
    assert_eq!(grouped(&vec![Description::default(); 3], &[], &[]).unwrap(), [0, 1, 2]);
}

#[test]
fn verdicts_are_honoured() {
    let groups = grouped(&FIND, &[[9, 10], [4, 4]], &[[0, 1]]).unwrap();
    assert!(groups[9] == groups[10] && groups[0] != groups[1] && groups[4] == groups[5]);
    assert_eq!(grouped(&FIND, &[[0, 5], [5, 9]], &[[9, 0]]), Err(GroupError::Contradiction(9, 0)));
    assert_eq!(grouped(&FIND, &[], &[[0, 11]]), Err(GroupError::NoSuchFragment(11)));
}

#[test]
fn dates_part_what_looks_alike_and_outweigh_context() {
    let mut find = FIND[..4].to_vec();
    find.iter_mut()
        .zip(["Grave 1", "grave 1 ", "Grave 2", "Grave 2"])
        .for_each(|(each, context)| each.context = Some(context.into()));
    let groups = grouped(&find, &[], &[]).unwrap();
    assert!(groups[0] == groups[1] && groups[2] == groups[3]);
    find.iter_mut()
        .zip([[800, 850], [-400, -200], [820, 900], [-300, -250]])
        .for_each(|(each, years)| each.years = Some(years));
    assert_eq!(grouped(&find, &[], &[]).unwrap(), [0, 1, 0, 1]);
}
