//! One garment over another.

use crate::{Pattern, Pin};

impl Pattern {
    /// Both garments as one pattern, with this one outermost. `under` keeps its ids, and each keeps its fabrics.
    pub fn over(&self, under: &Self) -> Self {
        let mut outer = self.clone();
        outer.renumber_after(under.ids.last);
        let above = under.layers().max().map_or(0, |top| top.saturating_add(1));
        let rise = above.saturating_sub(self.layers().min().unwrap_or(0));
        let pieces = outer.pieces.iter_mut().map(|piece| (&mut piece.layer, &mut piece.fabric));
        for (layer, fabric) in pieces.chain(outer.belts.iter_mut().map(|belt| (&mut belt.layer, &mut belt.fabric))) {
            *layer = layer.saturating_add(rise);
            *fabric = fabric.take().or_else(|| self.fabric.clone());
        }
        let mut both = Self { name: format!("{} over {}", self.name, under.name), ids: outer.ids, ..under.clone() };
        both.pieces.extend(outer.pieces);
        both.seams.extend(outer.seams);
        both.belts.extend(outer.belts);
        both.pins.extend(outer.pins);
        both
    }

    fn layers(&self) -> impl Iterator<Item = i32> {
        self.pieces.iter().map(|piece| piece.layer).chain(self.belts.iter().map(|belt| belt.layer))
    }

    fn renumber_after(&mut self, last: u32) {
        let shift = |id: &mut u32| *id = id.saturating_add(last);
        for piece in &mut self.pieces {
            shift(&mut piece.id.0);
            let closed = piece.outline.iter_mut().chain(piece.holes.iter_mut().flatten()).map(|edge| &mut edge.id);
            let lips = piece.slits.iter_mut().flat_map(|slit| [&mut slit.line.id, &mut slit.right_lip]);
            closed.chain(lips).chain(&mut piece.on_fold).for_each(|id| shift(&mut id.0));
        }
        for seam in &mut self.seams {
            shift(&mut seam.id.0);
            seam.stretches_mut().for_each(|stretch| shift(&mut stretch.edge.0));
        }
        self.pins.iter_mut().flat_map(Pin::spots_mut).for_each(|spot| shift(&mut spot.piece.0));
        shift(&mut self.ids.last);
    }
}
