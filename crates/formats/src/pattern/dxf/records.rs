//! DXF's structure: pairs of lines, a group code and its value, gathered into entities and blocks.
//!
//! The garment trade's files hold codes that the standard lacks and blocks that share a name, so nothing is checked
//! here but what is needed.

use nalgebra::Point2;

use crate::Cause;

/// An entity, a block's head, or the header.
#[derive(Clone, Debug, Default)]
pub(super) struct Record<'a> {
    pub kind: &'a str,
    pub pairs: Vec<(u16, &'a str)>,
    /// A polyline's vertices, or a block's entities.
    pub parts: Vec<Record<'a>>,
}

impl<'a> Record<'a> {
    pub fn texts(&self, code: u16) -> impl Iterator<Item = &'a str> {
        self.pairs.iter().filter(move |pair| pair.0 == code).map(|pair| pair.1)
    }

    pub fn text(&self, code: u16) -> &'a str {
        self.texts(code).next().unwrap_or_default()
    }

    pub fn numbers(&self, code: u16) -> impl Iterator<Item = f64> {
        self.texts(code).filter_map(number)
    }

    pub fn number_or(&self, code: u16, default: f64) -> f64 {
        self.numbers(code).next().unwrap_or(default)
    }

    pub fn number(&self, code: u16) -> f64 {
        self.number_or(code, 0.0)
    }

    /// `code` is that of x, and y's is ten more.
    pub fn point(&self, code: u16) -> Point2<f64> {
        Point2::new(self.number(code), self.number(code + 10))
    }

    pub fn points(&self, code: u16) -> Vec<Point2<f64>> {
        self.numbers(code).zip(self.numbers(code + 10)).map(|(x, y)| Point2::new(x, y)).collect()
    }

    pub fn has_flag(&self, flags: u32) -> bool {
        self.number(70) as u32 & flags != 0
    }

    pub fn layer(&self) -> &'a str {
        self.text(8).trim()
    }

    /// -1 for an entity seen from below, as mirroring leaves it, whose x axis is reversed.
    pub fn facing(&self) -> f64 {
        self.number_or(230, 1.0).signum()
    }
}

/// A program set to a language with decimal commas may write them.
pub(super) fn number(value: &str) -> Option<f64> {
    value
        .trim()
        .parse()
        .or_else(|_| value.trim().replace(',', ".").parse())
        .ok()
        .filter(|number: &f64| number.is_finite())
}

#[derive(Default)]
pub(super) struct File<'a> {
    pub header: Record<'a>,
    pub blocks: Vec<Record<'a>>,
    pub entities: Vec<Record<'a>>,
}

impl<'a> File<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Cause> {
        let (mut file, mut section) = (Self::default(), "");
        for record in records(text)? {
            let list = match (record.kind, section) {
                ("SECTION", _) => {
                    section = record.text(2).trim();
                    if section == "HEADER" {
                        file.header = record;
                    }
                    continue;
                }
                ("BLOCK", "BLOCKS") => Some(&mut file.blocks),
                (_, "BLOCKS") => file.blocks.last_mut().map(|block| &mut block.parts),
                (_, "ENTITIES") => Some(&mut file.entities),
                _ => None,
            };
            let list = match record.kind {
                "VERTEX" => list.and_then(|list| list.last_mut()).map(|polyline| &mut polyline.parts),
                _ => list,
            };
            if let Some(list) = list {
                list.push(record);
            }
        }
        Ok(file)
    }

    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.header.pairs.array_windows().find(|[key, _]| key.1.trim() == name).map(|[_, value]| value.1.trim())
    }
}

fn records(text: &str) -> Result<Vec<Record<'_>>, Cause> {
    let cut_short = || Cause::damaged("it is cut short: a DXF file ends with EOF");
    if !text.contains("EOF") {
        return Err(cut_short());
    }
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    let mut records: Vec<Record> = Vec::new();
    while let (Some((line, code)), Some((_, value))) = (lines.find(|(_, code)| !code.trim().is_empty()), lines.next()) {
        let fault = |line: usize, found: &str, wanted: &str| {
            Cause::damaged(format!("line {line} has \"{:.40}\" where DXF needs {wanted}", found.trim()))
        };
        match code.trim().parse().map_err(|_| fault(line, code, "a group code"))? {
            0 if value.trim() == "EOF" => return Ok(records),
            0 => records.push(Record { kind: value.trim(), ..Record::default() }),
            10..=11 | 20..=21 | 40..=45 | 50..=51 | 70..=71 if number(value).is_none() && is_drawn(records.last()) => {
                return Err(fault(line + 1, value, "a number"));
            }
            code => records.last_mut().into_iter().for_each(|record| record.pairs.push((code, value))),
        }
    }
    Err(cut_short())
}

/// The header's extents are often infinite, and do not matter.
fn is_drawn(record: Option<&Record>) -> bool {
    record.is_some_and(|record| !matches!(record.kind, "SECTION" | "VPORT" | "LAYOUT"))
}
