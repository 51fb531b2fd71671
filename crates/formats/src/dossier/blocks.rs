//! What a section is made of.

use maud::{Markup, Render, html};

use super::{BarChart, Figure, LineChart, css_colour};

pub enum Block {
    Heading(String),
    Paragraph(String),
    /// Small print, such as a method.
    Remark(String),
    /// A headline, and its grounds.
    Finding(String, String),
    Cautions(Vec<String>),
    /// Names and values. One with no value is passed over.
    Facts(Vec<(String, String)>),
    Table(Table),
    /// Side by side.
    Figures(Vec<Figure>),
    Cards(Vec<Card>),
    /// What colours mean.
    Key(Vec<(String, [u8; 3])>),
    Bars(BarChart),
    Lines(LineChart),
    /// Kept on one page where they fit.
    Together(Vec<Block>),
}

/// An entry in the catalogue.
pub struct Card {
    pub title: String,
    pub figures: Vec<Figure>,
    pub blocks: Vec<Block>,
}

/// The first cell of a row is its heading. A column that is empty throughout is passed over.
#[derive(Default)]
pub struct Table {
    pub caption: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How far each row is indented, where the rows are a tree.
    pub indents: Vec<usize>,
}

impl Table {
    pub fn new(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            headings: headings.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
            ..Self::default()
        }
    }

    fn column(&self, at: usize) -> impl Iterator<Item = &String> {
        self.rows.iter().filter_map(move |row| row.get(at)).filter(|cell| !cell.is_empty())
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        let is_number = |cell: &String| cell.chars().all(|letter| letter.is_ascii_digit() || ".,/%–".contains(letter));
        let filled = (1..self.headings.len()).filter(|&at| self.column(at).next().is_some());
        let columns: Vec<_> = filled.map(|at| (at, self.column(at).all(is_number))).collect();
        html! {
            @if !self.rows.is_empty() {
                div.scrolls.narrow[!self.caption.is_empty() && columns.len() <= 3] { table {
                    @if !self.caption.is_empty() { caption { (self.caption) } }
                    thead { tr {
                        th scope="col" { (self.headings.first().map_or("", String::as_str)) }
                        @for &(at, is_number) in &columns { th.number[is_number] scope="col" { (self.headings[at]) } }
                    } }
                    tbody { @for (number, row) in self.rows.iter().enumerate() {
                        @let indent = self.indents.get(number).copied();
                        tr.main[indent == Some(0)] {
                            th scope="row" style=[indent.map(|by| format!("padding-left:{by}em"))] { (row.first().map_or("", String::as_str)) }
                            @for &(at, is_number) in &columns { td.number[is_number] { (row.get(at).map_or("", String::as_str)) } }
                        }
                    } }
                } }
            }
        }
    }
}

impl Render for Block {
    fn render(&self) -> Markup {
        html! {
            @match self {
                Self::Heading(text) => h3 { (text) },
                Self::Paragraph(text) => @if !text.is_empty() { p dir="auto" { (text) } },
                Self::Remark(text) => @if !text.is_empty() { p.remark { (text) } },
                Self::Finding(headline, grounds) => div.finding { strong { (headline) } p { (grounds) } },
                Self::Cautions(all) => @if !all.is_empty() { ul.cautions { @for caution in all { li { (caution) } } } },
                Self::Facts(all) => dl {
                    @for (name, value) in all.iter().filter(|(_, value)| !value.is_empty()) { dt { (name) } dd { (value) } }
                },
                Self::Table(table) => (table),
                Self::Figures(all) => @if !all.is_empty() { div.figures { @for figure in all { (figure) } } },
                Self::Cards(all) => div.cards { @for card in all {
                    article {
                        h4 { (card.title) }
                        div.figures { @for figure in &card.figures { (figure) } }
                        @for block in &card.blocks { (block) }
                    }
                } },
                Self::Key(entries) => (key(entries)),
                Self::Bars(chart) => (chart),
                Self::Lines(chart) => (chart),
                Self::Together(blocks) => div.together { @for block in blocks { (block) } },
            }
        }
    }
}

pub(super) fn key(entries: &[(String, [u8; 3])]) -> Markup {
    html! {
        ul.key { @for (name, colour) in entries { li { i style={ "background:" (css_colour(*colour)) } {} (name) } } }
    }
}
