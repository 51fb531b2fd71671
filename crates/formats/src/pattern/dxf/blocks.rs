//! Follows a file's entities through its blocks, and says what each line is for.

use std::collections::HashMap;

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_pattern::{Curve, Edge};

use super::LAYERS;
use super::geometry::edges_of;
use super::records::{File, Record};
use super::text::{unescaped, unformatted, value_of};
use crate::Cause;
use crate::pattern::drawing::{Drawing, MOST_EDGES, Name, Role, Stroke, through, too_many_edges};

/// Deeper than this, blocks are taken to hold themselves.
const DEEPEST_BLOCK: usize = 24;

pub(super) struct Reader<'a> {
    file: &'a File<'a>,
    /// Some programs give many blocks one name, and insert it as many times: the blocks, and how often it was met.
    blocks: HashMap<String, (Vec<&'a Record<'a>>, usize)>,
    /// The owner of each layer's name.
    layers: HashMap<&'a str, usize>,
    /// Whether the layers have the trade's meanings.
    pub trade: bool,
    /// Counts every entity and edge, since blocks can multiply a small file without end.
    work: usize,
}

/// What an entity takes from the blocks round it.
#[derive(Clone)]
struct Context<'a> {
    placement: Matrix3<f64>,
    names: Vec<Name>,
    /// Stands in for layer 0.
    layer: &'a str,
}

impl Context<'_> {
    fn top() -> Self {
        Self { placement: Matrix3::identity(), names: Vec::new(), layer: "0" }
    }
}

fn name_of(block: &Record) -> String {
    unescaped(block.text(2))
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File) -> Self {
        let mut blocks = HashMap::<_, (Vec<_>, _)>::new();
        file.blocks.iter().for_each(|block| blocks.entry(name_of(block).to_uppercase()).or_default().0.push(block));
        // A CAD program keeps each dimension and hatching in a block whose name starts with a star.
        let bounded = |block: &Record| {
            !name_of(block).starts_with('*')
                && block.parts.iter().any(|part| part.kind != "ENDBLK" && part.layer().parse() == Ok(1))
        };
        Self { file, blocks, layers: HashMap::new(), trade: file.blocks.iter().any(bounded), work: 0 }
    }

    /// One for a plain drawing. For the trade's, one for each block of the sample size.
    pub fn drawings(&mut self, warnings: &mut Vec<String>) -> Result<Vec<Drawing>, Cause> {
        if !self.trade {
            let mut drawing = Drawing::default();
            self.file.entities.iter().try_for_each(|entity| self.draw(entity, &Context::top(), &mut drawing))?;
            return Ok(vec![drawing]);
        }
        let (file, in_place) = (self.file, Record::default());
        let loose =
            file.entities.iter().filter(|entity| entity.kind != "POINT" && !edges_of(entity).is_empty()).count();
        if loose > 0 {
            warnings.push(format!(
                "it is taken as AAMA or ASTM, since a block draws on layer 1, so lines in no block are left out: there are {loose}"
            ));
        }
        let inserts = file.entities.iter().filter(|entity| entity.kind == "INSERT");
        let mut placed =
            inserts.map(|insert| Ok((self.block_for(insert)?, insert))).collect::<Result<Vec<_>, Cause>>()?;
        if placed.is_empty() {
            placed.extend(file.blocks.iter().map(|block| (block, &in_place)));
        }
        let size_of = |block: &Record| value_of("size", &block.parts).map(|size| size.to_uppercase());
        let sizes: Vec<String> = placed.iter().filter_map(|(block, _)| size_of(block)).collect();
        let sample = value_of("sample size", &file.entities).map(|size| size.to_uppercase());
        let size = sample.filter(|sample| sizes.contains(sample)).or_else(|| sizes.first().cloned());
        if let Some(size) = size.as_ref().filter(|size| sizes.iter().any(|other| other != *size)) {
            warnings.push(format!("it holds several sizes, of which only {size} is read"));
        }
        placed.retain(|(block, _)| size_of(block).is_none() || size_of(block) == size);
        let piece = |(block, insert)| {
            let mut drawing = Drawing::default();
            self.insert(block, insert, &Context::top(), &mut drawing).map(|()| drawing)
        };
        placed.into_iter().map(piece).collect()
    }

    fn block_for(&mut self, insert: &Record) -> Result<&'a Record<'a>, Cause> {
        let missing =
            || Cause::damaged(format!("it inserts the block \"{}\", which it does not hold", name_of(insert)));
        let (blocks, met) = self.blocks.get_mut(&name_of(insert).to_uppercase()).ok_or_else(missing)?;
        *met += 1;
        Ok(blocks[(*met - 1) % blocks.len()])
    }

    fn spend(&mut self, work: usize) -> Result<(), Cause> {
        self.work += work;
        if self.work > MOST_EDGES { Err(too_many_edges()) } else { Ok(()) }
    }

    fn insert(
        &mut self,
        block: &'a Record,
        insert: &Record,
        outer: &Context<'a>,
        drawing: &mut Drawing,
    ) -> Result<(), Cause> {
        if outer.names.len() > DEEPEST_BLOCK {
            return Err(Cause::damaged(format!("the block \"{}\" holds itself", name_of(block))));
        }
        let stated = value_of("piece name", &block.parts).filter(|name| !name.is_empty());
        // A name that starts with a star was made up by the program.
        let text = stated.clone().or(Some(name_of(block)).filter(|name| !name.starts_with('*'))).unwrap_or_default();
        let repeats = |count, spacing| {
            (0..insert.number(count).max(1.0) as u32).map(move |at| f64::from(at) * insert.number(spacing))
        };
        for offset in repeats(71, 45).flat_map(|y| repeats(70, 44).map(move |x| Vector2::new(x, y))) {
            self.spend(1)?;
            let placement = outer.placement
                * Matrix3::new_nonuniform_scaling(&Vector2::new(insert.facing(), 1.0))
                * Matrix3::new_translation(&insert.point(10).coords)
                * Matrix3::new_rotation(insert.number(50).to_radians())
                * Matrix3::new_translation(&offset)
                * Matrix3::new_nonuniform_scaling(&Vector2::new(insert.number_or(41, 1.0), insert.number_or(42, 1.0)))
                * Matrix3::new_translation(&-block.point(10).coords);
            let name = Name { owner: self.work, stated: stated.is_some(), text: text.clone() };
            let inner = Context { placement, names: [&[name], &outer.names[..]].concat(), layer: outer.layer };
            block.parts.iter().try_for_each(|entity| self.draw(entity, &inner, drawing))?;
        }
        Ok(())
    }

    fn draw(&mut self, entity: &'a Record, context: &Context<'a>, drawing: &mut Drawing) -> Result<(), Cause> {
        let edges = edges_of(entity);
        self.spend(1 + edges.len())?;
        let layer = if matches!(entity.layer(), "0" | "") { context.layer } else { entity.layer() };
        let at = context.placement.transform_point(&entity.point(10));
        let (invisible, on_paper) = (entity.number(60) != 0.0, entity.number(67) != 0.0);
        match entity.kind {
            _ if invisible || on_paper => {}
            "TEXT" => drawing.labels.push((unescaped(entity.text(1)), at)),
            "MTEXT" => {
                drawing.labels.push((unformatted(&entity.texts(3).chain(entity.texts(1)).collect::<String>()), at))
            }
            "INSERT" => {
                let block = self.block_for(entity)?;
                self.insert(block, entity, &Context { layer, ..context.clone() }, drawing)?;
            }
            _ if !edges.is_empty() => {
                let line_type = entity.text(6).trim().to_uppercase().replace("BYLAYER", "");
                let mut names = context.names.clone();
                let role = self.role(layer, &line_type, &names);
                if !self.trade {
                    let owner = *self.layers.entry(layer).or_insert(self.work);
                    names.push(Name { owner, text: unescaped(layer), stated: false });
                }
                let edges = edges.iter().flat_map(|edge| placed(edge, &context.placement)).collect();
                drawing.strokes.push(Stroke { edges, role, pen: format!("{layer} {line_type}"), names });
            }
            _ => {}
        }
        Ok(())
    }

    fn role(&self, layer: &str, line_type: &str, blocks: &[Name]) -> Role {
        if Role::named([line_type]) == Some(Role::Fold) {
            Role::Fold
        } else if self.trade {
            let known = LAYERS.iter().find(|(number, _)| layer.parse() == Ok(*number));
            known.map_or(Role::Furniture, |(_, role)| *role)
        } else {
            Role::named(blocks.iter().map(|block| block.text.as_str()).chain([layer])).unwrap_or(Role::Unknown)
        }
    }
}

/// An arc that is stretched more one way than the other is an arc no longer.
fn placed(edge: &Edge, placement: &Matrix3<f64>) -> Option<Edge> {
    let [x, y] = [Vector2::x(), Vector2::y()].map(|axis| placement.transform_vector(&axis));
    let keeps_circles = (x.norm() - y.norm()).abs().max(x.dot(&y).abs() / x.norm()) < 1e-9 * x.norm();
    let place = |point: Point2<f64>| placement.transform_point(&point);
    match edge.curve {
        Curve::Arc(_) if !keeps_circles => Some(through(edge.track().points())?.mapped(place)),
        _ => Some(edge.mapped(place)),
    }
}
