//! Light positions (`.lp`), as RTIBuilder and Relight write them: a count, then for each photograph its file and the
//! direction towards its light, with x to the right, y up and z towards the camera.

use std::path::{Path, PathBuf};

use nalgebra::Vector3;

use crate::scan::neighbourhood::{Neighbourhood, steps};
use crate::{Cause, FormatError, extension_of, photo, read_whole, text_of};

pub const EXTENSION: &str = "lp";
/// Where the photographs may lie, below the list's folder or next to it. RTIBuilder uses the first two.
const FOLDERS: [&str; 6] = ["jpeg-exports", "cropped-files", "images", "photos", "photographs", "jpg"];
/// RTIBuilder's folders. The pictures in them are all of one object, and none is a fragment of its own.
pub const WORK_FOLDERS: [&str; 5] =
    ["jpeg-exports", "cropped-files", "assembly-files", "original-captures", "finished-files"];
/// Far more than any dome has.
const MOST_LINES: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// As the list spells it.
    pub cited: String,
    /// Of unit length.
    pub direction: Vector3<f64>,
}

impl Light {
    pub fn file_name(&self) -> &str {
        steps(&self.cited).last().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightPositions {
    pub lights: Vec<Light>,
    pub warnings: Vec<String>,
}

pub fn parse(bytes: &[u8]) -> Result<LightPositions, Cause> {
    let (text, mut list, mut promised) = (text_of(bytes), LightPositions::default(), None);
    let is_filler = |letter: char| letter.is_whitespace() || letter.is_control() || ",;\"'".contains(letter);
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let (line, fault) =
            (line.trim_matches(is_filler), |what: &str| Cause::damaged(format!("line {number}: {what}")));
        match split_after_name(line) {
            _ if number > MOST_LINES => return Err(Cause::unsupported(format!("it has over {MOST_LINES} lines"))),
            _ if line.is_empty() || line.starts_with('#') => {}
            Some((name, rest)) => {
                let direction =
                    direction(rest).ok_or_else(|| fault("three numbers must follow the file, not all zero"))?;
                let cited = name.trim_matches(is_filler).to_owned();
                if list.lights.iter().any(|earlier| earlier.cited == cited) {
                    return Err(fault(&format!("{cited} is listed twice")));
                }
                list.lights.push(Light { cited, direction });
            }
            // The count, a title or the columns' headings.
            None if list.lights.is_empty() => promised = promised.or(line.parse::<usize>().ok()),
            None => return Err(fault("it names no JPEG, PNG, TIFF or WebP file")),
        }
    }
    let listed = list.lights.len();
    if listed == 0 {
        return Err(Cause::damaged("no line gives a JPEG, PNG, TIFF or WebP file and then its light's x, y and z"));
    }
    let miscount = promised.filter(|&promised| promised != listed);
    list.warnings.extend(miscount.map(|promised| format!("it says that it has {promised} lights, and lists {listed}")));
    // A raking light may be measured a little below the table.
    if 4 * list.lights.iter().filter(|light| light.direction.z < 0.0).count() > listed {
        return Err(Cause::damaged("many of its lights are behind the object: z must point towards the camera"));
    }
    Ok(list)
}

/// A name may hold spaces, commas and numbers, so it is known by its extension.
fn split_after_name(line: &str) -> Option<(&str, &str)> {
    line.rmatch_indices('.').find_map(|(dot, _)| {
        let extension = line[dot + 1..].split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
        photo::EXTENSIONS.contains(&extension.to_lowercase().as_str()).then(|| line.split_at(dot + 1 + extension.len()))
    })
}

/// Commas part the numbers only where nothing else does. Otherwise they are decimal commas.
fn direction(text: &str) -> Option<Vector3<f64>> {
    let text = text.split('#').next()?.replace(['−', '–'], "-");
    let words = text.split(|letter: char| letter.is_whitespace() || ";|\"'".contains(letter));
    let words: Vec<_> = words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()).collect();
    let parts: Vec<_> = if words.len() == 3 { words } else { words.iter().flat_map(|word| word.split(',')).collect() };
    let numbers: Vec<f64> = parts.iter().map(|part| part.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
    let direction = Vector3::from(<[f64; 3]>::try_from(numbers).ok()?);
    direction.norm().is_normal().then(|| direction.normalize())
}

/// A list, with the photographs that could be found.
pub struct LightSet {
    pub bytes: Vec<u8>,
    pub photographs: Vec<(Light, PathBuf)>,
    pub warnings: Vec<String>,
}

pub fn load(path: &Path) -> Result<LightSet, FormatError> {
    let bytes = read_whole(path)?;
    let gather = || {
        let LightPositions { lights, mut warnings } = parse(&bytes)?;
        let (mut near, listed) = (Neighbourhood::with_folders(path, &FOLDERS)?, lights.len());
        let (mut photographs, mut missing) = (Vec::<(Light, PathBuf)>::new(), Vec::new());
        for light in lights {
            // Of a path on another computer, the last few folders may have come along.
            let route: Vec<_> = steps(&light.cited).filter(|step| !step.contains(':')).collect();
            let found =
                (route.len().saturating_sub(4)..route.len()).find_map(|from| near.find(&route[from..].join("/")));
            match found.filter(|found| photo::EXTENSIONS.contains(&extension_of(found).as_str())) {
                Some(found) if photographs.iter().any(|earlier| earlier.1 == found) => {
                    return Err(Cause::damaged(format!("{} is listed twice", light.file_name())));
                }
                Some(found) => photographs.push((light, found)),
                None => missing.push(light.file_name().to_owned()),
            }
        }
        // People delete a spoilt frame or two, and leave the list as it was.
        if 4 * missing.len() > listed {
            let (count, first) = (missing.len(), &missing[0]);
            return Err(Cause::damaged(format!(
                "{count} of its {listed} photographs, such as {first}, are not in its folder, below it, or in a jpeg-exports folder next to it"
            )));
        }
        warnings.extend(missing.iter().map(|name| format!("{name} is left out: it was not found")));
        Ok((photographs, warnings))
    };
    let (photographs, warnings) = gather().map_err(|cause: Cause| cause.in_file(path))?;
    Ok(LightSet { bytes, photographs, warnings })
}
