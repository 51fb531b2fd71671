//! Cuts the sheet into A4 pages that overlap, after a first page with a map and a test square.

use kurbo::{Affine, Circle, Line, Point, Rect, Shape, Size, Vec2};
use nalgebra::{Point2, Vector2};

use super::Document;
use super::canvas::Canvas;
use crate::Cause;
use crate::pattern::drawing::{Label, Role, Sheet};

const PAGE_M: Size = Size::new(0.21, 0.297);
/// The part of a page that is its own. Its corners are the registration marks.
const FRAME_M: Rect = Rect::new(0.015, 0.018, 0.195, 0.278);
/// The drawing runs on this far beyond the frame, so neighbours overlap by twice as much.
const BLEED_M: f64 = 0.005;
const MARK_M: f64 = 0.004;
const TEST_SQUARE_M: Rect = Rect::new(0.015, 0.018, 0.115, 0.118);
const MAP_M: Rect = Rect::new(0.015, 0.128, 0.195, 0.262);
/// Two hundred square metres.
const MOST_TILES: usize = 4300;

struct Tile {
    /// From the top left.
    row: u32,
    column: u32,
    /// On the sheet.
    area: Rect,
    pieces: Vec<usize>,
}

impl Tile {
    /// As in a spreadsheet: the column's letters, and the row's number.
    fn name(&self) -> String {
        let places = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
        format!("{}{}", letters.iter().rev().collect::<String>(), self.row + 1)
    }
}

pub(super) fn draw(sheet: &Sheet, document: &mut Document) -> Result<(), Cause> {
    let tiles = tiles(sheet)?;
    let page = Vector2::new(PAGE_M.width, PAGE_M.height);
    document.page(page, |canvas| draw_guide(canvas, sheet, &tiles));
    tiles.iter().for_each(|tile| document.page(page, |canvas| draw_tile(canvas, sheet, tile, &tiles)));
    Ok(())
}

/// Those that show some of a piece.
fn tiles(sheet: &Sheet) -> Result<Vec<Tile>, Cause> {
    let (columns, rows) = ((sheet.size.x / FRAME_M.width()).ceil(), (sheet.size.y / FRAME_M.height()).ceil());
    if columns * rows > MOST_TILES as f64 {
        return Err(Cause::unsupported(format!("it would take more than {MOST_TILES} A4 pages: write it on one page")));
    }
    let tile = |row: u32, column: u32| {
        let corner = (f64::from(column) * FRAME_M.width(), sheet.size.y - f64::from(row + 1) * FRAME_M.height());
        let area = FRAME_M.with_origin(corner);
        Tile {
            row,
            column,
            area,
            pieces: (0..sheet.pieces.len()).filter(|&at| sheet.pieces[at].reaches(area)).collect(),
        }
    };
    let all = (0..rows as u32).flat_map(|row| (0..columns as u32).map(move |column| tile(row, column)));
    Ok(all.filter(|tile| !tile.pieces.is_empty()).collect())
}

fn label(text: &str, at: Point, height: f64) -> Label {
    Label { text: text.to_owned(), at: Point2::new(at.x, at.y), height, angle: 0.0 }
}

/// Starts at `left`, and is made smaller if it would run past `right`.
fn line_of_text(canvas: &mut Canvas, text: &str, left: Point, right: f64, height: f64) {
    let mut label = label(text, left, height);
    label.height *= ((right - left.x) / label.width()).min(1.0);
    label.at.x += label.width() / 2.0;
    canvas.label(&label);
}

fn outline(canvas: &mut Canvas, role: Role, shape: impl Shape) {
    canvas.path(role, &shape.to_path(1e-6));
}

fn draw_guide(canvas: &mut Canvas, sheet: &Sheet, tiles: &[Tile]) {
    line_of_text(canvas, &sheet.name, Point::new(FRAME_M.x0, 0.272), FRAME_M.x1, 0.008);
    let all = tiles.iter().map(|tile| tile.area).reduce(|a, b| a.union(b)).unwrap_or(FRAME_M);
    let scale = (MAP_M.width() / all.width()).min(MAP_M.height() / all.height());
    let map =
        Affine::translate(MAP_M.center().to_vec2()) * Affine::scale(scale) * Affine::translate(-all.center().to_vec2());
    for tile in tiles {
        let area = map.transform_rect_bbox(tile.area);
        let height = (area.width() / 4.0).min(0.005);
        outline(canvas, Role::Mark, area);
        line_of_text(canvas, &tile.name(), Point::new(area.x0 + height / 4.0, area.y1 - height), area.x1, height);
    }
    let cuts = sheet
        .pieces
        .iter()
        .flat_map(|piece| &piece.strokes)
        .filter(|line| matches!(line.role, Role::Outline | Role::Cut));
    cuts.for_each(|line| canvas.path(line.role, &(map * line.path())));

    outline(canvas, Role::Furniture, TEST_SQUARE_M);
    canvas.label(&label("Test square: 10 cm by 10 cm", TEST_SQUARE_M.center(), 0.005));
    let count = format!("The pattern takes {} more pages.", tiles.len());
    let advice = [
        count.as_str(),
        "",
        "Print at actual size (100%), not to fit,",
        "and measure the square first.",
        "",
        "Trim each page's top and left edges on",
        "the grey line. Lay it over its neighbours",
        "so that the round marks meet.",
        "",
        "Black outlines are sewing lines: add",
        "seam allowances where none is drawn.",
        "Red lines are cuts, and blue ones folds.",
        "Edges with one number are sewn together.",
    ];
    for (line, text) in (1..).zip(advice).filter(|(_, text)| !text.is_empty()) {
        let left = Point::new(TEST_SQUARE_M.x1 + 0.008, TEST_SQUARE_M.y1 - 0.0055 * f64::from(line));
        line_of_text(canvas, text, left, PAGE_M.width, 0.0036);
    }
}

fn draw_tile(canvas: &mut Canvas, sheet: &Sheet, tile: &Tile, tiles: &[Tile]) {
    let window = FRAME_M.inflate(BLEED_M, BLEED_M);
    canvas.pieces(tile.pieces.iter().copied(), Affine::translate(FRAME_M.origin() - tile.area.origin()), Some(window));
    outline(canvas, Role::Mark, FRAME_M);
    for (x, y) in [FRAME_M.x0, FRAME_M.x1].into_iter().flat_map(|x| [(x, FRAME_M.y0), (x, FRAME_M.y1)]) {
        let corner = Point::new(x, y);
        outline(canvas, Role::Furniture, Circle::new(corner, MARK_M));
        for arm in [Vec2::new(BLEED_M, 0.0), Vec2::new(0.0, BLEED_M)] {
            outline(canvas, Role::Furniture, Line::new(corner - arm, corner + arm));
        }
    }
    line_of_text(
        canvas,
        &format!("{}   {}", tile.name(), sheet.name),
        Point::new(0.022, window.y1 + 0.002),
        0.095,
        0.005,
    );
    line_of_text(canvas, &tile.name(), Point::new(FRAME_M.x0 + 0.005, FRAME_M.y1 - 0.009), FRAME_M.x1, 0.005);
    for other in tiles.iter().filter(|other| other.row.abs_diff(tile.row) + other.column.abs_diff(tile.column) == 1) {
        let step = other.area.center() - tile.area.center();
        let at = FRAME_M.center() + step / 2.0 + step.normalize() * (BLEED_M + 0.002);
        let mut note = label(&format!("joins {}", other.name()), at, 0.003);
        note.angle = step.atan2() - std::f64::consts::FRAC_PI_2;
        if other.row > tile.row {
            (note.angle, note.at.y) = (0.0, at.y - 0.002);
        }
        canvas.label(&note);
    }
}
