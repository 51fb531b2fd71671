//! Chooses each piece's name from what its file calls it and what is written on it.

use std::collections::HashMap;

use super::nest::Found;
use super::printable;

/// What drawing programs call things that nobody has named, before a number.
const UNNAMED: [&str; 12] =
    ["path", "rect", "rectangle", "circle", "ellipse", "polygon", "polyline", "group", "layer", "use", "svg", "xmlid"];

/// The name of a shape, group, block or layer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    /// Tells apart things of the same name.
    pub owner: usize,
    pub text: String,
    /// The file says that this is a piece's name, so it is taken as it stands.
    pub stated: bool,
}

pub(super) fn names(pieces: &[Found]) -> Vec<String> {
    let mut holders = HashMap::<usize, usize>::new();
    pieces.iter().flat_map(|piece| &piece.names).for_each(|name| *holders.entry(name.owner).or_default() += 1);
    let mut uses = HashMap::<String, usize>::new();
    let name_of = |(index, piece): (usize, &Found)| {
        // A group that holds several pieces names none of them.
        let mut own = piece.names.iter().filter(|name| holders[&name.owner] == 1);
        if let Some(name) = own.clone().find(|name| name.stated) {
            return printable(&name.text);
        }
        let mut written = piece.labels.iter().filter(|text| text.chars().any(char::is_alphabetic));
        let guess = match own.find(|name| is_meaningful(&name.text)) {
            // Text that repeats part of a machine's id is that id's readable form.
            Some(id) => (written
                .filter(|text| text.len() > 2 && id.text.to_lowercase().contains(&text.to_lowercase())))
            .max_by_key(|text| text.len())
            .or(Some(&id.text)),
            None => written.next(),
        };
        let guess = guess.map_or_else(|| format!("piece {}", index + 1), |text| printable(text));
        let count = uses.entry(guess.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { guess } else { format!("{guess} {count}") }
    };
    pieces.iter().enumerate().map(name_of).collect()
}

fn is_meaningful(name: &str) -> bool {
    let letters = name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let numbered = name.contains(|letter: char| letter.is_ascii_digit());
    !(letters.is_empty() || UNNAMED.contains(&letters.as_str()) || (numbered && letters.len() < 3))
}
