//! Lines in space: the polylines of an OBJ file, or a JSON list of lists of points.

/// Points, each as x, y and z.
pub type Line = Vec<[f64; 3]>;

#[derive(Debug, thiserror::Error)]
pub enum LinesError {
    #[error("lines are read from .obj and .json files")]
    Extension,
    #[error("it must be a list of lines, each a list of [x, y, z] points: {0}")]
    Json(#[from] serde_json::Error),
    #[error("line {0}: a vertex needs three numbers")]
    Vertex(usize),
    #[error("line {0}: it names a vertex that the file has not given")]
    Index(usize),
    #[error("entry {0} has fewer than two points")]
    Short(usize),
    #[error("it holds no lines. In an OBJ file those are the rows that begin with \"l\"")]
    Empty,
}

pub fn parse(extension: &str, text: &str) -> Result<Vec<Line>, LinesError> {
    let lines: Vec<Line> = match extension {
        "json" => serde_json::from_str(text)?,
        "obj" => of_obj(text)?,
        _ => return Err(LinesError::Extension),
    };
    match lines.iter().position(|line| line.len() < 2) {
        Some(index) => Err(LinesError::Short(index + 1)),
        None if lines.is_empty() => Err(LinesError::Empty),
        None => Ok(lines),
    }
}

/// Modelling programs write a curve one segment a row, so a row that goes on from the last is joined to it.
fn of_obj(text: &str) -> Result<Vec<Line>, LinesError> {
    let (mut vertices, mut lines) = (Line::new(), Vec::<Line>::new());
    for (number, row) in (1..).zip(text.lines().flat_map(|row| row.split('\r'))) {
        let mut words = row.split_whitespace().take_while(|word| !word.starts_with('#'));
        match words.next() {
            Some("v") => {
                let mut next =
                    || words.next().and_then(|word| word.parse().ok()).filter(|value: &f64| value.is_finite());
                let (Some(x), Some(y), Some(z)) = (next(), next(), next()) else {
                    return Err(LinesError::Vertex(number));
                };
                vertices.push([x, y, z]);
            }
            Some("l") => {
                let point = |word: &str| {
                    let index: isize = word.split('/').next()?.parse().ok()?;
                    vertices.get(if index < 0 {
                        vertices.len().checked_add_signed(index)?
                    } else {
                        (index as usize).checked_sub(1)?
                    })
                };
                let line: Line =
                    words.map(|word| point(word).copied()).collect::<Option<_>>().ok_or(LinesError::Index(number))?;
                match lines.last_mut() {
                    Some(last) if line.len() == 2 && last.last() == line.first() => last.push(line[1]),
                    _ => lines.push(line),
                }
            }
            _ => {}
        }
    }
    Ok(lines)
}
