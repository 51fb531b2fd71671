//! What dragging a part of the pattern does to it.

use nalgebra::{Point2, Vector2};
use selvedge_pattern::{Edge, EditError, Edited, Pattern, Stretch};

use super::{Aim, Part, Snapped, Snapping};
use crate::sheet::Sheet;

#[derive(Clone, Debug)]
pub struct Drag {
    pub part: Part,
    /// Of an edge that is being bent.
    handle: Option<usize>,
    /// Where the pointer took hold.
    from: Point2<f64>,
}

impl Drag {
    /// Of what is under the pointer. The handles of the selected edge come first.
    pub fn begin(pattern: &Pattern, sheet: &Sheet, aim: &Aim, selected: Option<&Part>) -> Option<Self> {
        let handles = selected.map(|part| Self::handles(pattern, sheet, part)).unwrap_or_default();
        let near = handles.iter().map(|handle| (handle - aim.place).norm()).enumerate();
        let handle = near.filter(|(_, gap)| *gap <= aim.reach_m).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at);
        let part = if handle.is_some() { selected?.clone() } else { aim.part(pattern, sheet)? };
        (!matches!(part, Part::Marks(_) | Part::Seam(_) | Part::Pin(_))).then_some(Self {
            part,
            handle,
            from: aim.place,
        })
    }

    /// The places on the sheet by which a selected edge is bent.
    pub fn handles(pattern: &Pattern, sheet: &Sheet, part: &Part) -> Vec<Point2<f64>> {
        let Part::Edge(stretch, _) = part else { return Vec::new() };
        let Some((piece, edge)) = pattern.edge(stretch.edge).filter(|(piece, _)| piece.on_fold != Some(stretch.edge))
        else {
            return Vec::new();
        };
        let offset = sheet.offset_of(piece.id).unwrap_or_default();
        edge.handles()
            .into_iter()
            .map(|at| if stretch.mirrored { piece.across_fold(at) } else { at } + offset)
            .collect()
    }

    pub fn summary(&self) -> &'static str {
        match (&self.part, self.handle) {
            (_, Some(_)) => "Bend an edge",
            (Part::Corner(..), _) => "Move a corner",
            (Part::Edge(..), _) => "Move an edge",
            (Part::Hole(_), _) => "Move a hole",
            _ => "Move a piece on the sheet",
        }
    }

    /// Where the point that was taken hold of goes, with the pointer at `place`.
    pub fn target(&self, pattern: &Pattern, sheet: &Sheet, place: Point2<f64>, snapping: Snapping) -> Snapped {
        let (held, by) = (self.held(pattern, sheet), place - self.from);
        match (&self.part, self.handle) {
            (Part::Corner(corner, _), _) => {
                let is_slit = pattern.edge(corner.edge).is_some_and(|(piece, _)| piece.chain_of(corner.edge).is_none());
                snapping.moved(sheet, held, held + by, is_slit)
            }
            _ => snapping.shifted(held, by),
        }
    }

    pub fn apply(&self, pattern: &mut Pattern, sheet: &Sheet, target: Point2<f64>) -> Edited {
        let held = self.held(pattern, sheet);
        let own = |pattern: &Pattern, stretch: &Stretch, place: Point2<f64>| {
            let piece = pattern.edge(stretch.edge).ok_or(EditError::Gone)?.0;
            let point = place - sheet.offset_of(piece.id).ok_or(EditError::Gone)?;
            Ok::<_, EditError>(if stretch.mirrored { piece.across_fold(point) } else { point })
        };
        match (&self.part, self.handle) {
            (Part::Edge(edge, _), Some(handle)) => pattern.bend_edge(edge.edge, handle, own(pattern, edge, target)?),
            (Part::Edge(edge, _), None) => {
                pattern.move_edge(edge.edge, own(pattern, edge, target)? - own(pattern, edge, held)?)
            }
            (&Part::Corner(corner, mirrored), _) => {
                pattern.move_corner(corner, own(pattern, &Stretch { mirrored, ..Stretch::along(corner.edge) }, target)?)
            }
            (&Part::Hole(edge), _) => {
                let chain = pattern.edge(edge).and_then(|(piece, _)| piece.chain_of(edge)).ok_or(EditError::Gone)?;
                pattern.fit_hole(edge, Edge::bounds_of(chain).map(|corner| corner + (target - held)))
            }
            (&Part::Piece(id), _) => {
                let offset: Vector2<f64> = sheet.offset_of(id).ok_or(EditError::Gone)?;
                pattern.piece_mut(id).map(|piece| piece.on_sheet = Some(offset + (target - held)))
            }
            _ => Ok(()),
        }
    }

    fn held(&self, pattern: &Pattern, sheet: &Sheet) -> Point2<f64> {
        let point = match (&self.part, self.handle) {
            (part, Some(handle)) => Self::handles(pattern, sheet, part).get(handle).copied(),
            (Part::Corner(..), _) => self.part.lines(pattern, sheet).first().map(|(_, line)| line[0]),
            _ => None,
        };
        point.unwrap_or(self.from)
    }
}
