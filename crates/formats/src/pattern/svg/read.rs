use std::collections::HashMap;

use nalgebra::Point2;
use selvedge_geometry::Unit;
use selvedge_pattern::{Curve, Edge, Pattern};
use usvg::roxmltree::{self, Document, ParsingOptions};
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{Group, ImageHrefResolver, Node, Options, Path, Resolvers, Transform, Tree};

use super::source::{Markup, annotated, has_true_size};
use crate::pattern::drawing::{Drawing, INCH_M, MOST_EDGES, Name, Role, Stroke, pattern_of, span, too_many_edges};
use crate::{Cause, text_of};

/// The pixel of CSS, in which usvg gives every length.
const PIXEL_M: f64 = INCH_M / 96.0;

/// `unit` is what a pixel means in a drawing that has no size on paper.
pub(crate) fn parse(name: &str, bytes: &[u8], unit: Option<Unit>) -> Result<(Pattern, Vec<String>), Cause> {
    let text = text_of(bytes);
    if text.trim().is_empty() {
        return Err(Cause::Empty);
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim(), options).map_err(|error| not_xml(&text, &error))?;
    if !document.root_element().has_tag_name("svg") {
        return Err(Cause::damaged("it is not an SVG drawing"));
    }
    if let Some(number) = wild_number(&document) {
        return Err(Cause::damaged(format!("a shape in it reaches to {number:.20}, further than any drawing does")));
    }
    let (source, markup) = annotated(&document);
    // Pictures are never opened: a drawing must not make the program read the files that it names.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = Tree::from_str(&source, &Options::default(), &Resolvers { image_href });
    let tree = tree.map_err(|error| Cause::damaged(format!("it is not valid SVG: {error}")))?;

    let mut warnings = Vec::new();
    let pixel_m = match unit {
        _ if has_true_size(document.root_element()) => PIXEL_M,
        Some(unit) => unit.metres(),
        None => {
            // Illustrator's pixel is the printer's point.
            let per_inch = if text.contains("Adobe Illustrator") { 72.0 } else { 96.0 };
            let width_cm = 100.0 * f64::from(tree.size().width()) * INCH_M / per_inch;
            warnings.push(format!(
                "it states no unit: {per_inch} pixels an inch assumed, which makes it {width_cm:.1} cm wide"
            ));
            INCH_M / per_inch
        }
    };
    let height = tree.size().height().into();
    let mut reader = Reader { markup, pixel_m, height, drawing: Drawing::default(), elements: 0, edges: 0 };
    reader.group(tree.root(), &Context { transform: Transform::identity(), role: None, names: Vec::new() })?;
    Ok((pattern_of(name, vec![reader.drawing], &mut warnings)?, warnings))
}

/// usvg cuts an arc into more curves the larger it is, without limit.
fn wild_number<'a>(document: &'a Document) -> Option<&'a str> {
    const LARGEST: f64 = 1e12;
    let sizes = document.descendants().flat_map(|node| ["d", "r", "rx", "ry"].map(|name| node.attribute(name)));
    let is_gap = |letter: char| !(letter.is_ascii_digit() || "eE+.".contains(letter));
    let mut words = sizes.flatten().flat_map(|text| text.split(is_gap));
    words.find(|word| word.parse::<f64>().is_ok_and(|number| number > LARGEST))
}

fn not_xml(text: &str, error: &roxmltree::Error) -> Cause {
    if text.contains("<svg") && !text.contains("</svg") {
        Cause::damaged("it is cut short: an SVG file ends with </svg>")
    } else {
        Cause::damaged(format!("it is not valid SVG: {error}"))
    }
}

struct Reader {
    markup: HashMap<String, Markup>,
    pixel_m: f64,
    height: f64,
    drawing: Drawing,
    elements: usize,
    edges: usize,
}

/// What an element takes from the groups round it.
#[derive(Clone)]
struct Context {
    transform: Transform,
    role: Option<Role>,
    names: Vec<Name>,
}

impl Reader {
    fn entering(&mut self, id: &str, outer: &Context) -> Context {
        let mut inner = outer.clone();
        self.elements += 1;
        if let Some(markup) = self.markup.get(id) {
            inner.role = markup.role.or(outer.role);
            inner.names.splice(..0, markup.name.clone().map(|name| Name { owner: self.elements, ..name }));
        }
        inner
    }

    fn group(&mut self, group: &Group, outer: &Context) -> Result<(), Cause> {
        let context =
            Context { transform: outer.transform.pre_concat(group.transform()), ..self.entering(group.id(), outer) };
        group.children().iter().try_for_each(|child| match child {
            Node::Group(group) => self.group(group, &context),
            Node::Path(path) => self.path(path, group.id(), &context),
            _ => Ok(()),
        })
    }

    fn path(&mut self, path: &Path, parent_id: &str, outer: &Context) -> Result<(), Cause> {
        self.edges += path.data().len();
        if self.edges > MOST_EDGES {
            return Err(too_many_edges());
        }
        let Context { transform, role, names } = self.entering(path.id(), outer);
        let place = |point: Point| {
            let Transform { sx, kx, ky, sy, tx, ty } = transform;
            let [x, y] = [[sx, kx, tx], [ky, sy, ty]]
                .map(|row| row.map(f64::from))
                .map(|[a, b, c]| a * f64::from(point.x) + b * f64::from(point.y) + c);
            Point2::new(x, self.height - y) * self.pixel_m
        };
        let markup = self.markup.get(path.id()).or_else(|| self.markup.get(parent_id));
        if let Some(text) = markup.and_then(|markup| markup.text.clone()) {
            self.drawing.labels.extend(path.data().points().first().map(|&start| (text, place(start))));
        } else if path.is_visible() {
            let look = path.stroke().map(|stroke| (stroke.paint(), stroke.width(), stroke.dasharray()));
            let pen = format!("{} {look:?}", markup.map_or("", |markup| &markup.class));
            let role = role.unwrap_or(Role::Unknown);
            let strokes = subpaths(path, place).into_iter().map(|edges| Stroke {
                edges,
                role,
                pen: pen.clone(),
                names: names.clone(),
            });
            self.drawing.strokes.extend(strokes.collect::<Vec<_>>());
        }
        Ok(())
    }
}

fn subpaths(path: &Path, place: impl Fn(Point) -> Point2<f64>) -> Vec<Vec<Edge>> {
    let mut subpaths: Vec<Vec<Edge>> = Vec::new();
    let (mut first, mut pen) = (Point2::origin(), Point2::origin());
    for segment in path.data().segments() {
        let (end, curve) = match segment {
            PathSegment::MoveTo(to) => {
                (first, pen) = (place(to), place(to));
                subpaths.push(Vec::new());
                continue;
            }
            PathSegment::LineTo(to) => (place(to), Curve::Straight),
            PathSegment::QuadTo(control, to) => (place(to), Curve::Quadratic(place(control))),
            PathSegment::CubicTo(a, b, to) => (place(to), Curve::Cubic(place(a), place(b))),
            PathSegment::Close if pen == first => continue,
            PathSegment::Close => (first, Curve::Straight),
        };
        if let Some(edges) = subpaths.last_mut() {
            edges.push(span(std::mem::replace(&mut pen, end), end, curve));
        }
    }
    subpaths.retain(|edges| !edges.is_empty());
    subpaths
}
