//! A table's pieces, matched against each other once, and kept ready to be asked again after each verdict.

use selvedge_assemble::flat::FlatMatcher;
use selvedge_assemble::solid::SolidMatcher;
use selvedge_assemble::tiles::TileMatcher;
use selvedge_assemble::{AssembleOptions, Assembler, Assembly, Matcher, Verdict};
use selvedge_geometry::Progress;
use selvedge_project::Digest;
use selvedge_project::records::{Capture, Form, JoinStanding, Mark, MarkKind, Role, TieKind};

use super::described::{self, is_face_up};
use super::{InLine, Join, Piece, Pose, Snapped, Table, solids, stored, tiles};
use crate::error::About;
use crate::{Result, Work, ties, wording};

pub struct Solver {
    key: Digest,
    assembler: Assembler<Box<dyn Matcher>>,
    /// Tiles are laid out afresh round each new verdict.
    tiles: Option<TileMatcher>,
    /// The table's number of each of the matcher's pieces. One that could not be described is not among them.
    pieces: Vec<usize>,
    /// Fragments that share threads without touching, the likeliest first.
    pub in_line: Vec<InLine>,
}

impl Solver {
    /// It changes whenever matching would give something else.
    pub fn key(table: &Table) -> Digest {
        let bears = |mark: &&Mark| {
            matches!(mark.kind, MarkKind::Selvedge | MarkKind::Hem | MarkKind::OriginalSurface | MarkKind::Break)
        };
        let marks = table.snapshot.all::<Mark>().map(|(_, mark)| mark).filter(bears);
        let marks: Vec<_> = marks.map(|mark| (mark.capture, mark.kind, &mark.points, mark.radius)).collect();
        let piece = |piece: &'_ Piece| (piece.footing.clone(), is_face_up(table, piece));
        let backs = table.snapshot.all::<Capture>().filter(|(_, one)| one.role == Role::Back);
        let backs: Vec<_> = backs.map(|(_, one)| (one.fragment, &one.source.original, &one.source.kept)).collect();
        Digest::of_value(&(table.items.iter().map(|item| piece(&item.piece)).collect::<Vec<_>>(), marks, backs))
    }

    pub fn is_for(&self, key: &Digest) -> bool {
        self.key == *key
    }

    pub fn new(work: &Work, table: &Table) -> Result<Self> {
        warn_of_guessed_sizes(work, table);
        let (items, key, mut in_line) = (&table.items, Self::key(table), Vec::new());
        let (pieces, matcher): (Vec<_>, Box<dyn Matcher>) = match table.form {
            Form::Flat if table.is_of_tiles() => {
                let (pieces, matcher) = tiles::matcher(work, table)?;
                let assembler = Assembler::with_proposals(Box::new(matcher.clone()) as Box<dyn Matcher>, Vec::new());
                return Ok(Self { key, assembler, tiles: Some(matcher), pieces, in_line });
            }
            Form::Flat => {
                let (pieces, described) = described::flat_pieces(work, table)?;
                let matcher = FlatMatcher::new(described, &work.progress).about("Matching")?;
                let follow = || Ok(stored::lines_to_bytes(&matcher.in_line(&work.progress)?));
                in_line = work.recalled(("in line", &key), stored::lines_from_bytes, follow)?;
                in_line.retain(|line| line.a.max(line.b) < pieces.len());
                (pieces, Box::new(matcher))
            }
            Form::Solid => {
                let (pieces, described) = numbered(
                    work.each("Finding the breaks", items, |work, item| solids::described(work, &item.piece))?,
                );
                (pieces, Box::new(SolidMatcher::new(described, &work.progress).about("Matching")?))
            }
        };
        let slot = format!("proposals {:?}", table.form);
        let proposals = work
            .recalled((&slot, &key), stored::from_bytes, || Ok(stored::to_bytes(&matcher.propose(&work.progress)?)))?;
        let assembler = Assembler::with_proposals(matcher, proposals).with_lines(&in_line);
        in_line.iter_mut().for_each(|line| (line.a, line.b) = (pieces[line.a], pieces[line.b]));
        Ok(Self { key, assembler, tiles: None, pieces, in_line })
    }

    /// What could be joined next, the best first, given all that is joined and all that has been ruled out.
    pub fn suggestions(&self, table: &Table, progress: &Progress) -> Result<Vec<Join>> {
        let held = table.joins.iter().filter(|one| one.standing == JoinStanding::ByProgram);
        let options = AssembleOptions { least_probability: f64::INFINITY, ..AssembleOptions::default() };
        Ok(self.run(table, held.map(|one| &one.join), &options, progress)?.suggestions)
    }

    /// Honours the expert's verdicts, and then takes `given` as joined too. `places` follows the table's pieces.
    pub(super) fn run<'a>(
        &self,
        table: &'a Table,
        given: impl Iterator<Item = &'a Join>,
        options: &AssembleOptions,
        progress: &Progress,
    ) -> Result<Assembly> {
        let pair = |a, b| self.number_of(a).zip(self.number_of(b));
        let standing = |standing| table.joins.iter().filter(move |one| one.standing == standing).map(|one| &one.join);
        let accepted = standing(JoinStanding::Confirmed).chain(given);
        let mut verdicts: Vec<_> = accepted
            .filter_map(|join| pair(join.a, join.b).map(|(a, b)| Verdict::Accepted { a, b, a_from_b: join.a_from_b }))
            .collect();
        // What a person has put off, or rejected on an earlier picture, may be suggested but is not joined behind their back.
        let is_joining = options.least_probability <= 1.0;
        for record in table
            .lapsed
            .iter()
            .filter_map(|&id| table.snapshot.get(id))
            .filter(|one| is_joining && one.standing == JoinStanding::Rejected)
        {
            let pieces = table.index_of(record.a.fragment).zip(table.index_of(record.b.fragment));
            verdicts.extend(pieces.and_then(|(a, b)| pair(a, b)).map(|(a, b)| Verdict::Rejected {
                a,
                b,
                a_from_b: None,
            }));
        }
        for join in standing(JoinStanding::Rejected).chain(standing(JoinStanding::Later).filter(|_| is_joining)) {
            verdicts.extend(pair(join.a, join.b).map(|(a, b)| Verdict::Rejected {
                a,
                b,
                a_from_b: Some(join.a_from_b),
            }));
        }
        for (_, tie) in ties::holding_in(&table.snapshot, table.arrangement) {
            let Some((a, b)) = table.index_of(tie.a).zip(table.index_of(tie.b)).and_then(|(a, b)| pair(a, b)) else {
                continue;
            };
            verdicts.extend((tie.kind == TieKind::NotWith).then_some(Verdict::Apart { a, b }));
            verdicts.extend((tie.kind == TieKind::LiesOver).then_some(Verdict::Rejected { a, b, a_from_b: None }));
        }

        let mut assembly = match &self.tiles {
            Some(tiles) => {
                Assembler::new(tiles.heeding(&verdicts), progress)?.assemble(&verdicts, options, progress)?
            }
            None => self.assembler.assemble(&verdicts, options, progress)?,
        };
        assembly.joins.iter_mut().chain(&mut assembly.suggestions).for_each(|join| self.renumber(join));
        let alone =
            |piece| selvedge_assemble::Place { group: self.pieces.len() + piece, group_from_piece: Pose::identity() };
        let place = |piece| self.number_of(piece).map_or_else(|| alone(piece), |number| assembly.places[number]);
        assembly.places = (0..table.items.len()).map(place).collect();
        Ok(assembly)
    }

    /// Where pieces that have been set down roughly would seat against the others that are on show.
    pub fn snap(&self, table: &Table, moving: &[(usize, Pose)]) -> Option<Snapped> {
        let numbered = |(piece, pose): (usize, Pose)| Some((self.number_of(piece)?, pose));
        let fixed = table.shown().filter(|(piece, _)| moving.iter().all(|other| other.0 != *piece));
        let (fixed, moving): (Vec<_>, Vec<_>) =
            (fixed.filter_map(numbered).collect(), moving.iter().copied().filter_map(numbered).collect());
        let mut snapped = self.assembler.snap(&fixed, &moving)?;
        snapped.joins.iter_mut().for_each(|join| self.renumber(join));
        let is_rejected =
            |join: &Join| table.record_like(join).is_some_and(|one| one.standing == JoinStanding::Rejected);
        (!snapped.joins.is_empty() && !snapped.joins.iter().any(is_rejected)).then_some(snapped)
    }

    fn number_of(&self, piece: usize) -> Option<usize> {
        self.pieces.binary_search(&piece).ok()
    }

    fn renumber(&self, join: &mut Join) {
        (join.a, join.b) = (self.pieces[join.a], self.pieces[join.b]);
    }
}

pub(super) fn numbered<T>(described: Vec<Option<T>>) -> (Vec<usize>, Vec<T>) {
    described.into_iter().enumerate().filter_map(|(at, one)| Some((at, one?))).unzip()
}

fn warn_of_guessed_sizes(work: &Work, table: &Table) {
    let unscaled = (0..table.items.len()).filter(|&piece| !table.items[piece].piece.is_scaled);
    let names: Vec<_> = unscaled.map(|piece| table.name(piece).to_owned()).collect();
    let is_scan = |item: &&super::Item| item.piece.recipe.as_ref().is_none_or(|recipe| recipe.is_of_scan());
    let is_mixed = (1..table.items.len()).contains(&table.items.iter().filter(is_scan).count());
    if !names.is_empty() && (is_mixed || names.len() < table.items.len()) {
        work.warn(
            wording::some_of(&names, 5),
            "the scale is unknown and has been guessed from the others, so joins may be missed",
        );
    }
}
