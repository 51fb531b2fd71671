//! Lines on a scan: read from a file, and followed over the surface.

use std::path::Path;

use nalgebra::Point3;
use selvedge_formats as formats;
use selvedge_project::records::{Capture, Mark, MarkKind, Source};
use selvedge_project::{Edit, Id};
use selvedge_unfold::Tracer;

use crate::error::About;
use crate::{Footprint, Result, Work, WorkError, input, marks, scan, wording};

/// No garment has more seams, and each becomes a record.
const MOST_LINES: usize = 2000;

/// The points that each line passes through.
pub struct Courses(pub Vec<Vec<Point3<f64>>>);

impl Footprint for Courses {
    fn bytes(&self) -> usize {
        self.0.iter().map(|course| size_of_val(&course[..])).sum()
    }
}

struct Traced(Tracer, usize);

impl Footprint for Traced {
    fn bytes(&self) -> usize {
        150 * self.1
    }
}

/// Where these lines would be cut. One that cannot be followed has no points.
pub fn courses(work: &Work, source: &Source, lines: &[Vec<Point3<f64>>]) -> Result<Courses> {
    let tracer = work.cache.get_or_make(&(&source.original, &source.kept), || {
        let mesh = &scan::kept(work, source)?.mesh;
        let tracer = Tracer::new(mesh).ok_or_else(|| WorkError::about(&source.original.main, "it has no surface"))?;
        Ok(Traced(tracer, mesh.triangles.len()))
    })?;
    Ok(Courses(tracer.0.trace(lines)))
}

/// Marks the lines in a file as seams of a scan. Those that it has already are passed over.
pub fn read_lines(work: &Work, id: Id<Capture>, path: &Path) -> Result<Edit> {
    let (capture, bytes) = (work.get(id)?, formats::read_whole(path)?);
    let lines = formats::lines::parse(&formats::extension_of(path), &formats::text_of(&bytes)).about(path.display())?;
    if lines.len() > MOST_LINES {
        let cause = format!("it has {}, and the limit is {MOST_LINES}", wording::count(lines.len(), "line"));
        return Err(WorkError::about(path.display(), cause));
    }
    let mut edit = work.edit(format!("Mark the seams in {} on {}", input::name_of(path), capture.name));
    edit.rests_on(id);
    let known = marks::all(&work.snapshot).remove(&id).unwrap_or_default();
    for (number, points) in (1..).zip(lines).filter(|(_, points)| known.iter().all(|(_, mark)| mark.points != *points))
    {
        let (name, drawn_on) = (format!("{} {number}", input::stem_of(path)), capture.source.original.clone());
        edit.insert(Mark { capture: id, kind: MarkKind::Seam, name, points, radius: 0.0, drawn_on });
    }
    Ok(edit)
}
