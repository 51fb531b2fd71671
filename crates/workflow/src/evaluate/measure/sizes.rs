//! Dimensions and mass against recorded ones. Misses are ratios, so half the size is as wrong as twice.

use selvedge_pattern::Measure;
use selvedge_project::records::{Drape, Gauge, MeasuredValue, RecordedDimension, Support};

use super::{Contest, Hindrance, Readings, Rival};
use crate::evaluate::prototype::{amount, gauge_name, is_same_name};
use crate::{drape, outfit, wording};

/// Those that cannot be taken of every rival are passed over for all.
pub(super) fn dimensions(contest: &Contest) -> Readings {
    let (mut taken, mut passed_over) = (Vec::new(), Vec::new());
    for recorded in &contest.prototype.dimensions {
        match gauged(contest, &recorded.gauge) {
            Ok(values) => taken.push((recorded, values)),
            Err(Hindrance::Lack(why)) => {
                passed_over.push(format!("{} is passed over, since {why}", gauge_name(&recorded.gauge)))
            }
            Err(failure) => return Err(failure),
        }
    }
    if taken.is_empty() {
        return Err(if passed_over.is_empty() {
            "no dimensions are recorded".into()
        } else {
            passed_over.join("; ").into()
        });
    }
    let reading = |rival: usize| {
        let misses = taken.iter().map(|(recorded, values)| (values[rival] / recorded.value).ln().abs());
        let words = |(RecordedDimension { gauge, value }, values): &(&RecordedDimension, Vec<f64>)| {
            format!("{} {} for {}", gauge_name(gauge), amount(gauge, values[rival]), amount(gauge, *value))
        };
        let detail = Vec::from_iter(taken.iter().map(words).chain(passed_over.iter().cloned())).join("; ");
        MeasuredValue { value: (misses.sum::<f64>() / taken.len() as f64).exp_m1(), detail }
    };
    Ok((0..contest.rivals.len()).map(reading).collect())
}

/// Of each rival.
fn gauged(contest: &Contest, gauge: &Gauge) -> Result<Vec<f64>, Hindrance> {
    let work = contest.work;
    let extent = |stored: &Drape| {
        let size = drape::cloth(work, stored)?.bounds().ok_or_else(|| work.damaged("drape"))?.size();
        let length = if stored.made_from.support == Support::Table { size.z } else { size.y };
        Ok(if *gauge == Gauge::OverallWidth { size.x } else { length })
    };
    let from_pattern = |Rival { id, name }: &Rival| {
        let garments = outfit::of(&work.snapshot, *id)?.1.garments.iter().rev();
        let drafts = garments.map(|garment| outfit::draft(work, garment)).collect::<Result<Vec<_>, _>>()?;
        let Gauge::Named(wanted) = gauge else {
            let area = drafts.iter().map(|draft| draft.pattern().area()).reduce(|sum, area| sum + area);
            return Ok(area.ok_or(format!("\"{name}\" has no garment"))?);
        };
        let outermost = drafts.iter().find_map(|draft| {
            let mut lengths = draft.dimensions().iter().filter(|one| one.measure == Measure::Length && one.value > 0.0);
            let found = lengths.find(|one| is_same_name(&one.name, wanted) || is_same_name(&one.label, wanted))?;
            Some(found.value * draft.unit().metres())
        });
        Ok(outermost.ok_or(format!("the pattern of \"{name}\" has no such length"))?)
    };
    match gauge {
        Gauge::OverallLength | Gauge::OverallWidth => contest.drapes_hung_alike()?.into_iter().map(extent).collect(),
        Gauge::ClothArea | Gauge::Named(_) => contest.rivals.iter().map(from_pattern).collect(),
    }
}

pub(super) fn mass(contest: &Contest) -> Readings {
    let recorded_kg = contest.prototype.mass_kg.ok_or("no mass is recorded")?;
    let grams = |kg: f64| wording::figure(1000.0 * kg);
    let reading = |stored: &Drape| MeasuredValue {
        value: (stored.mass_kg / recorded_kg).ln().abs().exp_m1(),
        detail: format!("{} g for {} g", grams(stored.mass_kg), grams(recorded_kg)),
    };
    Ok(contest.drapes()?.into_iter().map(reading).collect())
}
