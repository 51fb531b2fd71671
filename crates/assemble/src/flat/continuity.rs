//! What the picture says of a seam: whether colours, lines, bands and threads run on across the gap.

use super::fingerprint::Agreement;
use super::fit::{Pull, Seat, Touch, touch};
use super::looks::{BAND_STEP, Colour, colour, halved};
use super::motion::{Planar, cross, dot, length, unit};
use super::pair::Pair;
use super::plane::add;
use super::shape::{Touches, colour_features};
use super::tally::Tally;
use crate::network::log;

/// Threads that agree by this many deviations are seldom chance, and move the piece into step.
pub const SURE_THREADS: f32 = 4.0;
const SURE_LINES: f32 = 3.0;

/// The best agreement of something across the seam, among small slides of `b`.
#[derive(Clone, Copy, Default)]
struct Slid {
    in_place: f32,
    best: f32,
    certainty: f32,
    slide: f32,
    size: f32,
}

#[derive(Default)]
pub struct Continuity {
    pub features: Vec<f32>,
    pub pulls: Vec<Pull>,
    /// The best correlations of colours and of lines, and the threads' certainty.
    pub colour: f32,
    pub motif: f32,
    pub threads: f32,
    /// The correlation of the outlines' bumps.
    pub bumps: f32,
}

impl Slid {
    /// `tally` compares at a slide of so many steps. `weight_each` is the weight of one independent sample.
    fn search(reach: f32, step: f32, weight_each: f32, tally: impl Fn(isize) -> Tally<3>) -> Self {
        let (steps, mut found, mut most) = ((reach / step).ceil() as isize, Self::default(), f32::MIN);
        for slide in -steps..=steps {
            let tally = tally(slide);
            let (correlation, share) = (tally.correlation().clamp(-0.95, 0.95), slide as f32 / steps as f32);
            let certainty = correlation.atanh() * (tally.weight / weight_each).sqrt();
            if slide == 0 {
                found.in_place = correlation;
            }
            if certainty - share * share > most {
                most = certainty - share * share;
                found =
                    Self { best: correlation, certainty, slide: slide as f32 * step, size: tally.sizes()[0], ..found };
            }
        }
        found
    }

    fn features(self) -> [f32; 5] {
        [self.in_place, self.best, self.certainty, self.slide.abs(), log(self.size, 0.05)]
    }
}

impl Continuity {
    pub fn of(pair: &Pair, seat: &Seat, touches: &Touches) -> Self {
        let (a, b, mut found) = (pair.a, pair.b, Self::default());
        let [from, to] = [seat.seam.start, seat.seam.end - 1].map(|index| b.mark(index).edge as isize);
        let points = (from..=from + (to - from).rem_euclid(b.edge.count())).map(|index| index % b.edge.count());
        let fine: Vec<_> =
            points.filter_map(|index| Some((index, touch(&a.edge, seat.a_from_b, b.edge.at(index))?))).collect();
        found.compare_edges(pair, seat, &fine);

        let reach = 2.0 + 0.7 * seat.gap;
        let (middle, along) =
            (touches[touches.len() / 2].1, unit(touches[0].1.place - touches[touches.len() - 1].1.place));
        let place = middle.place - middle.normal * (seat.gap / 2.0);
        let pull = |way: Planar, slide: f32, deviation: f32| Pull {
            place: seat.a_from_b.inverse() * place,
            goal: place + way * slide,
            way,
            deviation,
        };
        let details = Slid::search(reach, 1.0, 5.0, |slide| {
            let mut tally = Tally::EMPTY;
            for (index, touch) in fine.iter().step_by(2) {
                tally.add(
                    super::curve::round(&a.looks, touch.on_a + slide).details[0],
                    b.looks[*index as usize].details[0],
                    2.0,
                );
            }
            tally
        });
        let lines = lines(pair, seat, touches, along, reach);
        found.features.extend(details.features().into_iter().chain(lines.features()));
        if lines.certainty > SURE_LINES {
            found.pulls.push(pull(along, lines.slide, 1.5));
        }
        found.motif = details.certainty.max(lines.certainty);

        // The grain that crosses the seam more squarely comes first.
        let first = usize::from(cross(along, a.grain[1]).abs() > cross(along, a.grain[0]).abs());
        for system in [first, 1 - first] {
            let (way, mut threads, mut slid) = (a.grain[system], [Agreement::default(); 2], [Slid::default(); 2]);
            let mut persistence = 0.0;
            if let Some(theirs) = b.grain_along(way * seat.a_from_b.turn.conj()) {
                let prints = [&a.fingerprints[system], &b.fingerprints[theirs]];
                threads =
                    [0, 1].map(|fineness| prints[0].against(prints[1], seat.a_from_b, place, reach + 1.0, fineness));
                slid = [
                    streaks(pair, seat, &fine, [system, theirs], reach),
                    bands(pair, seat, place, [system, theirs], reach),
                ];
                persistence = prints[0].persistence().min(prints[1].persistence());
            }
            if threads[0].certainty > SURE_THREADS && threads[0].lead > 1.0 {
                found.pulls.push(pull(way * Planar::I, threads[0].slide, 0.7));
            } else if slid[0].certainty > SURE_LINES {
                found.pulls.push(pull(way * Planar::I, slid[0].slide, 1.5));
            }
            found.threads = found.threads.max(threads[0].certainty);
            found.motif = found.motif.max(slid[0].certainty);
            found
                .features
                .extend(threads.iter().flat_map(|one| [one.correlation, one.certainty, one.lead, one.slide.abs()]));
            found.features.extend([
                log(threads[0].width, 5.0),
                log((threads[0].slide - threads[1].slide).abs(), 0.5),
                persistence,
            ]);
            found.features.extend(slid.into_iter().flat_map(Slid::features).chain([cross(along, way).abs()]));
        }
        found
    }

    /// Point against nearest point, on the outlines in all their detail.
    fn compare_edges(&mut self, pair: &Pair, seat: &Seat, fine: &Touches) {
        let (mut colours, mut bumps, mut busyness) = ([Tally::EMPTY; 2], [Tally::EMPTY; 2], Tally::EMPTY);
        let (mut lines, mut misses, turn) = (Tally::EMPTY, 0.0, seat.a_from_b.turn.powi(2));
        for (index, Touch { on_a, distance, .. }) in fine {
            let (on_a, on_b) = (*on_a as usize, *index as usize);
            let (ours, theirs) = (&pair.a.looks[on_a], &pair.b.looks[on_b]);
            for (part, depth) in [0, 2].into_iter().enumerate() {
                colours[part].add(ours.colours[depth], theirs.colours[depth], 1.0);
                bumps[part].add([pair.a.bumps[on_a][part]], [-pair.b.bumps[on_b][part]], 1.0);
            }
            busyness.add([ours.busyness], [theirs.busyness], 1.0);
            lines.add([ours.line.re, ours.line.im], [(theirs.line * turn).re, (theirs.line * turn).im], 1.0);
            misses += (distance - seat.gap).abs().min(5.0);
        }
        self.bumps = bumps[1].correlation();
        self.colour = colours[0].correlation().max(colours[1].correlation());
        self.features.extend(colours.iter().flat_map(|colours| colour_features(pair, colours)));
        self.features.extend(bumps.iter().flat_map(|bumps| bumps.summary(0.02)));
        self.features.extend([busyness.correlation(), busyness.centred().correlation(), log(busyness.misfit(), 0.1)]);
        self.features.extend(lines.summary(0.05).into_iter().chain([lines.centred().correlation()]));
        self.features.push(log(misses / fine.len().max(1) as f32, 0.05));
    }
}

/// Follows each line that reaches `b`'s edge across the gap, and looks for one like it there.
fn lines(pair: &Pair, seat: &Seat, touches: &Touches, along: Planar, reach: f32) -> Slid {
    const STEP: f32 = 1.5;
    let turn = seat.a_from_b.turn;
    let landing = |(index, touch): &(isize, Touch)| {
        let look = pair.b.look(*index);
        let (line, way) = (look.line * turn * turn, halved(look.line) * turn);
        let squareness = dot(way, touch.normal);
        (squareness.abs() > 0.35)
            .then(|| (touch.place - way * (touch.distance / squareness), line, look.details[3], squareness.abs()))
    };
    let landings: Vec<_> = touches.iter().filter_map(landing).collect();
    Slid::search(reach, STEP, 1.0, |slide| {
        let mut tally = Tally::EMPTY;
        for &(place, line, detail, squareness) in &landings {
            let Some(look) = pair.a.edge.nearest(place + along * (slide as f32 * STEP)).map(|at| &pair.a.looks[at])
            else {
                continue;
            };
            // A line that meets one running another way is compared with nothing, and so counts against.
            let kinship = (dot(look.line, line) / (length(look.line) * length(line) + 0.02)).max(0.0);
            tally.add(look.details[3].map(|part| part * kinship), detail, squareness * length(line));
        }
        tally
    })
}

/// Detail that runs along the grain, near the seam.
fn streaks(pair: &Pair, seat: &Seat, fine: &Touches, systems: [usize; 2], reach: f32) -> Slid {
    let Some(&(_, first)) = fine.first() else { return Slid::default() };
    let (across, half) = (pair.a.grain[systems[0]] * Planar::I, fine.len() + 30);
    let mut strips = [0, 1].map(|_| vec![[0.0; 4]; 2 * half + 2]);
    let (mut least, mut most) = (2 * half, 0);
    let mut lay = |side: usize, place: Planar, [one, two, three]: Colour| {
        let at = (dot(place - first.place, across) + half as f32).clamp(0.0, 2.0 * half as f32);
        add(&mut strips[side][at as usize], &[one, two, three, 1.0], 1.0 - at.fract());
        add(&mut strips[side][at as usize + 1], &[one, two, three, 1.0], at.fract());
        (least, most) = (least.min(at as usize), most.max(at as usize + 1));
    };
    // Each look was taken this far within its edge.
    let within = |point: super::rim::RimPoint| point.place - point.normal * 1.5;
    let (edge, last) = (&pair.a.edge, fine[fine.len() - 1].1.on_a);
    for index in (last - 4..=last + (first.on_a - last).rem_euclid(edge.count()) + 4).take(2 * fine.len() + 8) {
        lay(0, within(edge.at(index)), super::curve::round(&pair.a.looks, index).details[1 + systems[0]]);
    }
    for &(index, _) in fine {
        lay(1, seat.a_from_b * within(pair.b.edge.at(index)), pair.b.looks[index as usize].details[1 + systems[1]]);
    }
    let [ours, theirs] = strips.map(|strip| weighed(&strip[least..=most], 0.5));
    Slid::search(reach, 1.0, 4.0, |slide| overlaid(&ours, &theirs, -slide))
}

/// Bands that run along the grain, right through both pieces.
fn bands(pair: &Pair, seat: &Seat, place: Planar, systems: [usize; 2], reach: f32) -> Slid {
    let [ours, mut theirs] = [&pair.a.bands[systems[0]], &pair.b.bands[systems[1]]].map(|bands| weighed(bands, 60.0));
    let (across, mut theirs_across) = (pair.a.grain[systems[0]] * Planar::I, pair.b.grain[systems[1]] * Planar::I);
    if dot(across, theirs_across * seat.a_from_b.turn) < 0.0 {
        theirs.reverse();
        theirs_across = -theirs_across;
    }
    let offset = (dot(seat.a_from_b.inverse() * place, theirs_across) - dot(place, across)) / BAND_STEP;
    let offset = offset.round() as isize + (theirs.len() as isize - ours.len() as isize) / 2;
    let slid = Slid::search(reach, BAND_STEP, 6.0, |slide| overlaid(&ours, &theirs, offset - slide));
    Slid { size: slid.size * 10.0, ..slid }
}

/// Each strip's colour, and how far it is trusted.
fn weighed(strips: &[[f32; 4]], full: f32) -> Vec<(Colour, f32)> {
    strips.iter().map(|&cell| (colour(cell), (cell[3] / full).min(1.0))).collect()
}

/// Each of ours against the one of theirs that is `offset` further on.
fn overlaid(ours: &[(Colour, f32)], theirs: &[(Colour, f32)], offset: isize) -> Tally<3> {
    let mut tally = Tally::EMPTY;
    for (one, other) in ours.iter().skip((-offset).max(0) as usize).zip(theirs.iter().skip(offset.max(0) as usize)) {
        tally.add(one.0, other.0, one.1.min(other.1));
    }
    tally
}
