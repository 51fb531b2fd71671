//! What an SVG's markup says beyond its geometry: names, classes, text and units.
//!
//! usvg resolves the geometry and keeps only ids. So every element is given an id by which to find its markup again,
//! and every text a stand-in path that shows where it ends up.

use std::collections::HashMap;
use std::ops::Range;

use usvg::roxmltree::{Document, Node};

use super::NAME_ATTRIBUTE;
use super::write::escaped;
use crate::pattern::drawing::{Name, Role};

const DRAWN: [&str; 10] = ["g", "a", "use", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

#[derive(Default)]
pub(super) struct Markup {
    pub role: Option<Role>,
    pub class: String,
    pub name: Option<Name>,
    /// For the stand-in of a text.
    pub text: Option<String>,
}

/// The text to give to usvg, and the markup of each id in it.
pub(super) fn annotated(document: &Document) -> (String, HashMap<String, Markup>) {
    let (source, root) = (document.input_text(), document.root_element());
    let (mut markup, mut edits) = (HashMap::new(), Vec::<(Range<usize>, String)>::new());
    // What an entity expands to has no place of its own in the text.
    let in_place = |node: &Node| node.is_element() && node.range().start > root.range().start;
    for (index, node) in root.descendants().filter(in_place).enumerate() {
        let (start, made_up) = (node.range().start, format!("selvedge.{index}"));
        let tag_length =
            source[start..].find(|letter: char| letter.is_whitespace() || "/>".contains(letter)).unwrap_or(0);
        match node.tag_name().name() {
            // Arrowheads are no part of the lines that bear them.
            "marker" => edits.push((node.range(), String::new())),
            "text" => {
                edits.push((start..start, stand_in(node, &made_up)));
                markup.insert(made_up, Markup { text: Some(first_line(node)), ..Markup::default() });
            }
            tag if DRAWN.contains(&tag) => {
                if !node.has_attribute("id") {
                    edits.push((start + tag_length..start + tag_length, format!(" id=\"{made_up}\"")));
                }
                markup.entry(node.attribute("id").map_or(made_up, str::to_owned)).or_insert(markup_of(node));
            }
            _ => {}
        }
    }
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            text.extend([&source[done..range.start], &replacement]);
            done = range.end;
        }
    }
    (text + &source[done..], markup)
}

/// In whatever namespace.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn title(node: Node) -> Option<String> {
    Some(node.children().find(|child| child.has_tag_name("title"))?.text()?.trim().to_owned())
}

fn markup_of(node: Node) -> Markup {
    let class = node.attribute("class").unwrap_or_default();
    let stated = attribute(node, NAME_ATTRIBUTE).map(str::to_owned).or_else(|| title(node));
    let given = attribute(node, "label").or(node.attribute("id"));
    let cited =
        ["href", "marker-start", "marker-end"].into_iter().filter_map(|name| attribute(node, name)?.split('#').nth(1));
    // An element of the class "piece" may be called anything, even "fold".
    let is_piece = class.split_whitespace().any(|word| word == "piece");
    let role =
        Role::named(class.split_whitespace().chain(cited).chain(given).chain(stated.as_deref())).filter(|_| !is_piece);
    let name = match (stated, given) {
        _ if role.is_some() => None,
        (Some(text), _) => Some(Name { owner: 0, text, stated: is_piece }),
        (None, given) => given.map(|text| Name { owner: 0, text: text.to_owned(), stated: false }),
    };
    Markup { role, class: class.to_owned(), name, text: None }
}

fn stand_in(text: Node, id: &str) -> String {
    let first = |name: &str| {
        let list = text.descendants().find_map(|node| node.attribute(name))?;
        list.split([' ', ',']).next()?.trim_end_matches("px").parse::<f64>().ok()
    };
    let (x, y) = (first("x").unwrap_or(0.0), first("y").unwrap_or(0.0));
    let transform = escaped(text.attribute("transform").unwrap_or_default());
    format!(r#"<path xmlns="http://www.w3.org/2000/svg" id="{id}" transform="{transform}" d="M{x} {y}h1v1"/>"#)
}

fn first_line(text: Node) -> String {
    let on_path = text.children().any(|child| child.has_tag_name("textPath"));
    let mut lines = text.descendants().filter(Node::is_text).filter_map(|node| node.text()).map(str::trim);
    lines.find(|line| !line.is_empty() && !on_path).unwrap_or_default().to_owned()
}

/// Whether the drawing's width or height is a length on paper.
pub(super) fn has_true_size(root: Node) -> bool {
    let sides = ["width", "height"].into_iter().filter_map(|side| root.attribute(side));
    sides.into_iter().any(|side| ["mm", "cm", "in", "pt", "pc"].iter().any(|unit| side.trim().ends_with(unit)))
}
