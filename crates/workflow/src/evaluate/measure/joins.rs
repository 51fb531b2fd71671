//! The quality of the joins that a rival keeps. They are summed and not averaged, so keeping only the best gains nothing;
//! and a join counts by how much likelier it is than not, so adding doubtful ones loses.

use selvedge_project::records::{Form, JoinStanding, MeasuredValue};

use super::{Contest, Readings, guesses};
use crate::laying::{self, Dressing, Laid};
use crate::table::{Recorded, Stock, Table};
use crate::wording;

/// Two fragments on a garment are still joined if one is no further than this from where the join would put it.
const STILL_JOINED_M: f64 = 0.03;

pub(super) fn read(contest: &Contest) -> Readings {
    let (work, dressings) = (contest.work, contest.dressings()?);
    let (stock, passed_over) = (Stock::of(work)?, guesses::passed_over(&work.snapshot));
    let is_any_laid =
        dressings.iter().flat_map(|one| &one.laid).any(|laid| !passed_over.contains(&laid.fragment.fragment()));
    let (mut readings, mut is_any_scored) = (Vec::new(), false);
    for (rival, dressing) in contest.rivals.iter().zip(dressings) {
        let flat = laying::table_of(work, rival.id)?;
        let tables = [Table::new(&work.snapshot, &stock, flat.arrangement, Form::Solid), flat];
        let (mut worth, mut needed, mut held, mut kept) = (0.0, 0, 0, 0);
        for table in &tables {
            let joins: Vec<_> = table.joins.iter().filter(|one| one.holds()).collect();
            if joins.iter().any(|one| !one.is_current) {
                return Err(format!("a join in \"{}\" is out of date", rival.name).into());
            }
            is_any_scored |= joins.iter().any(|one| one.is_scored);
            let is_passed_over = |at: usize| passed_over.contains(&table.items[at].piece.fragment());
            let is_kept = |one: &&Recorded| {
                let is_tested = table.form == Form::Flat
                    && is_any_laid
                    && ![one.join.a, one.join.b].into_iter().any(is_passed_over);
                !is_tested || lies_joined(table, dressing, one)
            };
            let honoured: Vec<_> = joins.iter().copied().filter(is_kept).collect();
            (needed, held, kept) =
                (needed + table.items.len().saturating_sub(1), held + joins.len(), kept + honoured.len());
            worth +=
                best_tree(table.items.len(), honoured) + joins.iter().map(|one| worth_of(one).min(0.0)).sum::<f64>();
        }
        let detail = format!("it keeps {kept} of {}; {needed} would make the find whole", wording::count(held, "join"));
        readings.push(MeasuredValue { value: (worth / needed.max(1) as f64).max(0.0), detail });
    }
    is_any_scored.then_some(readings).ok_or("there is no join that the program has scored".into())
}

/// From -1 to 1. A person's confirmation lifts a doubt, but is not a measurement.
fn worth_of(recorded: &Recorded) -> f64 {
    let measured = if recorded.is_scored { 2.0 * recorded.join.probability - 1.0 } else { 0.0 };
    if recorded.standing == JoinStanding::Confirmed { measured.max(0.0) } else { measured }
}

/// The worth of the best joins that close no loop (Kruskal's method).
fn best_tree(pieces: usize, mut joins: Vec<&Recorded>) -> f64 {
    joins.sort_by(|a, b| worth_of(b).total_cmp(&worth_of(a)));
    let (mut groups, mut worth) = (Vec::from_iter(0..pieces), 0.0);
    for recorded in joins {
        let (kept, merged) = (groups[recorded.join.a], groups[recorded.join.b]);
        if kept != merged {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            worth += worth_of(recorded).max(0.0);
        }
    }
    worth
}

fn lies_joined(table: &Table, dressing: &Dressing, Recorded { join, .. }: &Recorded) -> bool {
    let laid = |at: usize| {
        dressing.laid.iter().find(|laid: &&Laid| laid.fragment.fragment() == table.items[at].piece.fragment())
    };
    let (Some(a), Some(b)) = (laid(join.a), laid(join.b)) else { return false };
    let a_from_b = b.fragment.plane_matrix(&join.a_from_b).append_scaling(a.fragment.size().recip());
    let mut pairs = a.parts.iter().flat_map(|of_a| b.parts.iter().map(move |of_b| (of_a, of_b)));
    pairs.any(|(of_a, of_b)| {
        let is_near = |corner| {
            let by_join = (of_a.piece_from_pixels * a_from_b).transform_point(corner);
            (by_join - of_b.piece_from_pixels.transform_point(corner)).norm() < STILL_JOINED_M
        };
        (a.garment, of_a.piece) == (b.garment, of_b.piece) && b.fragment.shape.corners.iter().all(is_near)
    })
}
