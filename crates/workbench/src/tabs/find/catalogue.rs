//! The catalogue as a table that sorts and filters.

use selvedge_project::records::Fragment;
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::catalogue::{Catalogue, Query};
use selvedge_workflow::group;

use crate::egui::{self, Rect, Sense, Ui, vec2};
use crate::session::Session;
use crate::theme;

const ROW_HEIGHT: f32 = 22.0;
const POINTS_A_LETTER: f32 = 7.2;
const WIDTHS: [f32; 2] = [64.0, 260.0];

#[derive(Default)]
pub struct CatalogueView {
    pub query: Query,
    pub is_grouping_out_of_date: bool,
    /// A column, and whether it runs downwards.
    order: Option<(usize, bool)>,
    revision: Option<i64>,
    catalogue: Catalogue,
    /// Those that have anything in them, each with its width.
    columns: Vec<(usize, f32)>,
    rows: Vec<usize>,
    rows_from: Option<(Query, Option<(usize, bool)>)>,
}

impl CatalogueView {
    /// The fragments that pass the search and the filters, in the table's order.
    pub fn listed(&mut self, snapshot: &Snapshot) -> Vec<Id<Fragment>> {
        if self.revision.replace(snapshot.revision()) != Some(snapshot.revision()) {
            (self.catalogue, self.rows_from) = (Catalogue::of(snapshot), None);
            self.is_grouping_out_of_date = group::is_out_of_date(snapshot);
            self.columns = (0..self.catalogue.headings.len())
                .filter_map(|column| Some((column, self.width_of(column)?)))
                .collect();
            let is_shown =
                |heading: &String| self.columns.iter().any(|(column, _)| self.catalogue.headings[*column] == *heading);
            self.query.filters.retain(|heading, _| is_shown(heading));
        }
        let wanted = Some((self.query.clone(), self.order));
        if self.rows_from != wanted {
            (self.rows, self.rows_from) = (self.catalogue.matching(&self.query), wanted);
            self.order
                .into_iter()
                .for_each(|(column, is_descending)| self.catalogue.sort(&mut self.rows, column, is_descending));
        }
        let mut seen = std::collections::BTreeSet::new();
        self.rows.iter().map(|&row| self.catalogue.rows[row].fragment).filter(|&id| seen.insert(id)).collect()
    }

    fn width_of(&self, column: usize) -> Option<f32> {
        let longest = self
            .catalogue
            .rows
            .iter()
            .map(|row| row.cells[column].text.chars().count())
            .max()
            .filter(|&letters| letters > 0)?;
        let letters = longest.max(self.catalogue.headings[column].chars().count() + 3);
        Some((14.0 + POINTS_A_LETTER * letters as f32).clamp(WIDTHS[0], WIDTHS[1]))
    }

    pub fn is_narrowed(&self) -> bool {
        self.rows.len() < self.catalogue.rows.len()
    }

    /// Returns whether a fragment was opened.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, listed: &[Id<Fragment>]) -> bool {
        let mut is_opened = false;
        egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            ui.set_min_width(self.columns.iter().map(|(_, width)| width).sum());
            ui.horizontal(|ui| {
                self.columns.clone().into_iter().for_each(|(column, width)| self.heading(ui, column, width))
            });
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
                rows.for_each(|at| is_opened |= self.row(ui, session, at, listed));
            });
        });
        is_opened
    }

    fn heading(&mut self, ui: &mut Ui, column: usize, width: f32) {
        let heading = self.catalogue.headings[column].clone();
        let (rect, _) = ui.allocate_exact_size(vec2(width, 52.0), Sense::hover());
        let (name, filter) = rect.shrink(2.0).split_top_bottom_at_fraction(0.5);
        let is_descending = self.order.filter(|order| order.0 == column).map(|order| order.1);
        let arrow = is_descending.map_or("", |is_descending| if is_descending { "⏷" } else { "⏶" });
        let button = egui::Button::new(egui::RichText::new(&heading).size(13.0))
            .right_text(arrow)
            .frame_when_inactive(false)
            .truncate();
        if ui.place(name, button).on_hover_text("Click to sort").clicked() {
            self.order = Some((column, is_descending == Some(false)));
        }
        let mut typed = self.query.filters.get(&heading).cloned().unwrap_or_default();
        let field = ui.place(filter, egui::TextEdit::singleline(&mut typed).id_salt(&heading).hint_text("Filter"));
        field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, format!("Filter {heading}")));
        if field.on_hover_text("Some text or, for numbers and dates: >12, <12, 10 to 14").changed() {
            self.query.filters.insert(heading, typed);
        }
    }

    fn row(&self, ui: &mut Ui, session: &mut Session, at: usize, listed: &[Id<Fragment>]) -> bool {
        let row = &self.catalogue.rows[self.rows[at]];
        let (rect, mut response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let is_selected = session.selection.fragments.contains(&row.fragment);
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::WidgetType::Button,
                true,
                is_selected,
                format!("Row of {}", row.cells[0].text),
            )
        });
        ui.painter().rect_filled(
            rect,
            0.0,
            if is_selected { theme::ACCENT } else { [theme::PANEL, theme::BAR][at % 2] },
        );
        let mut left = rect.left();
        for &(column, width) in &self.columns {
            let (cell, text) = (Rect::from_x_y_ranges(left..=left + width, rect.y_range()), &row.cells[column].text);
            let is_cut = ui.is_rect_visible(cell)
                && theme::paint_line(ui.painter(), cell.shrink2(vec2(8.0, 3.0)), text, 13.0, theme::TEXT);
            if is_cut && response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
                response = response.on_hover_text_at_pointer(text);
            }
            left += width;
        }
        if response.clicked() {
            session.selection.click(row.fragment, ui.input(|input| input.modifiers), listed);
        }
        response.double_clicked()
    }
}
