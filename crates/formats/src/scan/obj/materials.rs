//! MTL files. Only the diffuse colour and its picture are read: `d` and `Tr` are so often the wrong way round that
//! heeding them would hide scans.

use std::collections::HashMap;

use selvedge_geometry::Mesh;
use selvedge_imaging::Material;

use super::lines;
use super::survey::Survey;
use crate::scan::bundle::{Kind, Reader};
use crate::scan::words::{number, statement};
use crate::text_of;

#[derive(Clone, Default)]
struct Definition {
    colour: Option<[u8; 3]>,
    map: Option<Map>,
}

#[derive(Clone)]
struct Map {
    file: String,
    offset: [f32; 2],
    scale: [f32; 2],
}

/// The materials that the mesh uses. Their maps' offsets and scales are worked into its texture coordinates.
pub fn apply(survey: &Survey, mesh: &mut Mesh, reader: &mut Reader) -> Vec<Material> {
    let definitions = read_libraries(&survey.libraries, reader);
    if definitions.is_empty() {
        mesh.triangle_materials = Vec::new();
        return Vec::new();
    }
    let mut names: Vec<_> = survey.materials.iter().map(|(name, index)| (index, *name)).collect();
    names.sort_unstable();
    let sole = definitions.values().next().filter(|_| definitions.len() == 1 && names.len() == 1);
    let used: Vec<_> =
        names.iter().map(|(_, name)| definitions.get(*name).or(sole).cloned().unwrap_or_default()).collect();
    // Exporters name materials such as "None" that they never define, which matters only if a picture goes unused.
    let is_unused = |(name, definition): (&String, &Definition)| {
        definition.map.is_some() && !survey.materials.contains_key(&**name)
    };
    let undefined = names.iter().find(|(_, name)| !name.is_empty() && !definitions.contains_key(*name));
    if let Some((_, name)) = undefined.filter(|_| sole.is_none() && definitions.iter().any(is_unused)) {
        reader.warn(format!("the material \"{name}\" is not in the material file, so its faces have no texture"));
    }
    for triangle in 0..mesh.corner_uvs.len() {
        let map = used[mesh.material_of(triangle)].map.as_ref();
        if let Some(Map { offset, scale, .. }) = map.filter(|map| (map.offset, map.scale) != ([0.0; 2], [1.0; 2])) {
            let place = |[u, v]: [f32; 2]| [u * scale[0] + offset[0], 1.0 - ((1.0 - v) * scale[1] + offset[1])];
            mesh.corner_uvs[triangle] = mesh.corner_uvs[triangle].map(place);
        }
    }
    let material = |(&(_, name), definition): (&(_, &str), Definition)| {
        let texture = definition.map.as_ref().and_then(|map| reader.texture(&map.file));
        // Exporters leave a grey or black `Kd` beside captured colour, and do not mean it to darken that.
        let is_captured = definition.map.is_some() || !mesh.colours.is_empty();
        let is_tint = |&[red, green, blue]: &[u8; 3]| !is_captured || red != green || green != blue;
        Material { name: name.to_owned(), colour: definition.colour.filter(is_tint).unwrap_or([255; 3]), texture }
    };
    names.iter().zip(used).map(material).collect()
}

fn read_libraries(statements: &[&str], reader: &mut Reader) -> HashMap<String, Definition> {
    let mut definitions = HashMap::new();
    let mut seen = std::collections::HashSet::new();
    for cited in statements.iter().filter(|cited| seen.insert(**cited)) {
        let mut read = |reader: &mut Reader, name: &str| {
            let Some(bytes) = reader.fetch(name, Kind::Materials) else { return false };
            let folder = name.rfind(['/', '\\']).map_or("", |last| &name[..=last]);
            definitions.extend(read_library(&text_of(&bytes), folder));
            true
        };
        // One name with spaces, or several names, or the name that the file had before it was renamed with its OBJ.
        let cited = cited.replace("\\ ", " ").replace('"', "");
        let several = || cited.split_inclusive(".mtl ").map(str::trim);
        let own_name = format!("{}.mtl", reader.stem());
        if !(read(reader, &cited) || several().filter(|name| read(reader, name)).count() > 0 || read(reader, &own_name))
        {
            reader.warn(format!("the material file \"{cited}\" is missing: put it beside the scan"));
        }
    }
    definitions
}

fn read_library(text: &str, folder: &str) -> Vec<(String, Definition)> {
    let mut library: Vec<(String, Definition)> = Vec::new();
    for (keyword, rest) in lines(text).map(statement) {
        match (keyword.to_ascii_lowercase().as_str(), library.last_mut()) {
            ("newmtl", _) => library.push((rest.to_owned(), Definition::default())),
            ("kd", Some((_, definition))) => {
                let values = rest.split_ascii_whitespace().map_while(number).map(|value| (value * 255.0).round() as u8);
                definition.colour = match values.collect::<Vec<_>>()[..] {
                    [red, green, blue, ..] => Some([red, green, blue]),
                    [grey] => Some([grey; 3]),
                    _ => None,
                };
            }
            ("map_kd", Some((_, definition))) => definition.map = read_map(rest, folder),
            _ => {}
        }
    }
    library
}

/// Options come first, and all that follows them is the file's name, spaces included.
fn read_map(mut rest: &str, folder: &str) -> Option<Map> {
    let (mut offset, mut scale) = ([0.0; 2], [1.0; 2]);
    loop {
        let (option, arguments) = statement(rest);
        let most = match option {
            "-o" | "-s" | "-t" => 3,
            "-mm" => 2,
            "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-clamp" | "-colorspace" | "-imfchan" | "-texres"
            | "-type" => 1,
            _ => break,
        };
        rest = arguments;
        for place in 0..most {
            let (word, after) = statement(rest);
            match (option, number(word)) {
                (_, None) if place > 0 => break,
                ("-o", Some(value)) if place < 2 => offset[place] = value as f32,
                ("-s", Some(value)) if place < 2 => scale[place] = value as f32,
                _ => {}
            }
            rest = after;
        }
    }
    let name = rest.split(" #").next()?.trim().trim_matches('"');
    (!name.is_empty()).then(|| Map { file: format!("{folder}{name}"), offset, scale })
}
