//! Places pieces by their seams. A gore spans its gap and stands out as a fold; a cuff or a border carries straight on.

use std::collections::HashSet;

use nalgebra::Vector3;
use selvedge_mannequin::FigureKind;
use selvedge_pattern::{MeshedPiece, Place};

use super::film::{Film, Spread};
use super::{Laid, Wrapping};

/// Lips are drawn back by this share of the way to their neighbours, to make room for the fold between them.
const PARTING: f64 = 0.45;
/// A piece starts this far beyond the lips that it is sewn to, and a fold this far proud of them.
const CLEAR_IN_GAPS: f64 = 0.1;
const PROUD_IN_GAPS: f64 = 0.3;
/// A piece whose seams face one way to this degree is a border.
const ONE_SIDED: f64 = 0.85;
/// A fold that rises less steeply than the cloth runs leaves some width for its crest.
const STEEPNESS: f64 = 0.8;
/// On a table there is no room for a fold to stand up, or down.
const RISE_ON_A_TABLE: f64 = 0.1;

impl<'a> Wrapping<'a> {
    pub(super) fn follow_seams(&mut self, layer: i32) {
        let mesh = self.mesh;
        let mut neighbours = vec![Vec::new(); mesh.flat.len()];
        for [a, b] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            neighbours[a as usize].push(b as usize);
            neighbours[b as usize].push(a as usize);
        }
        for piece in mesh.pieces.iter().filter(|piece| piece.place == Place::None) {
            if self.laid[piece.vertices.start].is_none() {
                let group = self.sewn_group(piece);
                let around = group.iter().flat_map(|piece| self.stitches_of(piece));
                if around.map(|[_, other]| &mesh.pieces[mesh.piece_of(other as u32)]).all(|other| other.layer <= layer)
                {
                    self.follow(&group, &neighbours);
                }
            }
        }
    }

    /// The pieces with no place that are sewn to `first`, directly or through one another.
    fn sewn_group(&self, first: &'a MeshedPiece) -> Vec<&'a MeshedPiece> {
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&piece) = group.get(next) {
            for other in self.stitches_of(piece).map(|[_, other]| &self.mesh.pieces[self.mesh.piece_of(other as u32)]) {
                if other.place == Place::None && group.iter().all(|member| member.id != other.id) {
                    group.push(other);
                }
            }
            next += 1;
        }
        group
    }

    fn follow(&mut self, pieces: &[&'a MeshedPiece], neighbours: &[Vec<usize>]) {
        let count = self.laid.len();
        let (mut sums, mut twins) = (vec![(Spread::zeros(), 0.0); count], vec![Vec::new(); count]);
        let (mut outward, mut parted) = (Vector3::zeros(), Vec::new());
        let stitches: Vec<_> = pieces.iter().flat_map(|piece| self.stitches_of(piece)).collect();
        let on_seam: HashSet<_> = stitches.iter().map(|[_, other]| other).collect();
        for &[own, other] in &stitches {
            let Some(laid) = self.laid[other] else {
                twins[own].push(other);
                continue;
            };
            let towards = |near: &usize| Some(self.laid[*near]?.at - laid.at);
            let inwards =
                neighbours[other].iter().filter_map(towards).sum::<Vector3<f64>>() / neighbours[other].len() as f64;
            // Square to the seam, however the triangles beside it happen to lie.
            let along = neighbours[other].iter().filter(|near| on_seam.contains(near)).find_map(towards);
            let along = along.and_then(|along| along.try_normalize(1e-12)).unwrap_or_default();
            let onwards = (along * along.dot(&inwards) - inwards).try_normalize(1e-12).unwrap_or_default();
            let lip = laid.at + PARTING * inwards;
            let at = lip + CLEAR_IN_GAPS * self.gap * onwards;
            sums[own].0 += Spread::from([at.x, at.y, at.z, laid.level, onwards.x, onwards.y, onwards.z]);
            sums[own].1 += 1.0;
            outward += laid.out + onwards;
            parted.push((other, Laid { at: lip, ..laid }));
        }
        if !parted.is_empty() {
            let held = sums.into_iter().map(|(sum, count)| (count > 0.0).then(|| sum / count)).collect();
            let film = Film { mesh: self.mesh, pieces, neighbours, twins, held };
            self.raise(&film, outward.try_normalize(1e-9).unwrap_or_else(Vector3::z));
            parted.into_iter().for_each(|(vertex, laid)| self.laid[vertex] = Some(laid));
        }
    }

    /// Lifts the cloth off the film, by its distance from the seams, until it has about its true area.
    fn raise(&mut self, film: &Film, out: Vector3<f64>) {
        let (mut values, mut distances) = (film.values(), film.distances());
        let is_border = film.pieces.iter().all(|piece| film.one_sidedness(piece) > ONE_SIDED);
        if is_border {
            film.square_off(&mut values, &mut distances);
        }
        let mut rise = out * STEEPNESS * (1.0 - film.area_share(&values).powi(2)).max(0.0).sqrt();
        if self.form.kind == FigureKind::Table {
            rise.z *= RISE_ON_A_TABLE;
        }
        for vertex in film.vertices() {
            let (value, onwards) = (values[vertex], values[vertex].fixed_rows::<3>(4).try_normalize(1e-9));
            let as_fold = rise * distances[vertex] + out * PROUD_IN_GAPS * self.gap;
            let lift = onwards.filter(|_| is_border).map_or(as_fold, |onwards| onwards * distances[vertex]);
            self.laid[vertex] = Some(Laid { at: (value.xyz() + lift).into(), out, level: value[3] + lift.y });
        }
    }
}
