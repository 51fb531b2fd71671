//! Places pieces by their seams. A gore spans its gap and stands out as a fold; a cuff or a border carries straight on.

use nalgebra::{Matrix2, SMatrix, SVector, Vector2, Vector3};
use selvedge_mannequin::FigureKind;
use selvedge_pattern::{MeshedPiece, Place};

use super::{Laid, Wrapping};

/// Lips are drawn back by this share of the way to their neighbours, to make room for the fold between them.
const PARTING: f64 = 0.45;
/// A piece whose seams face one way to this degree is a border.
const ONE_SIDED: f64 = 0.85;
/// A fold that rises less steeply than the cloth runs leaves some width for its crest.
const STEEPNESS: f64 = 0.8;
/// On a table there is no room for a fold to stand up, or down.
const RISE_ON_A_TABLE: f64 = 0.1;
const RELAXATION: f64 = 1.85;
const SETTLED_M: f64 = 1e-5;
const MOST_SWEEPS: usize = 2000;

/// What is spread from the seams over a piece: position, level, and the way the neighbouring cloth runs on.
type Spread = SVector<f64, 7>;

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

    fn follow(&mut self, group: &[&'a MeshedPiece], neighbours: &[Vec<usize>]) {
        let stitches: Vec<_> = group.iter().flat_map(|piece| self.stitches_of(piece)).collect();
        let (mut held, mut twins) = (vec![(Spread::zeros(), 0.0); self.laid.len()], vec![Vec::new(); self.laid.len()]);
        let (mut rise, mut parted) = (Vector3::zeros(), Vec::new());
        for &[own, other] in &stitches {
            let Some(laid) = self.laid[other] else {
                twins[own].push(other);
                continue;
            };
            let around = neighbours[other].iter().filter_map(|&near| self.laid[near]);
            let inwards = around.map(|near| near.at - laid.at).sum::<Vector3<f64>>() / neighbours[other].len() as f64;
            let onwards = -inwards.try_normalize(1e-12).unwrap_or_default();
            let at = laid.at + PARTING * inwards + self.gap / 10.0 * onwards;
            held[own].0 += Spread::from([at.x, at.y, at.z, laid.level, onwards.x, onwards.y, onwards.z]);
            held[own].1 += 1.0;
            rise += laid.out + onwards;
            parted.push((other, Laid { at: laid.at + PARTING * inwards, ..laid }));
        }
        let vertices: Vec<_> = group.iter().flat_map(|piece| piece.vertices.clone()).collect();
        let (seam, free): (Vec<usize>, Vec<usize>) = vertices.iter().partition(|&&vertex| held[vertex].1 > 0.0);
        if seam.is_empty() {
            return;
        }
        let mean = seam.iter().map(|&vertex| held[vertex].0 / held[vertex].1).sum::<Spread>() / seam.len() as f64;
        let mut spread: Vec<_> =
            held.iter().map(|&(sum, count)| if count > 0.0 { sum / count } else { mean }).collect();
        let slants = self.slants(group, &seam, &spread, neighbours);
        let around = |vertex: usize| {
            let twins = twins[vertex].iter().copied().chain([vertex]);
            twins
                .flat_map(|twin| neighbours[twin].iter().map(move |&near| (near, twin)))
                .map(|(near, twin)| (near, slants[twin]))
        };
        relax(&mut spread, &free, around);
        let mut distances = self.distances(&seam, &free, neighbours, &twins);

        let is_border = group.iter().all(|piece| self.one_sidedness(piece, &seam, neighbours) > ONE_SIDED);
        if is_border {
            group.iter().for_each(|piece| self.square_off(piece, &seam, neighbours, &mut spread, &mut distances));
        }
        let mut rise = rise.try_normalize(1e-9).unwrap_or_else(Vector3::z);
        let out = rise;
        rise *= STEEPNESS * self.slack(group, &spread);
        if self.form.kind == FigureKind::Table {
            rise.z *= RISE_ON_A_TABLE;
        }
        for vertex in vertices {
            let (base, onwards) = (spread[vertex].xyz(), spread[vertex].fixed_rows::<3>(4).try_normalize(1e-9));
            let lift: Vector3<f64> = onwards.filter(|_| is_border).unwrap_or(rise) * distances[vertex];
            self.laid[vertex] = Some(Laid { at: (base + lift).into(), out, level: spread[vertex][3] + lift.y });
        }
        parted.into_iter().for_each(|(vertex, laid)| self.laid[vertex] = Some(laid));
    }

    /// For each vertex, how far it is from the mean of its neighbours if its piece slants as its seams do. That is nothing
    /// within the cloth, and at a hem it is what keeps the hem from shrinking back.
    fn slants(
        &self,
        group: &[&MeshedPiece],
        seam: &[usize],
        spread: &[Spread],
        neighbours: &[Vec<usize>],
    ) -> Vec<Spread> {
        let (flat, mut slants) = (&self.mesh.flat, vec![Spread::zeros(); spread.len()]);
        for piece in group {
            let own: Vec<_> = seam.iter().copied().filter(|vertex| piece.vertices.contains(vertex)).collect();
            let middle = own.iter().map(|&vertex| flat[vertex].coords).sum::<Vector2<f64>>() / own.len() as f64;
            let offset = |vertex: usize| flat[vertex].coords - middle;
            let scatter: Matrix2<f64> = own.iter().map(|&vertex| offset(vertex) * offset(vertex).transpose()).sum();
            // A straight seam says nothing of the slant across it.
            let Some(inverse) = (scatter + 1e-3 * scatter.trace() * Matrix2::identity()).try_inverse() else {
                continue;
            };
            let slant =
                own.iter().map(|&vertex| spread[vertex] * offset(vertex).transpose()).sum::<SMatrix<f64, 7, 2>>()
                    * inverse;
            for vertex in piece.vertices.clone() {
                let away = neighbours[vertex].iter().map(|&near| flat[vertex] - flat[near]).sum::<Vector2<f64>>();
                slants[vertex] = slant * away / neighbours[vertex].len() as f64;
            }
        }
        slants
    }

    /// Gives each vertex of a border the values of the nearest place on its seam, so that a cuff keeps its girth.
    fn square_off(
        &self,
        piece: &MeshedPiece,
        seam: &[usize],
        neighbours: &[Vec<usize>],
        spread: &mut [Spread],
        distances: &mut [f64],
    ) {
        let flat = &self.mesh.flat;
        let own = seam.iter().filter(|vertex| piece.vertices.contains(vertex));
        let steps =
            own.flat_map(|&a| neighbours[a].iter().filter(move |&&b| a < b && seam.contains(&b)).map(move |&b| (a, b)));
        let steps: Vec<_> = steps.collect();
        for vertex in piece.vertices.clone().filter(|vertex| !seam.contains(vertex)) {
            let feet = steps.iter().map(|&(a, b)| {
                let step = flat[b] - flat[a];
                let along = ((flat[vertex] - flat[a]).dot(&step) / step.norm_squared()).clamp(0.0, 1.0);
                ((flat[a] + along * step - flat[vertex]).norm(), a, b, along)
            });
            if let Some((distance, a, b, along)) = feet.min_by(|one, other| one.0.total_cmp(&other.0)) {
                (distances[vertex], spread[vertex]) = (distance, spread[a].lerp(&spread[b], along));
            }
        }
    }

    /// How far each free vertex is from the seams, through the cloth.
    fn distances(&self, seam: &[usize], free: &[usize], neighbours: &[Vec<usize>], twins: &[Vec<usize>]) -> Vec<f64> {
        let (flat, mut distances) = (&self.mesh.flat, vec![f64::INFINITY; self.laid.len()]);
        seam.iter().for_each(|&vertex| distances[vertex] = 0.0);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &vertex in free.iter().chain(free.iter().rev()) {
                let by_cloth =
                    neighbours[vertex].iter().map(|&near| distances[near] + (flat[near] - flat[vertex]).norm());
                let shortest =
                    by_cloth.chain(twins[vertex].iter().map(|&twin| distances[twin])).fold(distances[vertex], f64::min);
                has_changed |= shortest < std::mem::replace(&mut distances[vertex], shortest);
            }
        }
        distances
    }

    /// 1 where the piece's seams all face one way on the flat, and 0 where they face each other.
    fn one_sidedness(&self, piece: &MeshedPiece, seam: &[usize], neighbours: &[Vec<usize>]) -> f64 {
        let flat = &self.mesh.flat;
        let inwards = |&vertex: &usize| {
            neighbours[vertex].iter().map(|&near| flat[near] - flat[vertex]).sum::<Vector2<f64>>().normalize()
        };
        let facings: Vec<_> = seam.iter().filter(|vertex| piece.vertices.contains(vertex)).map(inwards).collect();
        if facings.is_empty() { 1.0 } else { facings.iter().sum::<Vector2<f64>>().norm() / facings.len() as f64 }
    }

    /// The slope that would give the pieces their true area, from 0 where they already have it to 1 where they have none.
    fn slack(&self, group: &[&MeshedPiece], spread: &[Spread]) -> f64 {
        let (mut spanned, mut whole) = (0.0, 0.0);
        for corners in group.iter().flat_map(|piece| &self.mesh.triangles[piece.triangles.clone()]) {
            let ([a, b, c], [p, q, r]) =
                (corners.map(|k| spread[k as usize].xyz()), corners.map(|k| self.mesh.flat[k as usize]));
            spanned += (b - a).cross(&(c - a)).norm();
            whole += (q - p).perp(&(r - p));
        }
        (1.0 - (spanned / whole).powi(2)).max(0.0).sqrt()
    }
}

/// Makes each free value the mean of those around it, as a soap film spans a wire.
fn relax<I: Iterator<Item = (usize, Spread)>>(values: &mut [Spread], free: &[usize], around: impl Fn(usize) -> I) {
    for _ in 0..MOST_SWEEPS {
        let mut furthest = 0.0_f64;
        for &vertex in free {
            let (sum, count) = around(vertex)
                .fold((Spread::zeros(), 0.0), |(sum, count), (near, slant)| (sum + values[near] + slant, count + 1.0));
            let change = sum / count - values[vertex];
            values[vertex] += RELAXATION * change;
            furthest = furthest.max(change.xyz().amax());
        }
        if furthest < SETTLED_M {
            return;
        }
    }
}
