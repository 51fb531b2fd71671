//! Naming the binding. The lattice proposes a family, and the crossings themselves bear it out or overrule it.

use rayon::prelude::*;

use super::crossings::Crossings;
use super::threading::Threading;
use crate::lattice::{Block, Fit, Local, Repeat};
use crate::plane::{Plane, mean};
use crate::pyramid::Pyramid;
use crate::{Binding, Draft, TwillForm};

/// Crossings that correlate with a draft by less than this do not show it.
const LEAST_AGREEMENT: f32 = 0.3;
/// Among fewer crossings than this, a free draft finds a pattern in anything.
const LEAST_CROSSINGS_FOR_FREEDOM: usize = 80;
/// A repeat with no name is believed only where it comes round this often.
const LEAST_REPEATS: usize = 12;

/// A twill that turns, or a repeat with no name, is freer than a plain draft and must agree better by this.
const FREEDOM_MARGIN: f32 = 0.15;
const LEAST_FREE_AGREEMENT: f32 = 0.6;
/// A tabby with one system so many times closer than the other shows that system alone.
const TAPESTRY_ASPECT: f32 = 2.3;
const LONGEST_REPEAT: usize = 12;
const DRAFT_THREADS: usize = 24;

struct Reading {
    binding: Binding,
    draft: Draft,
    agreement: f32,
}

/// Reads a block about each of the places, and takes the binding that agrees best in all.
pub fn read_binding(fit: &Fit, places: &[Local], tones: &Pyramid) -> (Binding, Option<Draft>) {
    let read = |local: &Local| {
        let block = Block::about(local.centre_px, local.lattice, tones);

        Some((read_block(&Crossings::of(&block), fit.repeat)?, block.shows(fit.repeat)))
    };
    let (blocks, shown): (Vec<_>, Vec<bool>) = places.par_iter().filter_map(read).unzip();
    let votes = |binding: Binding| {
        let alike = blocks.iter().filter(|block| block.binding == binding);
        // A block between two turns of a broken twill looks plain, but a plain twill never looks broken.
        let turns = matches!(binding, Binding::Twill { form: TwillForm::Broken | TwillForm::Diamond, .. });
        alike.map(|block| block.agreement.powi(2)).sum::<f32>() * if turns { 2.0 } else { 1.0 }
    };
    let merit = |block: &Reading| votes(block.binding) + 1e-3 * block.agreement;
    let Some(best) = blocks.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))) else { return (Binding::Other, None) };
    let is_seen = best.agreement >= LEAST_AGREEMENT;
    let is_shown = mean(shown.into_iter().map(f32::from)) >= 0.5;
    // Only tabby has no floats, so only its crossings may all look alike.
    if !is_seen && !is_shown && best.binding != Binding::Tabby {
        return (Binding::Other, None);
    }
    let aspect = fit.lattice.spacing_px(0) / fit.lattice.spacing_px(1);
    let is_faced = best.binding == Binding::Tabby && aspect.max(aspect.recip()) > TAPESTRY_ASPECT;
    (
        if is_faced { Binding::Tapestry } else { best.binding },
        (is_seen || (is_shown && best.binding == Binding::Tabby)).then(|| best.draft.clone()),
    )
}

/// How well the way that edges and fibres run at each crossing fits a repeat's best draft, from 0 to 1.
pub fn grain_agreement(block: &Block, repeat: Repeat) -> f32 {
    plain(&Crossings::of(block).grain, repeat).map_or(0.0, |reading| reading.agreement)
}

fn read_block(Crossings { grain, tone }: &Crossings, repeat: Repeat) -> Option<Reading> {
    // Where tone goes with grain, the two systems differ in colour, and both cues are heard.
    let link = mean(grain.zip(tone, |grain, tone| grain * tone).values);
    let mixed = grain.zip(tone, |grain, tone| grain + tone * (2.0 * link).clamp(-1.5, 1.5));
    let deviation = mean(mixed.values.iter().map(|value| value * value)).sqrt();
    // Where they do not, tone holds only the shading at the ends of floats, which would shift the draft.
    most_agreeing([&mixed.map(|value| value / deviation), grain].into_iter().filter_map(|cue| read_cue(cue, repeat)))
}

fn read_cue(crossings: &Plane, repeat: Repeat) -> Option<Reading> {
    // The spectrum may give a tabby's lattice a longer repeat, since its own floats make only faint peaks.
    let tabby = plain(crossings, Repeat::TABBY).filter(|tabby| tabby.agreement >= LEAST_AGREEMENT);
    let mut best = most_agreeing(plain(crossings, repeat).into_iter().chain(tabby))?;
    if crossings.values.iter().filter(|value| !value.is_nan()).count() < LEAST_CROSSINGS_FOR_FREEDOM {
        return Some(best);
    }
    // A repeat of the lattice's own size shows only that the crossings were read a little off their centres.
    let ends = repeat.ends() as usize;
    let is_news =
        |draft: &Draft| (draft.columns, draft.rows()) != (ends, ends) || repeat == Repeat::Mirrored { ends: 4 };
    for freer in [twill(crossings), unnamed(crossings).filter(|reading| is_news(&reading.draft))].into_iter().flatten()
    {
        if freer.agreement > (best.agreement + FREEDOM_MARGIN).max(LEAST_FREE_AGREEMENT) {
            best = freer;
        }
    }
    Some(best)
}

fn most_agreeing(readings: impl Iterator<Item = Reading>) -> Option<Reading> {
    readings.max_by(|a, b| a.agreement.total_cmp(&b.agreement))
}

fn twill_of(threading: &Threading, form: TwillForm) -> Binding {
    let (over, under) = (threading.over as u8, (threading.ends - threading.over) as u8);
    Binding::twill(over.max(under), over.min(under), form)
}

/// The best regular draft that has the lattice's symmetry.
fn plain(crossings: &Plane, repeat: Repeat) -> Option<Reading> {
    let (side, ends) = (crossings.width, repeat.ends() as usize);
    let reading = |binding: Binding, threading: Threading| Reading {
        binding,
        draft: threading.draft(ends),
        agreement: threading.agreement(crossings),
    };
    // Tabby, with so many threads of each system going as one.
    let grouped = |binding: Binding, threads: [usize; 2]| {
        let threading =
            |shifts: [usize; 2]| Threading::regular(side, 2, 1, |system, at| (at + shifts[system]) / threads[system]);
        most_agreeing((0..8).map(|shift| reading(binding, threading([shift % 4, shift / 4]))))
    };
    let step = match repeat {
        Repeat::Stepped { step, .. } => step,
        Repeat::Mirrored { ends: 4 } => return grouped(Binding::Basket, [2, 2]),
        Repeat::Paired { system } => return grouped(Binding::Other, [2 - system, 1 + system]),
        Repeat::Mirrored { .. } => 1,
    };
    let (is_satin, step) = (step.abs() > 1, step.rem_euclid(ends as i32) as usize);
    let overs = (1..ends).filter(|&over| !is_satin || over == 1 || over == ends - 1);
    most_agreeing(overs.flat_map(|over| (0..ends).map(move |shift| (over, shift))).map(|(over, shift)| {
        let threading = Threading::regular(side, ends, over, |system, at| [at + shift, at * step][system]);
        let binding = match ends {
            2 => Binding::Tabby,
            _ if is_satin => Binding::Satin { ends: ends as u8 },
            _ => twill_of(&threading, TwillForm::Plain),
        };
        reading(binding, threading)
    }))
}

/// The best twill of three or four ends, with its threading left free.
fn twill(crossings: &Plane) -> Option<Reading> {
    most_agreeing([(3, 1), (3, 2), (4, 1), (4, 2), (4, 3)].into_iter().filter_map(|(ends, over)| {
        let threading = Threading::free(crossings, ends, over)?;
        let form = threading.form()?;
        let draft = threading.draft(if form == TwillForm::Plain { ends } else { DRAFT_THREADS });
        Some(Reading { binding: twill_of(&threading, form), draft, agreement: threading.agreement(crossings) })
    }))
}

/// The repeat of any size that best foretells each crossing from the others.
fn unnamed(crossings: &Plane) -> Option<Reading> {
    let cells = crossings.values.iter().enumerate().filter(|(_, value)| !value.is_nan());
    let cells: Vec<_> = cells.map(|(at, &value)| (at % crossings.width, at / crossings.width, value)).collect();
    let sizes = (2..=LONGEST_REPEAT).flat_map(|columns| (2..=LONGEST_REPEAT).map(move |rows| (columns, rows)));
    most_agreeing(sizes.filter(|(columns, rows)| LEAST_REPEATS * columns * rows <= cells.len()).map(
        |(columns, rows)| {
            let places: Vec<_> = cells.iter().map(|&(x, y, value)| (y % rows * columns + x % columns, value)).collect();
            let mut sums = vec![0.0; columns * rows];
            places.iter().for_each(|&(place, value)| sums[place] += value);
            let foretold = mean(places.iter().map(|&(place, value)| value * (sums[place] - value).signum()));
            // Of two repeats that fit alike, the shorter is the true one.
            let agreement = foretold - 3e-4 * sums.len() as f32;
            Reading {
                binding: Binding::Other,
                draft: Draft { columns, cells: sums.iter().map(|&sum| sum > 0.0).collect() },
                agreement,
            }
        },
    ))
}
