//! Gives formulas to the points that an edit has made out of old ones, so that a piece which has been cut, copied or
//! opened out still follows its dimensions.

use nalgebra::Point2;

use super::entries::{Amount, EdgeEntry, File, Pair, PieceEntry};
use crate::{Curve, Edge, Pattern, Piece};

/// Nearer than this, a new point was taken from an old one and does not merely lie close to it.
const SAME_M: f64 = 1e-8;
/// A new piece comes from an old one with which it shares this many points.
const KINSHIP: usize = 3;
/// Each cut across a cut lengthens a formula, and one longer than this is left as a number.
const LONGEST_FORMULA: usize = 400;

/// An old piece's points, each with how it was typed, and its straight edges.
struct Stock {
    points: Vec<(Point2<f64>, Pair)>,
    straight: Vec<[(Point2<f64>, Pair); 2]>,
    arcs: Vec<(f64, Amount)>,
}

/// `file` has been written from `after`, and `typed` is the file that `before` was worked out from.
pub(super) fn inherit(file: &mut File, after: &Pattern, typed: &File, before: &Pattern) {
    if typed.dimensions.is_empty() {
        return;
    }
    let olds = || before.pieces.iter().zip(&typed.pieces);
    for (entry, piece) in file.pieces.iter_mut().zip(&after.pieces).filter(|(_, piece)| !before.pieces.contains(piece))
    {
        let own = olds().find(|(old, _)| old.id == piece.id);
        let stock = own.map(|(old, entry)| Stock::of(old, entry, old.on_fold.is_some())).or_else(|| {
            let stocks = olds().flat_map(|(old, entry)| [false, true].map(|mirror| Stock::of(old, entry, mirror)));
            stocks.rev().max_by_key(|stock| stock.kinship(piece)).filter(|stock| stock.kinship(piece) >= KINSHIP)
        });
        let Some(stock) = stock else { continue };
        let old_lines: Vec<_> = own.iter().flat_map(|(old, _)| old.lines()).collect();
        for (entry, line) in lines_mut(entry).zip(piece.lines()) {
            // A line that has only been moved keeps what formulas it still has.
            let was = old_lines.iter().find(|old| old.id == line.id);
            let is_shortened_slit = |old: &Edge| entry.to.is_some() && old.start == line.start && old.end != line.end;
            if was.is_none_or(|old| (old.start, old.end) == (line.end, line.start) || is_shortened_slit(old)) {
                stock.write(entry, line);
            }
        }
    }
}

fn lines_mut(entry: &mut PieceEntry) -> impl Iterator<Item = &mut EdgeEntry> {
    entry.outline.iter_mut().chain(entry.holes.iter_mut().flatten()).chain(&mut entry.slits)
}

fn controls(line: &Edge) -> Vec<Point2<f64>> {
    match line.curve {
        Curve::Quadratic(control) => vec![control],
        Curve::Cubic(first, second) => vec![first, second],
        _ => Vec::new(),
    }
}

impl Stock {
    /// With `mirror`, the piece's image across its y axis counts too.
    fn of(piece: &Piece, entry: &PieceEntry, mirror: bool) -> Self {
        let entries = entry.outline.iter().chain(entry.holes.iter().flatten()).chain(&entry.slits);
        let mut stock = Self { points: Vec::new(), straight: Vec::new(), arcs: Vec::new() };
        for (line, entry) in piece.lines().zip(entries) {
            stock.points.push((line.start, entry.from.clone()));
            stock.points.extend(entry.to.clone().map(|to| (line.end, to)));
            stock.points.extend(controls(line).into_iter().zip(entry.controls.iter().cloned()));
            if let (Curve::Arc(turn), Some(typed)) = (&line.curve, &entry.arc) {
                stock.arcs.extend([(*turn, typed.clone()), (-turn, negated(typed))]);
            }
        }
        for line in piece.lines().filter(|line| line.curve == Curve::Straight && piece.on_fold != Some(line.id)) {
            let [start, end] = [line.start, line.end].map(|at| stock.corner(&at).map(|typed| (at, typed)));
            stock.straight.extend(start.zip(end).map(<[_; 2]>::from));
        }
        if mirror {
            let image = |(at, [x, y]): (Point2<f64>, Pair)| (Point2::new(-at.x, at.y), [negated(&x), y]);
            stock.points.extend(stock.points.clone().into_iter().map(image));
            stock.straight.extend(stock.straight.clone().into_iter().map(|ends| ends.map(image)));
        }
        stock
    }

    fn kinship(&self, piece: &Piece) -> usize {
        piece.lines().filter(|line| self.pair_for(&line.start).is_some()).count()
    }

    fn corner(&self, point: &Point2<f64>) -> Option<Pair> {
        self.points.iter().find(|(at, _)| (at - point).norm() < SAME_M).map(|(_, typed)| typed.clone())
    }

    /// A point on a straight edge stays at its share of that edge.
    fn pair_for(&self, point: &Point2<f64>) -> Option<Pair> {
        let on_edge = |[(start, from), (end, to)]: &[(Point2<f64>, Pair); 2]| {
            let share = (point - start).dot(&(end - start)) / (end - start).norm_squared();
            let is_on = (0.0..=1.0).contains(&share) && (start.lerp(end, share) - point).norm() < SAME_M;
            is_on.then(|| Some([blend(&from[0], &to[0], share)?, blend(&from[1], &to[1], share)?]))?
        };
        self.corner(point).or_else(|| self.straight.iter().find_map(on_edge))
    }

    fn write(&self, entry: &mut EdgeEntry, line: &Edge) {
        let ends = [(&mut entry.from, line.start)].into_iter().chain(entry.to.as_mut().map(|to| (to, line.end)));
        for (pair, point) in ends.chain(entry.controls.iter_mut().zip(controls(line))) {
            self.pair_for(&point).into_iter().for_each(|typed| *pair = typed);
        }
        if let Some((_, typed)) = self.arcs.iter().find(|(turn, _)| line.curve == Curve::Arc(*turn)) {
            entry.arc = Some(typed.clone());
        }
    }
}

fn text_of(amount: &Amount) -> String {
    match amount {
        Amount::Number(number) => number.to_string(),
        Amount::Formula(text) => text.clone(),
    }
}

fn negated(amount: &Amount) -> Amount {
    match amount {
        Amount::Number(number) => Amount::Number(0.0 - number),
        Amount::Formula(text) => Amount::Formula(format!("-({text})")),
    }
}

fn blend(from: &Amount, to: &Amount, share: f64) -> Option<Amount> {
    match (from, to) {
        _ if from == to => Some(from.clone()),
        (Amount::Number(from), Amount::Number(to)) => Some(super::write_down::number(from + share * (to - from))),
        _ => {
            let [rest, share] = [1.0 - share, share].map(|share| (share * 1e10).round() / 1e10);
            let text = format!("{rest} * ({}) + {share} * ({})", text_of(from), text_of(to));
            (text.len() <= LONGEST_FORMULA).then_some(Amount::Formula(text))
        }
    }
}
