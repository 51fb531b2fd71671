//! Any capture as a flat picture with a mask: a photograph as it is, and a scan as it was laid flat.

mod anchors;
mod fit;
mod following;
mod scans;

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{Matrix4, Vector3};
use selvedge_imaging::{Mask, Picture};
use selvedge_project::records::{Basis, Capture, Flattening, Source};
use selvedge_project::{Digest, Id, Snapshot};

pub use anchors::Anchors;
pub(crate) use fit::Fit;
pub(crate) use following::{follow, follow_onto};
pub(crate) use scans::{Unfolded, unfolded};

use crate::{Result, Work, WorkError, captures, photograph, placement, rti};

/// Everything that a flat picture is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub source: Source,
    /// Empty for a photograph. For a scan: itself, and then the passes that are registered onto it, each with the
    /// matrix that brings it into the scan's frame.
    pub passes: Vec<(Flattening, Matrix4<f64>)>,
}

#[derive(Clone)]
pub struct Flat {
    pub picture: Arc<Picture>,
    pub mask: Arc<Mask>,
    /// How many of the capture's own units a pixel is.
    pub units_per_pixel: f64,
}

/// Of the captures that pass `is_wanted`. A scan has none until it is laid flat, or once it has changed since.
pub fn recipes(snapshot: &Snapshot, is_wanted: impl Fn(&Capture) -> bool) -> BTreeMap<Id<Capture>, Recipe> {
    let is_current = |flat: &&Flattening| snapshot.get(flat.capture).is_some_and(|now| now.source == flat.made_from);
    let flattenings: BTreeMap<_, _> = snapshot
        .all::<Flattening>()
        .map(|(_, flat)| flat)
        .filter(is_current)
        .map(|flat| (flat.capture, flat))
        .collect();
    let recipe = |(id, capture): (Id<Capture>, &Capture)| {
        let own = if captures::is_scan(capture) { Some(*flattenings.get(&id)?) } else { None };
        let passes = own.map(|own| (own.clone(), Matrix4::identity())).into_iter().collect();
        Some((id, Recipe { source: capture.source.clone(), passes }))
    };
    let mut recipes: BTreeMap<_, _> =
        snapshot.all().filter(|(_, capture)| is_wanted(capture)).filter_map(recipe).collect();
    for (id, place) in placement::passes(snapshot) {
        if let Some((whole, &flat)) = recipes.get_mut(&place.frame).zip(flattenings.get(&id)) {
            whole.passes.push((flat.clone(), place.frame_from_own));
        }
    }
    recipes
}

pub fn recipe(snapshot: &Snapshot, id: Id<Capture>) -> Result<Recipe> {
    let capture = snapshot.get(id).ok_or(WorkError::Gone)?;
    let found = recipes(snapshot, |other| other.fragment == capture.fragment).remove(&id);
    found.ok_or_else(|| WorkError::about(&capture.name, "it must be laid flat first"))
}

impl Recipe {
    pub fn of_photograph(source: &Source) -> Self {
        Self { source: source.clone(), passes: Vec::new() }
    }

    pub fn is_of_scan(&self) -> bool {
        !self.passes.is_empty()
    }

    pub fn basis(&self) -> Basis {
        let Source { original, kept, tilt, .. } = &self.source;
        let passes: Vec<_> = self.passes.iter().map(|(flat, matrix)| (&flat.places, matrix)).collect();
        Basis { frame: Digest::of_value(&(original, tilt, passes)), extent: Digest::of_value(kept) }
    }

    pub fn flat(&self, work: &Work) -> Result<Flat> {
        if self.is_of_scan() {
            return Ok(unfolded(work, self)?.flat.clone());
        }
        let (picture, mask) = (photograph::picture(work, &self.source)?, photograph::mask(work, &self.source)?);
        let is_sound = (mask.width(), mask.height()) == picture.dimensions();
        is_sound.then_some(Flat { picture, mask, units_per_pixel: 1.0 }).ok_or_else(|| work.damaged("cut-out"))
    }

    /// Whether it has [`Self::heights`], and so can be relit.
    pub fn has_relief(&self, snapshot: &Snapshot) -> bool {
        self.is_of_scan() || rti::relief_of(snapshot, &self.source).is_some()
    }

    /// For a scan or an RTI set: how far each pixel stands out from the cloth round it, in pixels.
    pub fn heights(&self, work: &Work) -> Result<Option<Vec<f32>>> {
        if let Some(surface) = rti::straightened(work, &self.source)? {
            return Ok(Some(surface.heights(&self.flat(work)?.mask)));
        }
        let heights = |own: Arc<Unfolded>| selvedge_unfold::heights(&own.scan.mesh, &own.shaped, &own.view);
        self.is_of_scan().then(|| unfolded(work, self).map(heights)).transpose()
    }

    /// See [`Flat::trimmed`].
    pub fn trimmed(&self, work: &Work) -> Result<(Picture, Mask)> {
        self.flat(work)?.trimmed(work)
    }
}

impl Flat {
    /// The picture and the mask, both trimmed to the fragment. What is cut away is painted over in the cloth's mean colour,
    /// so that a label or a neighbour does not travel unseen in an export.
    pub fn trimmed(&self, work: &Work) -> Result<(Picture, Mask)> {
        let Flat { picture, mask, .. } = self;
        let frame = mask.bounds().ok_or_else(|| work.damaged("cut-out"))?;
        let middles = mask.runs().map(|(row, run)| picture.get_pixel(run.start.midpoint(run.end), row).0);
        let (sum, count) = middles
            .fold((Vector3::zeros(), 0), |(sum, count), colour| (sum + Vector3::from(colour).cast::<u64>(), count + 1));
        let mut trimmed = Picture::from_pixel(
            frame.width,
            frame.height,
            [0, 1, 2].map(|channel| (sum[channel] / count) as u8).into(),
        );
        let start = |x: u32, y: u32, width: u32| 3 * (y as usize * width as usize + x as usize);
        for (row, run) in mask.runs() {
            let colours = &picture.as_raw()[start(run.start, row, picture.width())..][..3 * run.len()];
            (*trimmed)[start(run.start - frame.left, row - frame.top, frame.width)..][..colours.len()]
                .copy_from_slice(colours);
        }
        Ok((trimmed, mask.cropped(frame)))
    }
}
