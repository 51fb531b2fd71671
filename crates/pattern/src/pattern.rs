use crate::{Belt, Edge, EdgeId, Ids, Piece, PieceId, Pin, Place, Seam, SeamId, Side};

/// A garment, or several worn together, as flat pieces and what joins them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    pub name: String,
    /// The name of the fabric of every piece that names none.
    pub fabric: Option<String>,
    pub pieces: Vec<Piece>,
    pub seams: Vec<Seam>,
    pub belts: Vec<Belt>,
    pub pins: Vec<Pin>,
    pub ids: Ids,
}

impl Pattern {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Adds a piece with straight edges. Edge `k` runs from corner `k` to the next.
    pub fn add_polygon(&mut self, name: &str, corners: &[[f64; 2]]) -> &mut Piece {
        self.pieces.push_mut(Piece::polygon(&mut self.ids, name, corners))
    }

    /// Sews two sides together, start to start.
    pub fn sew(&mut self, one: impl Into<Side>, other: impl Into<Side>) -> &mut Seam {
        self.seams.push_mut(Seam::new(self.ids.seam(), one, other))
    }

    pub fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.id == id)
    }

    pub fn seam(&self, id: SeamId) -> Option<&Seam> {
        self.seams.iter().find(|seam| seam.id == id)
    }

    /// An edge's piece and line.
    pub fn edge(&self, id: EdgeId) -> Option<(&Piece, &Edge)> {
        self.pieces.iter().find_map(|piece| Some((piece, piece.edges().find(|(found, _)| *found == id)?.1)))
    }

    /// A side's length once its pleats are folded. A missing edge counts for nothing.
    pub fn sewn_length(&self, side: &Side) -> f64 {
        let lengths = side.stretches.iter().map(|stretch| self.length_of(stretch));
        lengths.sum::<f64>() - side.pleats.iter().map(|pleat| 2.0 * pleat.depth_m).sum::<f64>()
    }

    /// The pieces that have no place, and that no run of seams joins to one that has.
    pub fn loose_pieces(&self) -> impl Iterator<Item = &Piece> {
        let sewn = |seam: &Seam| seam.stretches().filter_map(|s| Some(self.edge(s.edge)?.0.id)).collect::<Vec<_>>();
        let mut seams: Vec<_> = self.seams.iter().map(sewn).collect();
        let mut held: Vec<_> =
            self.pieces.iter().filter(|piece| piece.place != Place::None).map(|piece| piece.id).collect();
        while let Some(next) = seams.iter().position(|pieces| pieces.iter().any(|piece| held.contains(piece))) {
            held.extend(seams.swap_remove(next));
        }
        self.pieces.iter().filter(move |piece| !held.contains(&piece.id))
    }

    /// Whether the two differ in nothing but evidence, lines that are only drawn, where pieces lie on the sheet, and
    /// names other than those of belts.
    pub fn hangs_like(&self, other: &Self) -> bool {
        let bare = |pattern: &Self| {
            let mut bare = Self { name: String::new(), ..pattern.clone() };
            for piece in &mut bare.pieces {
                (piece.name, piece.evidence, piece.marks, piece.folds, piece.on_sheet) = Default::default();
                piece.lines_mut().for_each(|line| line.name.clear());
            }
            bare.pins.iter_mut().for_each(|pin| pin.name.clear());
            bare.seams.iter_mut().for_each(|seam| (seam.evidence, seam.name, seam.gathered) = Default::default());
            bare.belts.iter_mut().for_each(|belt| belt.evidence = Default::default());
            bare
        };
        bare(self) == bare(other)
    }

    /// All the cloth in the pieces, with halves on the fold opened out.
    pub fn area(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.area() * if piece.on_fold.is_some() { 2.0 } else { 1.0 }).sum()
    }
}
