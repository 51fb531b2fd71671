//! A PLY header: which elements follow, and what each of their properties means.

use selvedge_geometry::Unit;

use crate::scan::words::{declared_unit, statement};
use crate::scan::{cut_short, splat};
use crate::{Cause, text_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return None,
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    X,
    Y,
    Z,
    NormalX,
    NormalY,
    NormalZ,
    Red,
    Green,
    Blue,
    U,
    V,
    Texture,
    Corners,
    CornerUvs,
    Other,
}

impl Role {
    pub const COUNT: usize = Self::Other as usize + 1;

    fn named(name: &str) -> Self {
        match name {
            "x" => Self::X,
            "y" => Self::Y,
            "z" => Self::Z,
            "nx" | "normal_x" => Self::NormalX,
            "ny" | "normal_y" => Self::NormalY,
            "nz" | "normal_z" => Self::NormalZ,
            "red" | "r" | "diffuse_red" => Self::Red,
            "green" | "g" | "diffuse_green" => Self::Green,
            "blue" | "b" | "diffuse_blue" => Self::Blue,
            "u" | "s" | "texture_u" | "texture_s" | "tu" => Self::U,
            "v" | "t" | "texture_v" | "texture_t" | "tv" => Self::V,
            "texnumber" | "texture_index" => Self::Texture,
            "vertex_indices" | "vertex_index" => Self::Corners,
            "texcoord" | "texcoords" | "texture_coordinates" | "uv" | "uvs" => Self::CornerUvs,
            _ => Self::Other,
        }
    }
}

pub struct Property {
    pub role: Role,
    pub scalar: Scalar,
    /// For a list, how its length is stored.
    pub length: Option<Scalar>,
}

pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    pub fn scalar_of(&self, role: Role) -> Option<Scalar> {
        self.properties.iter().find(|property| property.role == role).map(|property| property.scalar)
    }

    pub fn has(&self, roles: &[Role]) -> bool {
        roles.iter().all(|&role| self.scalar_of(role).is_some())
    }
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    pub textures: Vec<String>,
    pub unit: Option<Unit>,
}

impl Header {
    /// The header, and the bytes that follow it.
    pub fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Cause> {
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), unit: None };
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let first_line = bytes.iter().take(64).position(is_break).unwrap_or(0);
        if !text_of(&bytes[..first_line]).trim().eq_ignore_ascii_case("ply") {
            return Err(Cause::damaged("it does not begin with \"ply\", so it is not a PLY file"));
        }
        // A binary body may begin with a line feed, so the first line shows how the last one ends.
        let is_windows = bytes[first_line..].starts_with(b"\r\n");
        let mut read = 0;
        for line in bytes.split_inclusive(is_break) {
            read += line.len();
            let line = text_of(line);
            match statement(&line) {
                ("end_header", _) => {
                    let is_half_read = is_windows && bytes[read - 1..].starts_with(b"\r\n");
                    return Ok((header, &bytes[read + usize::from(is_half_read)..]));
                }
                ("comment" | "obj_info", rest) => header.note(rest),
                (keyword @ ("format" | "element" | "property"), rest) => header.declare(keyword, rest)?,
                _ => {}
            }
        }
        Err(cut_short())
    }

    fn note(&mut self, comment: &str) {
        match statement(comment) {
            (keyword, name) if keyword.eq_ignore_ascii_case("TextureFile") => self.textures.push(name.to_owned()),
            _ => self.unit = self.unit.or_else(|| declared_unit(comment)),
        }
    }

    fn declare(&mut self, keyword: &str, rest: &str) -> Result<(), Cause> {
        let unclear = || Cause::damaged(format!("its header has a line that makes no sense: \"{keyword} {rest:.60}\""));
        let lower = rest.to_ascii_lowercase();
        let scalar = |name| Scalar::named(name).ok_or_else(unclear);
        let (length, kind, name) = match (keyword, &lower.split_ascii_whitespace().collect::<Vec<_>>()[..]) {
            ("format", [encoding, ..]) => {
                self.encoding = match *encoding {
                    "ascii" => Encoding::Text,
                    "binary_little_endian" => Encoding::LittleEndian,
                    "binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(unclear()),
                };
                return Ok(());
            }
            ("element", [name, count, ..]) => {
                let count = count.parse().map_err(|_| unclear())?;
                self.elements.push(Element { name: (*name).to_owned(), count, properties: Vec::new() });
                return Ok(());
            }
            ("property", [_, "f_dc_0" | "packed_position"]) => return Err(splat()),
            ("property", ["list", length, kind, name, ..]) => (Some(scalar(length)?), *kind, *name),
            ("property", [kind, name, ..]) => (None, *kind, *name),
            _ => return Err(unclear()),
        };
        let property = Property { role: Role::named(name), scalar: scalar(kind)?, length };
        self.elements.last_mut().ok_or_else(unclear)?.properties.push(property);
        Ok(())
    }
}
