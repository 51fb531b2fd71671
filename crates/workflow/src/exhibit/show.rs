//! Everything that an export holds, put together for visitors.

use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use selvedge_formats::scan::show::{Finish, Part, Show};
use selvedge_formats::scan::{Node, fit_budget};
use selvedge_geometry::Bounds;
use selvedge_project::Id;
use selvedge_project::records::Fragment;

use super::garment::{self, Dressed};
use super::pictures::Quality;
use super::{Contents, Disclosure, Group, Staging, Units, Variant, allowance, bounds_of, labels, loose, motion};
use crate::error::About;
use crate::{Result, Work, drape};

/// Before they come together, the pieces of an assembly are this much further from its middle.
const SPREAD: f64 = 0.7;

/// In metres. A garment, or fragments that are set out, stand on the origin; so does anything under a preset.
pub fn show(work: &Work, contents: &Contents, staging: &Staging, disclosure: Disclosure) -> Result<Show> {
    let Gathered { mut show, subjects, groups, foot } =
        gather(work, contents, staging, if staging.has_back_faces() { 2 } else { 1 }, None)?;
    labels::attach(work, &mut show, &subjects, contents.reconstruction.filter(|_| foot.is_some()), disclosure)?;
    let Some(bounds) = show.bounds().filter(|_| foot.is_some() || contents.set_out || staging.preset.is_some()) else {
        return Ok(show);
    };
    show.hotspots = labels::hotspots(&show, &subjects);
    let middle = foot.unwrap_or(bounds.centre());
    if !staging.keeps_coordinates {
        show.stand_on(Point3::new(middle.x, bounds.min.y, middle.z));
    }
    if staging.is_animated() {
        let starts: Vec<_> = groups.iter().flat_map(|group| apart(&show, group, &subjects)).collect();
        show.animations.extend(motion::coming_together(&show.parts, &starts));
        show.animations.extend(motion::sewing(&show.parts));
    }
    if staging.has_back_faces() {
        add_back_faces(&mut show, &subjects);
    }
    Ok(show)
}

/// For formats that hold only coloured meshes. A garment is in its support's frame.
pub fn nodes(work: &Work, contents: &Contents, staging: &Staging, units: Units) -> Result<Vec<Node>> {
    if contents.drape(work).is_none() {
        let nodes: Vec<_> =
            loose::groups(work, contents, units, &[], None)?.into_iter().flatten().map(|(_, node)| node).collect();
        return fit_budget(&nodes, staging.limits(), &work.progress).about("The export");
    }
    Ok(at_rest(work, contents, staging, None)?.parts.iter().map(|part| part.node(0)).collect())
}

/// The pixels a metre at which a garment and its support, of these bounds, are about to be drawn.
pub(super) type Fineness<'a> = &'a dyn Fn(&Bounds) -> f64;

/// In one variant, with nothing that only visitors need.
pub(super) fn at_rest(work: &Work, contents: &Contents, staging: &Staging, drawn: Option<Fineness>) -> Result<Show> {
    let is_dressed =
        contents.reconstruction.is_some_and(|rival| crate::laying::of(&work.snapshot, rival).next().is_some());
    let variant = Some(staging.variant.unwrap_or(first_variant(is_dressed)));
    Ok(gather(work, contents, &Staging { variant, is_without_animations: true, ..*staging }, 1, drawn)?.show)
}

/// Where fragments lie on a garment, a visitor must at once be able to tell them from the rest.
fn first_variant(is_dressed: bool) -> Variant {
    if is_dressed { Variant::AsFound } else { Variant::Reconstructed }
}

/// What a part is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    Garment,
    Support,
    /// With how well its place is known.
    Laid(Id<Fragment>, selvedge_pattern::Standing),
    Loose(Id<Fragment>),
}

struct Gathered {
    show: Show,
    /// For each part.
    subjects: Vec<Subject>,
    /// The loose parts that hold together.
    groups: Vec<std::ops::Range<usize>>,
    /// The middle of the garment's support, or of the garment, if there is one.
    foot: Option<Point3<f64>>,
}

/// In the budget, each triangle of cloth counts for `faces`.
fn gather(
    work: &Work,
    contents: &Contents,
    staging: &Staging,
    faces: usize,
    drawn: Option<Fineness>,
) -> Result<Gathered> {
    let stored = contents.drape(work);
    let dressing = stored.map_or(Ok(Arc::default()), |stored| garment::dressing(work, stored.reconstruction))?;
    let laid = stored.map_or(Ok(Vec::new()), |stored| garment::laid(work, stored, &dressing, contents))?;
    let mut others = stored.map_or(Ok(Vec::new()), |stored| drape::nodes(work, stored, contents.with_support))?;
    let (worn, foot) = (bounds_of(&others), bounds_of(others.last()));
    let garment = stored.map(|stored| (stored, others.remove(0).name));
    let supports = others.len();
    let mut subjects = vec![Subject::Support; supports];

    let taken: Vec<_> = laid.iter().map(|laid| laid.fragment.fragment()).collect();
    let groups: Vec<Group> = loose::groups(work, contents, Units::Metres, &taken, worn)?;
    let sizes: Vec<_> = groups.iter().map(Vec::len).collect();
    for (fragment, node) in groups.into_iter().flatten() {
        subjects.push(Subject::Loose(fragment));
        others.push(node);
    }

    let (mut dressed, quality) = match &garment {
        Some((stored, name)) => {
            let drawn_per_metre = drawn.zip(worn).map(|(fineness, worn)| fineness(&worn).ceil() as u32);
            garment::dressed(work, (stored, name), &laid, staging, &others, drawn_per_metre)?
        }
        None => (Dressed::default(), Quality::within(staging, Vec::new(), &others)),
    };
    let mut budget = staging.limits();
    if staging.preset.is_some() {
        budget.max_texture = budget.max_texture.map(|side| side.min(quality.longest));
    }
    let others = allowance::fit(work, &mut dressed.parts, others.split_at(supports), budget, faces)?;

    let Dressed { mut parts, fragments, variants } = dressed;
    let first = first_variant(!fragments.is_empty());
    let first_variant = variants.iter().position(|variant| variant.name == first.name()).unwrap_or(0);
    let worn_subjects = fragments.into_iter().map(|(fragment, standing)| Subject::Laid(fragment, standing));
    let subjects = garment.iter().map(|_| Subject::Garment).chain(worn_subjects).chain(subjects).collect();
    parts.extend(others.iter().map(Part::of));
    let mut end = parts.len() - sizes.iter().sum::<usize>();
    let groups = sizes
        .into_iter()
        .map(|size| {
            end += size;
            end - size..end
        })
        .collect();
    let show = Show { parts, variants, first_variant, ..Show::default() };
    Ok(Gathered { show, subjects, groups, foot: foot.map(|bounds| bounds.centre()) })
}

/// Each part of an assembly, with where it starts from. The passes of one fragment stay together.
fn apart(show: &Show, group: &std::ops::Range<usize>, subjects: &[Subject]) -> Vec<(usize, Vector3<f64>)> {
    let middle = |is_counted: &dyn Fn(usize) -> bool| {
        let bounds = group.clone().filter(|&part| is_counted(part)).filter_map(|part| show.parts[part].bounds());
        bounds.reduce(Bounds::union).map(|bounds| bounds.centre()).unwrap_or_default()
    };
    let (whole, is_assembly) = (middle(&|_| true), group.clone().any(|part| subjects[part] != subjects[group.start]));
    let start = |part: usize| (part, SPREAD * (middle(&|other| subjects[other] == subjects[part]) - whole));
    group.clone().filter(|_| is_assembly).map(start).collect()
}

/// A support is closed, and needs none.
fn add_back_faces(show: &mut Show, subjects: &[Subject]) {
    let open = show.parts.iter_mut().zip(subjects).filter(|(_, subject)| **subject != Subject::Support);
    for surface in open.flat_map(|(part, _)| &mut part.surfaces).filter(|surface| !surface.mesh.is_cloud()) {
        surface.add_back_faces();
        for finish in &mut surface.finishes {
            *finish = Arc::new(Finish { is_two_sided: false, ..Finish::clone(finish) });
        }
    }
}
