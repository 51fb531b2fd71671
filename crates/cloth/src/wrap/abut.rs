//! Sets panels that share a place edge to edge, so that a front cut in several pieces needs no more than "front".

use nalgebra::Vector2;

use super::{Placed, Wrapping, span, usual_anchor};

impl Wrapping<'_> {
    /// Moves only pieces whose place is left at its defaults. Those that are sewn together are then placed as one.
    pub(super) fn abut(&self, pieces: &mut [Placed]) {
        let is_free = |placed: &Placed| placed.place.anchor.is_none() && placed.place.round == 0.0;
        let mut waiting: Vec<_> = (0..pieces.len()).rev().filter(|&index| is_free(&pieces[index])).collect();
        while let Some(first) = waiting.pop() {
            let mut panel = vec![first];
            while let Some((index, shift)) =
                waiting.iter().find_map(|&index| Some((index, self.shift_to_meet(&pieces[index], pieces, &panel)?)))
            {
                pieces[index].points.iter_mut().for_each(|point| *point += shift);
                waiting.retain(|&other| other != index);
                panel.push(index);
            }
            let points = || panel.iter().flat_map(|&index| &pieces[index].points);
            let anchor = usual_anchor(pieces[first].place.site, points().copied());
            panel.iter().for_each(|&index| pieces[index].points.iter_mut().for_each(|point| *point -= anchor));
        }
    }

    /// The move that brings a piece's stitches beside their partners in `panel`, with none past its partner.
    fn shift_to_meet(&self, placed: &Placed, pieces: &[Placed], panel: &[usize]) -> Option<Vector2<f64>> {
        let at = |placed: &Placed, vertex: usize| placed.points[vertex - placed.piece.vertices.start];
        let pairs = self.stitches_of(placed.piece).filter_map(|[own, other]| {
            let mut members = panel.iter().map(|&index| &pieces[index]);
            let partner = members.find(|member| member.is_beside(placed) && member.piece.vertices.contains(&other))?;
            Some((at(placed, own), at(partner, other)))
        });
        let pairs: Vec<_> = pairs.collect();
        let mean = |points: &mut dyn ExactSizeIterator<Item = Vector2<f64>>| {
            let count = points.len() as f64;
            points.sum::<Vector2<f64>>() / count
        };
        let shift = mean(&mut pairs.iter().map(|(own, other)| other - own));
        // A seam that runs mostly upright is met from the side, and any other from above or below.
        let [width, height] =
            [0, 1].map(|axis| span(pairs.iter().map(|(own, _)| own[axis]))).map(|[low, high]| high - low);
        let (axis, seam) = (usize::from(width > height), mean(&mut pairs.iter().map(|(own, _)| *own)));
        let away = Vector2::ith(axis, (mean(&mut placed.points.iter().copied()) - seam)[axis].signum());
        let overlap = pairs.iter().map(|(own, other)| (other - own - shift).dot(&away)).reduce(f64::max)?;
        Some(shift + (overlap + self.gap / 4.0) * away)
    }
}
