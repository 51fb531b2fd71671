//! A dossier as one HTML file that needs nothing else: no script, no font, no network.
//!
//! It is given as plain text and pictures, and all markup is made here, so whatever users have typed stays text.

mod blocks;
mod charts;
mod figure;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use blocks::{Block, Card, Table};
pub use charts::{Bar, BarChart, Line, LineChart, Stretch};
pub use figure::{Figure, Image, Mark};

use crate::{FormatError, write_whole};

const STYLE: &str = include_str!("style.css");
/// The browser too is told that the page fetches and runs nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub struct Dossier {
    pub title: String,
    /// What stands under the title, before the list of contents.
    pub cover: Vec<Block>,
    /// One that has no blocks is passed over.
    pub sections: Vec<Section>,
    pub colophon: String,
}

pub struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub fn write(path: &Path, dossier: &Dossier) -> Result<(), FormatError> {
    write_whole(path, |file| Ok(file.write_all(page(dossier).into_string().as_bytes())?))
}

fn page(Dossier { title, cover, sections, colophon }: &Dossier) -> Markup {
    let sections = || (1..).zip(sections.iter().filter(|section| !section.blocks.is_empty()));
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.kicker { "Dossier" }
                    h1 dir="auto" { (title) }
                    @for block in cover { (block) }
                    nav { ol { @for (number, section) in sections() { li { a href={ "#part-" (number) } { (section.title) } } } } }
                }
                @for (number, section) in sections() {
                    section id={ "part-" (number) } {
                        h2 { span { (number) } (section.title) }
                        @for block in &section.blocks { (block) }
                    }
                }
                footer { (colophon) }
            }
        }
    }
}

fn css_colour([red, green, blue]: [u8; 3]) -> String {
    format!("rgb({red},{green},{blue})")
}
