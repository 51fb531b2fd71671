//! A garment's flat pattern, with its fragments where they lie.

use nalgebra::{Matrix3, Point2};
use selvedge_formats::dossier::Figure;
use selvedge_imaging::render::cover_triangle;
use selvedge_imaging::{Mask, collage};
use selvedge_pattern::Standing;
use selvedge_project::records::Outfit;

use super::plate::{INK, Pen, Plate};
use crate::laying::{Dressing, Laid};
use crate::sheet::Sheet;
use crate::{Result, Work, WorkError, evidence, outfit};

const CAPTION: &str = "The flat pattern. Pieces and seams are coloured by how well they are known. The line on each piece is its warp, and a dashed one is a fold.";

/// Of the garment at `index`, counted from the innermost. `None` where it has no pieces.
pub fn figure(work: &Work, outfit: &Outfit, index: usize, dressing: &Dressing) -> Result<Option<Figure>> {
    let (sheet, draft) = (Sheet::of(work, outfit, index)?, outfit::draft(work, &outfit.garments[index])?);
    let pattern = draft.pattern().opened_out();
    let outlines = sheet.pieces.iter().flat_map(|piece| piece.cuts.iter().flatten().copied());
    let Some(mut plate) = Plate::round(outlines, true) else { return Ok(None) };
    let (columns, rows) = (0..plate.canvas.width() as usize, 0..plate.canvas.height() as usize);
    for piece in &sheet.pieces {
        let [red, green, blue] =
            evidence::pale(pattern.piece(piece.id).map_or(Standing::Conjectured, |piece| piece.evidence.standing));
        for corners in &piece.fill {
            cover_triangle(
                corners.map(|corner| plate.place(&corner).cast()),
                columns.clone(),
                rows.clone(),
                |x, y, _| {
                    plate.canvas.put_pixel(x as u32, y as u32, [red, green, blue, u8::MAX].into());
                },
            );
        }
        plate.draw(piece.cuts.iter().cloned().chain([piece.grain.to_vec()]), INK, Pen::Fine);
        plate.draw(piece.folds.iter().cloned(), INK, Pen::Dashed);
    }
    for (id, lines) in &sheet.seams {
        let standing = pattern.seam(*id).map_or(Standing::Conjectured, |seam| seam.evidence.standing);
        plate.draw(lines.iter().cloned(), evidence::colour(standing), Pen::Bold);
    }
    for laid in dressing.laid.iter().filter(|laid| laid.garment == index) {
        work.progress.check()?;
        lay(work, &mut plate, laid, &sheet)?;
    }
    for piece in &sheet.pieces {
        let width = piece.bounds[1].x - piece.bounds[0].x;
        plate.label(&nalgebra::center(&piece.grain[0], &piece.grain[1]), &piece.name, width);
    }
    plate.finish(true, CAPTION.to_owned()).map(Some)
}

/// Each part of it on the piece that it lies on.
fn lay(work: &Work, plate: &mut Plate, laid: &Laid, sheet: &Sheet) -> Result<()> {
    let flat = laid.fragment.recipe.as_ref().ok_or(WorkError::Gone)?.flat(work)?;
    for (number, part) in laid.parts.iter().enumerate() {
        let sheet_from_pixels =
            Matrix3::new_translation(&sheet.offset_of(part.piece).ok_or(WorkError::Gone)?) * part.piece_from_pixels;
        let within = Mask::within(flat.mask.width(), flat.mask.height(), &part.triangles).intersection(&flat.mask);
        collage::paste(&mut plate.canvas, (&flat.picture, &within), &(plate.canvas_from_plane * sheet_from_pixels));
        let middle: Option<Point2<f64>> = within.centroid().filter(|_| number == 0);
        middle
            .into_iter()
            .for_each(|middle| plate.label(&sheet_from_pixels.transform_point(&middle), &laid.name, f64::INFINITY));
    }
    Ok(())
}
