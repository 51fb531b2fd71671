//! Every fragment, with its pictures and what is recorded and measured of it.

use std::collections::BTreeMap;

use selvedge_formats::dossier::{Block, Card, Figure};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fragment, Role};

use super::{capitalised, plate};
use crate::catalogue::{Catalogue, Row};
use crate::exhibit::{self, Disclosure};
use crate::{Result, Work, captures, input, still};

const PICTURES_A_FRAGMENT: usize = 3;
const PICTURE_PX: u32 = 640;
/// A larger find is shown by the thumbnails that the project keeps, so that its dossier stays quick and small.
const MOST_SHOWN_LARGE: usize = 100;
/// The catalogue's columns that anyone may see: for each line of an entry its name, its columns, what goes between
/// them and what after.
const PUBLIC: [(&str, &[&str], &str, &str); 13] = [
    ("Inventory number", &["Inventory number"], "", ""),
    ("Date", &["Date"], "", ""),
    ("Size", &["Length (cm)", "Width (cm)"], " × ", " cm"),
    ("Area", &["Area (cm²)"], "", " cm²"),
    ("Fibre", &["Fibre"], "", ""),
    ("Cloth", &["Group"], "", ""),
    ("Binding", &["Binding"], "", ""),
    ("Threads per cm", &["Threads per cm 1", "Threads per cm 2"], " × ", ""),
    ("Thread diameter", &["Diameter 1 (mm)", "Diameter 2 (mm)"], " and ", " mm"),
    ("Spin", &["Spin 1", "Spin 2"], " and ", ""),
    ("Of the weave", &["Weave remarks"], "", ""),
    ("Motifs", &["Motifs"], "", ""),
    ("Marked", &["Marks"], "", ""),
];

pub fn blocks(work: &Work, disclosure: Disclosure) -> Result<Vec<Block>> {
    let catalogue = Catalogue::of(&work.snapshot);
    let mut entries: Vec<_> = catalogue.rows.chunk_by(|a, b| a.fragment == b.fragment).collect();
    entries.sort_by_cached_key(|rows| input::natural_order(&rows[0].cells[0].text));
    let is_large = entries.len() <= MOST_SHOWN_LARGE;
    let pictures =
        work.each("Picturing the fragments", &entries, |work, rows| figures(work, rows[0].fragment, is_large))?;
    let mut cards = Vec::new();
    for (rows, figures) in entries.into_iter().zip(pictures) {
        let (id, fragment) = (rows[0].fragment, work.get(rows[0].fragment)?);
        let label = exhibit::label(&work.snapshot, Some(id));
        let mut facts =
            vec![("Title".to_owned(), if label.title == fragment.name { String::new() } else { label.title })];
        let own = captures::of(&work.snapshot, id);
        facts
            .extend(own.iter().all(|(_, one)| one.scale.is_none()).then(|| ("Scale".to_owned(), "Unknown".to_owned())));
        facts.extend(public(&catalogue, &rows[0]).into_iter().chain(disclosed(fragment, disclosure)));
        facts.extend([("Credit".to_owned(), label.credit), ("Licence".to_owned(), label.licence)]);
        let mut blocks = vec![Block::Remark(label.caption), Block::Facts(facts)];
        for region in &rows[1..] {
            blocks.extend([Block::Remark(region.cells[0].text.clone()), Block::Facts(public(&catalogue, region))]);
        }
        let doubts = own.into_iter().flat_map(|(_, capture)| crate::derived::cautions(&capture.source));
        blocks.push(Block::Cautions(doubts.map(capitalised).collect()));
        cards.push(Card { title: fragment.name.clone(), figures: figures.unwrap_or_default(), blocks });
    }
    let remark = Block::Remark("The pictures are not at one scale.".into());
    Ok(if cards.is_empty() { Vec::new() } else { vec![remark, Block::Cards(cards)] })
}

fn figures(work: &Work, fragment: Id<Fragment>, is_large: bool) -> Result<Vec<Figure>> {
    let all = captures::of(&work.snapshot, fragment);
    let figure = |&(id, capture): &(Id<Capture>, &Capture)| {
        let picture = if is_large {
            still::of_capture(work, &capture.source, PICTURE_PX)?
        } else {
            still::thumbnail(work, id, &capture.source)?
        };
        let caption = match capture.role {
            Role::Whole if captures::is_scan(capture) => "Scan",
            Role::Whole => "Photograph",
            role => captures::role_name(role),
        };
        plate::figure(&picture, caption)
    };
    all.iter().take(PICTURES_A_FRAGMENT).map(figure).collect()
}

fn public(catalogue: &Catalogue, row: &Row) -> Vec<(String, String)> {
    // A museum's own column may have the heading of one of ours, and comes later.
    let cells: BTreeMap<_, _> = catalogue.headings.iter().map(String::as_str).zip(&row.cells).rev().collect();
    let line = |(name, columns, between, after): (&str, &[&str], &str, &str)| {
        let texts = Vec::from_iter(
            columns
                .iter()
                .filter_map(|column| cells.get(column))
                .map(|cell| cell.text.as_str())
                .filter(|text| !text.is_empty()),
        );
        (!texts.is_empty()).then(|| (name.to_owned(), texts.join(between) + after))
    };
    PUBLIC.into_iter().filter_map(line).collect()
}

/// The other columns of a museum's list may hold either kind of secret, so they wait for both.
fn disclosed(fragment: &Fragment, Disclosure { findspots, notes }: Disclosure) -> Vec<(String, String)> {
    let own = [(findspots, "Findspot", &fragment.context), (notes, "Notes", &fragment.notes)];
    let listed = fragment.listed.iter().map(|(heading, text)| (findspots && notes, heading.as_str(), text));
    own.into_iter().chain(listed).filter(|one| one.0).map(|(_, name, text)| (name.to_owned(), text.clone())).collect()
}
