//! The one assembler: it merges groups, the likeliest first, and weighs each merger by all the seams that it makes.

mod bend;
mod layout;
mod lines;
mod loops;
mod merger;
mod obey;
mod relax;
mod rings;
mod rivals;
mod run;
mod seats;
mod snap;
mod suggest;

use selvedge_geometry::{Cancelled, Progress};

use self::lines::Lines;
use self::run::Run;
use self::seats::Seats;
pub use self::snap::Snapped;
use crate::join::log_odds;
use crate::{InLine, Join, Matcher, Pose, Verdict};

/// Mergers are made in waves of falling log odds, so that a doubtful one is judged with all the sure ones in place.
const WAVES: [f64; 3] = [5.0, 3.0, 2.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AssembleOptions {
    /// A join less likely than this is only suggested. Above 1, nothing is joined but what the verdicts accept.
    pub least_probability: f64,
    /// Each piece gets this many suggestions, where there are that many.
    pub suggestions_each: usize,
}

impl Default for AssembleOptions {
    fn default() -> Self {
        Self { least_probability: 0.75, suggestions_each: 8 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Groups are numbered from 0, the largest first. A piece that joins nothing has its own.
    pub group: usize,
    /// A group's frame is that of its first piece.
    pub group_from_piece: Pose,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assembly {
    /// One for each piece.
    pub places: Vec<Place>,
    /// They hold each group together, and their poses are those of `places`. An accepted one has a probability of 1.
    pub joins: Vec<Join>,
    /// The best first, each in the light of the joins made and of its rivals.
    pub suggestions: Vec<Join>,
    /// The verdicts that contradict others or name no two pieces, by their index.
    pub unmet: Vec<usize>,
}

/// It keeps the matcher's proposals, so a new verdict costs no matching.
pub struct Assembler<M> {
    matcher: M,
    proposals: Vec<Join>,
    seats: Seats,
    lines: Lines,
}

impl<M: Matcher> Assembler<M> {
    pub fn new(matcher: M, progress: &Progress) -> Result<Self, Cancelled> {
        let (proposals, lines) = (matcher.propose(progress)?, matcher.in_line(progress)?);
        Ok(Self::with_proposals(matcher, proposals).with_lines(&lines))
    }

    /// From proposals that were stored. Any that do not set two of the matcher's pieces together are dropped.
    pub fn with_proposals(matcher: M, mut proposals: Vec<Join>) -> Self {
        proposals.retain(|join| is_sound(&matcher, [join.a, join.b], Some(&join.a_from_b)) && !join.seam.is_empty());
        let seats = Seats::new(&matcher, &proposals);
        Self { matcher, proposals, seats, lines: Lines::default() }
    }

    /// Mergers are then weighed by these too.
    pub fn with_lines(self, lines: &[InLine]) -> Self {
        let sound = lines.iter().filter(|line| is_sound(&self.matcher, [line.a, line.b], Some(&line.a_from_b)));
        Self { lines: Lines::new(&self.seats.balls, sound), ..self }
    }

    pub fn matcher(&self) -> &M {
        &self.matcher
    }

    pub fn proposals(&self) -> &[Join] {
        &self.proposals
    }

    pub fn assemble(
        &self,
        verdicts: &[Verdict],
        options: &AssembleOptions,
        progress: &Progress,
    ) -> Result<Assembly, Cancelled> {
        let mut run = Run::new(self.bench(), verdicts);
        let unmet = run.obey(verdicts);
        if options.least_probability <= 1.0 {
            let least = log_odds(options.least_probability);
            for (wave, bar) in WAVES.into_iter().filter(|&bar| bar > least).chain([least]).enumerate() {
                progress.report("Assembling", wave as f32 / (WAVES.len() + 1) as f32)?;
                while run.merge_those_over(bar, progress)? > 0 {}
                if !self.matcher.has_laid_out() {
                    rings::close(&mut run);
                }
            }
            if self.matcher.is_pliable() {
                self.bench().polish(&mut run.layout);
            }
        }
        let suggestions = suggest::ranked(&mut run, options.suggestions_each, progress)?;
        let (places, joins) = run.layout.finished();
        Ok(Assembly { places, joins, suggestions, unmet })
    }

    fn bench(&self) -> Bench<'_> {
        Bench { matcher: &self.matcher, proposals: &self.proposals, seats: &self.seats, lines: &self.lines }
    }
}

/// What stays the same from one run to the next.
#[derive(Clone, Copy)]
struct Bench<'a> {
    matcher: &'a dyn Matcher,
    proposals: &'a [Join],
    seats: &'a Seats,
    lines: &'a Lines,
}

fn is_sound(matcher: &dyn Matcher, [a, b]: [usize; 2], pose: Option<&Pose>) -> bool {
    let is_finite = |pose: &Pose| pose.to_homogeneous().iter().all(|entry| entry.is_finite());
    a != b && a.max(b) < matcher.count() && pose.is_none_or(is_finite)
}
