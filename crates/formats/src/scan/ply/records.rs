//! The records of a PLY body, in any of its three encodings, cut into blocks that can be read side by side.

use rayon::prelude::*;

use super::header::{Element, Encoding, Property, Role, Scalar};
use crate::Cause;
use crate::scan::cut_short;
use crate::scan::words::number;

pub const BLOCK_RECORDS: usize = 1 << 13;

/// One vertex or face.
#[derive(Default)]
pub struct Record {
    scalars: [f64; Role::COUNT],
    /// Negative ones become too large to be a vertex.
    pub corners: Vec<u32>,
    pub corner_uvs: Vec<f32>,
}

impl Record {
    pub fn get<const N: usize>(&self, roles: [Role; N]) -> [f64; N] {
        roles.map(|role| self.scalars[role as usize])
    }
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    bytes: &'a [u8],
    encoding: Encoding,
    element: &'a Element,
    count: usize,
}

/// Takes all of an element's records off the front of `body`. Nothing is allocated for records that are not there.
pub fn blocks<'a>(body: &mut &'a [u8], element: &'a Element, encoding: Encoding) -> Result<Vec<Block<'a>>, Cause> {
    if element.properties.is_empty() {
        return Ok(Vec::new());
    }
    let block = |first: usize| {
        let mut block = Block { bytes: body, encoding, element, count: BLOCK_RECORDS.min(element.count - first) };
        (block.bytes, *body) = body.split_at(body.len() - block.skip().ok_or_else(cut_short)?.len());
        Ok(block)
    };
    (0..element.count).step_by(BLOCK_RECORDS).map(block).collect()
}

/// Takes faces off the front of `body` if they are as most scanners write them: triangles of 32-bit indices alone.
pub fn bare_triangles(body: &mut &[u8], element: &Element, encoding: Encoding) -> Option<Vec<[u32; 3]>> {
    let [Property { scalar: Scalar::I32 | Scalar::U32, length: Some(Scalar::U8), .. }] = element.properties[..] else {
        return None;
    };
    let (records, rest) = body.split_at_checked(13 * element.count).filter(|_| encoding == Encoding::LittleEndian)?;
    let records = records.as_chunks::<13>().0;
    if element.name != "face"
        || !records.par_chunks(BLOCK_RECORDS).all(|block| block.iter().all(|record| record[0] == 3))
    {
        return None;
    }
    *body = rest;
    Some(
        records
            .par_iter()
            .map(|record| [0, 1, 2].map(|at| u32::from_le_bytes(record[1..].as_chunks().0[at])))
            .collect(),
    )
}

impl<'a> Block<'a> {
    pub fn first(self, count: usize) -> Self {
        Self { count: self.count.min(count), ..self }
    }

    pub fn for_each(mut self, mut take: impl FnMut(&Record)) -> Result<(), Cause> {
        let mut record = Record::default();
        let element = self.element;
        for _ in 0..self.count {
            let read = if self.encoding == Encoding::Text {
                let line = self.line().and_then(|line| str::from_utf8(line).ok());
                let mut words = line.unwrap_or_default().split_ascii_whitespace();
                fill(&mut record, element, |_| number(words.next()?))
            } else {
                fill(&mut record, element, |scalar| self.binary(scalar))
            };
            let faulty =
                || format!("a {} lacks numbers that the header promises: the file may be cut short", element.name);
            read.ok_or_else(|| Cause::damaged(faulty()))?;
            take(&record);
        }
        Ok(())
    }

    /// Fills `values` from three properties, if the block is little-endian and they lie side by side as `scalar`s.
    pub fn copy_triples<T, const BYTES: usize>(
        self,
        roles: [Role; 3],
        scalar: Scalar,
        values: &mut [T],
        convert: impl Fn([u8; BYTES]) -> T,
    ) -> Option<()> {
        let properties = &self.element.properties;
        let is_fixed = self.encoding == Encoding::LittleEndian && properties.iter().all(|each| each.length.is_none());
        let is_triple =
            |three: &[Property]| three.iter().zip(roles).all(|(each, role)| (each.role, each.scalar) == (role, scalar));
        let first = properties.windows(3).position(is_triple).filter(|_| is_fixed)?;
        let offset = properties[..first].iter().map(|each| each.scalar.bytes()).sum();
        for (value, record) in values.iter_mut().zip(self.bytes.chunks_exact(self.bytes.len() / self.count)) {
            *value = convert(*record[offset..].first_chunk()?);
        }
        Some(())
    }

    /// What follows the block's records.
    fn skip(mut self) -> Option<&'a [u8]> {
        let properties = &self.element.properties;
        if self.encoding == Encoding::Text {
            (0..self.count).try_for_each(|_| self.line().map(drop))?;
        } else if properties.iter().all(|property| property.length.is_none()) {
            return self.bytes.get(self.count * properties.iter().map(|each| each.scalar.bytes()).sum::<usize>()..);
        } else {
            for _ in 0..self.count {
                for property in properties {
                    let length = property.length.map_or(Some(1.0), |length| self.binary(length))? as u32;
                    self.bytes = self.bytes.get(length as usize * property.scalar.bytes()..)?;
                }
            }
        }
        Some(self.bytes)
    }

    /// The next line that holds a record.
    fn line(&mut self) -> Option<&'a [u8]> {
        loop {
            let rest = self.bytes.trim_ascii_start();
            let line = rest.split(|byte| matches!(byte, b'\n' | b'\r')).next().filter(|line| !line.is_empty())?;
            self.bytes = &rest[line.len()..];
            if !line.starts_with(b"comment") && !line.starts_with(b"#") {
                return Some(line);
            }
        }
    }

    #[inline(always)]
    fn binary(&mut self, scalar: Scalar) -> Option<f64> {
        Some(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    /// The next value's bytes, the lowest first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&(mut value), rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        if self.encoding == Encoding::BigEndian {
            value.reverse();
        }
        Some(value)
    }
}

#[inline(always)]
fn fill(record: &mut Record, element: &Element, mut next: impl FnMut(Scalar) -> Option<f64>) -> Option<()> {
    record.corners.clear();
    record.corner_uvs.clear();
    for property in &element.properties {
        let Some(length) = property.length else {
            record.scalars[property.role as usize] = next(property.scalar)?;
            continue;
        };
        for _ in 0..next(length)? as u32 {
            let value = next(property.scalar)?;
            match property.role {
                Role::Corners => record.corners.push(if value >= 0.0 { value as u32 } else { u32::MAX }),
                Role::CornerUvs => record.corner_uvs.push(value as f32),
                _ => {}
            }
        }
    }
    Some(())
}
