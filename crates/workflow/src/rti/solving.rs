//! Bringing a set in, and working its surface out.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use nalgebra::Vector3;
use selvedge_formats::{light_positions, photo, read_whole};
use selvedge_imaging::Texture;
use selvedge_project::records::{Capture, Colouring, Filling, Mark, Original, Relief, Repeat, Source};
use selvedge_project::{Digest, Edit, Id};
use selvedge_rti::{Light, MOST_LIGHTS, RtiError, Shading, Shot, Solved, Tone};

use crate::derived::{self, Imaging};
use crate::error::About;
use crate::{Result, Work, WorkError, flat, input, wording};

/// Beyond this misfit the surface is far from matt, or the lights are not those of the list.
const POOR_FIT: f32 = 0.2;

type Lights = Vec<(String, [f64; 3])>;

pub(crate) fn take_in(work: &Work, path: &Path, name: &str) -> Result<(Source, Relief)> {
    let set = light_positions::load(path)?;
    set.warnings.iter().for_each(|warning| work.warn(path.display(), warning));
    if set.photographs.len() > MOST_LIGHTS {
        return Err(WorkError::about(path.display(), RtiError::LightCount(set.photographs.len())));
    }
    let (mut files, mut lights) =
        (BTreeMap::from([(input::name_of(path), work.snapshot.store(set.bytes)?)]), Vec::new());
    for (done, (light, file)) in set.photographs.iter().enumerate() {
        work.progress.report("Storing the photographs", done as f32 / set.photographs.len() as f32)?;
        // Photographs in different folders may share a name.
        let own = input::name_of(file);
        let own = if files.contains_key(&own) { format!("{}/{own}", done + 1) } else { own };
        files.insert(own.clone(), work.snapshot.store(read_whole(file)?)?);
        lights.push((own, light.direction.into()));
    }
    let (original, relief) = solve(work, (name, &path.display().to_string()), files, lights, None)?;
    Ok((derived::source(work, name, original)?, relief))
}

/// With the tone that a person knows the photographs to have. The cut-out, the marks, the dyes and the joins stay.
pub fn solve_again(work: &Work, id: Id<Capture>, tone: Tone) -> Result<Edit> {
    let (capture, old) = super::required(work, id)?;
    let Original { main, mut files } = capture.source.original.clone();
    files.remove(&main);
    let name = input::stem_of(Path::new(&main));
    let (original, relief) =
        solve(work, (derived::unmarked(&name), &capture.name), files, old.lights.clone(), Some(tone))?;
    let mut edit = work.edit(format!("Work out the relief of {} again", derived::unmarked(&capture.name)));
    edit.set_setting("tone", if tone == Tone::Linear { "linear" } else { "sRGB" });
    for (other, _) in
        work.snapshot.all::<Capture>().filter(|(_, other)| other.source.original == capture.source.original)
    {
        edit.update(other, |other| other.source.original = original.clone());
        keep_restoring(work, &mut edit, other, &original)?;
    }
    for (mark, _) in work.snapshot.all::<Mark>().filter(|(_, mark)| mark.drawn_on == capture.source.original) {
        edit.update(mark, |mark| mark.drawn_on = original.clone());
    }
    Imaging::Relief(relief).record(&mut edit);
    flat::follow(work, &mut edit)?;
    Ok(edit)
}

/// The new picture has the old one's pixels, so what a person marked on it holds. A fill has the old tones, and goes.
fn keep_restoring(work: &Work, edit: &mut Edit, capture: Id<Capture>, original: &Original) -> Result<()> {
    let (before, after) = (&work.snapshot, edit.preview());
    let [old, new] = [flat::recipe(before, capture)?.basis().frame, flat::recipe(&after, capture)?.basis().frame];
    if let Some((id, _)) = before.find(|one: &Filling| one.capture == capture && one.frame == old) {
        edit.update(id, |filling| (filling.frame, filling.fill) = (new.clone(), None));
    }
    if let Some((id, _)) = before.find(|one: &Repeat| one.capture == capture && one.frame == old) {
        edit.update(id, |repeat| repeat.frame = new);
    }
    let was = &work.get(capture)?.source.original;
    if let Some((id, _)) = before.find(|one: &Colouring| one.capture == capture && one.made_on == *was) {
        edit.update(id, |colouring| colouring.made_on = original.clone());
    }
    Ok(())
}

fn solve(
    work: &Work,
    (name, subject): (&str, &str),
    files: BTreeMap<String, Digest>,
    lights: Lights,
    tone: Option<Tone>,
) -> Result<(Original, Relief)> {
    let directions: Vec<_> = lights.iter().map(|(_, direction)| Vector3::from(*direction).cast()).collect();
    let load = |at: usize| {
        let digest = files.get(&lights[at].0).ok_or("it is not in the project")?;
        let bytes = work.snapshot.load(digest).map_err(|error| error.to_string())?;
        let shallow = || photo::parse(&bytes).map(|photo| Shot::Shallow(photo.picture));
        let shot = photo::parse_deep(&bytes).and_then(|deep| deep.map(Shot::Deep).map_or_else(shallow, Ok));
        shot.map_err(|cause| cause.to_string())
    };
    let Solved { surface, tone, misfit, odd } =
        selvedge_rti::solve(&directions, &load, tone, &work.progress).map_err(|error| match error {
            RtiError::Cancelled(cancelled) => cancelled.into(),
            RtiError::Photograph(at, cause) => WorkError::about(format!("{subject}: {}", lights[at].0), cause),
            other => WorkError::about(subject, other),
        })?;
    let odd: Vec<_> = odd.iter().map(|&at| lights[at].0.clone()).collect();
    if !odd.is_empty() {
        let names = wording::some_of(&odd, 5);
        work.warn(subject, format!("the rest disagree with {names}. Check the light's direction, and that it fired"));
    }
    if misfit > POOR_FIT {
        work.warn(
            subject,
            "the photographs fit a matt surface poorly, so its normals are in doubt. Check the list of lights",
        );
    }
    work.progress.report("Storing the relief", 0.9)?;
    let (albedo, picture) = rayon::join(
        || Texture::png(name, surface.albedo()),
        || surface.shaded(Shading::Relit(Light::OVERHEAD), surface.whole(), u32::MAX),
    );
    let original = derived::original(work, (name, derived::FROM_RTI), picture, files)?;
    let relief = Relief {
        original: Digest::of_value(&original),
        lights,
        is_linear: tone == Tone::Linear,
        misfit: misfit.into(),
        odd,
        normals: work.snapshot.store(bytemuck::cast_slice::<_, u8>(surface.packed_normals()))?,
        albedo: work.snapshot.store(albedo.about(subject)?.encoded)?,
    };
    work.cache.put(&relief.original, Arc::new(surface));
    Ok((original, relief))
}
