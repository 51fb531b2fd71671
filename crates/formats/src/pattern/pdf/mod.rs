//! PDF at true scale: one page as large as the pattern, or tiles for an office printer.

mod canvas;
mod fonts;
mod tiles;

use std::io::Write;

use kurbo::Affine;
use nalgebra::Vector2;
use pdf_writer::{Finish, Name, Pdf, Rect, Ref, TextStr};

use super::Paper;
use super::drawing::{INCH_M, Sheet};
use crate::Cause;
use canvas::Canvas;
use fonts::Fonts;

const POINTS_PER_M: f64 = 72.0 / INCH_M;
/// Readers refuse a page that measures more of its own units than this.
const LARGEST_PAGE: f64 = 14_400.0;

const CATALOGUE: Ref = Ref::new(1);
const PAGE_TREE: Ref = Ref::new(2);
const RESOURCES: Ref = Ref::new(3);

pub(super) fn write(sheet: &Sheet, paper: Paper, file: &mut dyn Write) -> Result<(), Cause> {
    let mut document = Document { pdf: Pdf::new(), next: Ref::new(4), pages: Vec::new(), fonts: Fonts::default() };
    // Each piece is drawn once, however many pages show it.
    let forms: Vec<Ref> = sheet.pieces.iter().map(|_| document.next.bump()).collect();
    for (piece, &id) in sheet.pieces.iter().zip(&forms) {
        let mut canvas = Canvas::new(&mut document.fonts);
        piece.strokes.iter().for_each(|stroke| canvas.stroke(stroke));
        piece.labels.iter().for_each(|label| canvas.label(label));
        let (content, bounds) = (canvas.finish(), piece.bounds.inflate(0.05, 0.05));
        let [left, bottom, right, top] = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(canvas::mm);
        document
            .pdf
            .form_xobject(id, &content)
            .bbox(Rect::new(left, bottom, right, top))
            .pair(Name(b"Resources"), RESOURCES);
    }
    match paper {
        Paper::Whole => document.page(sheet.size, |canvas| {
            let (bar, labels) = sheet.foot();
            canvas.pieces(0..sheet.pieces.len(), Affine::IDENTITY, None);
            canvas.stroke(&bar);
            labels.iter().for_each(|label| canvas.label(label));
        }),
        Paper::A4 => tiles::draw(sheet, &mut document)?,
    }
    Ok(file.write_all(&document.finish(&sheet.name, &forms))?)
}

struct Document {
    pdf: Pdf,
    next: Ref,
    pages: Vec<Ref>,
    fonts: Fonts,
}

impl Document {
    fn page(&mut self, size_m: Vector2<f64>, draw: impl FnOnce(&mut Canvas)) {
        let unit = (size_m.max() * POINTS_PER_M / LARGEST_PAGE).ceil();
        let mut canvas = Canvas::new(&mut self.fonts);
        canvas.scale(POINTS_PER_M / 1000.0 / unit);
        draw(&mut canvas);
        let (id, content) = (self.next.bump(), self.next.bump());
        self.pdf.stream(content, &canvas.finish());
        let size = (size_m * POINTS_PER_M / unit).cast::<f32>();
        let mut page = self.pdf.page(id);
        page.parent(PAGE_TREE).media_box(Rect::new(0.0, 0.0, size.x, size.y)).contents(content);
        page.user_unit(unit as f32).pair(Name(b"Resources"), RESOURCES);
        self.pages.push(id);
    }

    fn finish(mut self, title: &str, forms: &[Ref]) -> Vec<u8> {
        let fonts = self.fonts.write(&mut self.pdf, &mut self.next);
        let mut resources = self.pdf.indirect(RESOURCES).dict();
        resources.insert(Name(b"Font")).dict().pairs(fonts);
        let names: Vec<String> = (0..forms.len()).map(canvas::form_name).collect();
        resources
            .insert(Name(b"XObject"))
            .dict()
            .pairs(names.iter().zip(forms).map(|(name, id)| (Name(name.as_bytes()), *id)));
        resources.finish();
        self.pdf.pages(PAGE_TREE).count(self.pages.len() as i32).kids(self.pages);
        // Asks the print dialogue not to shrink the pages to fit.
        self.pdf.catalog(CATALOGUE).pages(PAGE_TREE).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
        self.pdf.document_info(self.next).title(TextStr(title)).creator(TextStr("Selvedge"));
        self.pdf.finish()
    }
}
