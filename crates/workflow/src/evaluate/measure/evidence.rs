//! How the fragments lie on each rival. Shares are of the find and never of the garment, so its size gains it nothing.

use std::collections::BTreeMap;

use selvedge_geometry::polygon::signed_area;
use selvedge_pattern::Standing;
use selvedge_project::records::{Form, Fragment, MeasuredValue};

use super::{Contest, Hindrance, Readings, guesses};
use crate::laying::{Dressing, Laid, SLIGHT_OFFSET_M, SLIGHT_SHARE, SLIGHT_TURN_DEG};
use crate::table::{Piece, Stock};
use crate::{outfit, wording};

/// A fault this many times what is slight sets the whole fragment against the garment.
const GRAVE: f64 = 4.0;
const MOST_NAMED: usize = 4;

/// Once any rival has fragments on it, another that has none has been measured too: it accounts for nothing.
fn dressings<'a>(contest: &'a Contest) -> Result<&'a [Dressing], Hindrance> {
    for rival in &contest.rivals {
        if outfit::of(&contest.work.snapshot, rival.id)?.1.garments.is_empty() {
            return Err(format!("\"{}\" has no garment", rival.name).into());
        }
    }
    let dressings = contest.dressings()?;
    let is_any_laid = dressings.iter().any(|dressing| !dressing.laid.is_empty());
    is_any_laid.then_some(dressings).ok_or("no fragment has been laid on any garment".into())
}

fn area_m2(piece: &Piece) -> f64 {
    // Holes run the other way round.
    piece.shape.rings.iter().map(|ring| signed_area(ring)).sum::<f64>().abs() * piece.size().powi(2)
}

/// The share of a fragment that lies over the edge or on another. What is slight is forgiven.
fn misplaced(laid: &Laid) -> f64 {
    let shares = [laid.faults.overhang_m2, laid.faults.overlap_m2].map(|area_m2| area_m2 / laid.area_m2);
    shares.into_iter().filter(|&share| share > SLIGHT_SHARE).fold(0.0, |sum, share| (sum + share).min(1.0))
}

fn is_grounded(laid: &Laid) -> bool {
    laid.evidence.standing != Standing::Conjectured
}

/// A fragment in a conjectured place is not accounted for.
pub(super) fn accounted_for(contest: &Contest) -> Readings {
    let (dressings, stock) = (dressings(contest)?, Stock::of(contest.work)?);
    if !dressings.iter().flat_map(|one| &one.laid).any(is_grounded) {
        return Err("the fragments' places are all conjectured, and a guess is not evidence".into());
    }
    let layable: Vec<_> = stock.pieces.iter().filter(|piece| piece.form == Form::Flat && piece.is_scaled).collect();
    let find_m2: f64 = layable.iter().map(|piece| area_m2(piece)).sum();
    let uncounted = match contest.work.snapshot.all::<Fragment>().count().saturating_sub(layable.len()) {
        0 => String::new(),
        others => format!("; not counted, as unscaled or not flat: {others}"),
    };
    let reading = |dressing: &Dressing| {
        let grounded: Vec<_> = dressing.laid.iter().filter(|laid| is_grounded(laid)).collect();
        let guessed = match dressing.laid.len() - grounded.len() {
            0 => String::new(),
            guessed => format!(", {guessed} by conjecture and so for nothing"),
        };
        let all = wording::count(layable.len(), "fragment");
        MeasuredValue {
            value: grounded.iter().fold(0.0, |sum, laid| sum + area_m2(&laid.fragment) * (1.0 - misplaced(laid)))
                / find_m2,
            detail: format!("{} of {all} laid{guessed}{uncounted}", dressing.laid.len()),
        }
    };
    Ok(dressings.iter().map(reading).collect())
}

/// The share of a fragment that is at peace with where it lies.
fn agreement(laid: &Laid) -> f64 {
    let gravity = |times_slight: f64| ((times_slight - 1.0) / (GRAVE - 1.0)).clamp(0.0, 1.0);
    let turn = laid.faults.off_grain_deg.map(|turn| turn / SLIGHT_TURN_DEG);
    let marks = laid.faults.marks_off_m.iter().map(|(_, off_m)| off_m / SLIGHT_OFFSET_M);
    marks.chain(turn).map(gravity).chain([misplaced(laid)]).map(|fault| 1.0 - fault).product()
}

/// A fragment that another rival lays counts in full against one that does not, so leaving evidence off never helps.
pub(super) fn contradicted(contest: &Contest) -> Readings {
    let dressings = dressings(contest)?;
    let mut at_issue: BTreeMap<_, _> =
        dressings.iter().flat_map(|one| &one.laid).map(|laid| (laid.fragment.fragment(), laid)).collect();
    let passed_over = guesses::passed_over(&contest.work.snapshot);
    let guessed: Vec<_> = passed_over.iter().filter_map(|id| Some(at_issue.remove(id)?.name.clone())).collect();
    if at_issue.is_empty() {
        return Err("the fragments' places are all conjectured, and none of them is laid on every rival".into());
    }
    let aside = match guessed.is_empty() {
        true => String::new(),
        false => format!("; passed over, as only conjectured to belong: {}", wording::some_of(&guessed, MOST_NAMED)),
    };
    let whole_m2: f64 = at_issue.values().map(|laid| laid.area_m2).sum();
    let reading = |dressing: &Dressing| {
        let own: BTreeMap<_, _> = dressing.laid.iter().map(|laid| (laid.fragment.fragment(), laid)).collect();
        let (mut against_m2, mut objections) = (0.0, Vec::new());
        for (id, any) in &at_issue {
            against_m2 += any.area_m2 * (1.0 - own.get(id).map_or(0.0, |laid| agreement(laid)));
            let said = own.get(id).map_or_else(|| vec!["is left off".to_owned()], |laid| laid.objections());
            objections.extend((!said.is_empty()).then(|| format!("{} {}", any.name, said.join(" and "))));
        }
        let detail = if objections.is_empty() {
            "no fragment speaks against it".into()
        } else {
            wording::some_of(&objections, MOST_NAMED)
        };
        MeasuredValue { value: against_m2 / whole_m2, detail: detail + &aside }
    };
    Ok(dressings.iter().map(reading).collect())
}
