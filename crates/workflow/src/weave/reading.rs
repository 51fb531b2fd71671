//! The weave as it stands: what was measured, with what the expert has said laid over it.

use std::collections::BTreeMap;

use nalgebra::{Point2, Vector2};
use selvedge_project::records::{Capture, Fragment, HandCount, Ruling, Twist, Weave};
use selvedge_project::{Id, Snapshot};

use super::{Subject, basis_of, regions_among};
use crate::{flat, marks, scale, wording};

/// A ruler counts the threads that it crosses at more than this angle.
pub(super) const LEAST_CROSSING_DEG: f64 = 55.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub subject: Subject,
    /// `None` where there is only the expert's word.
    pub measured: Option<Id<Weave>>,
    /// The picture has not changed since it was measured.
    pub is_current: bool,
    pub systems: Vec<Counted>,
    pub binding: Option<String>,
    pub is_binding_ruled: bool,
    /// Counts, spins or the warp were given on a picture that has since been replaced or straightened.
    pub has_lapsed_ruling: bool,
    pub warp: Option<usize>,
    pub unreadable: Option<String>,
    pub coverage: f64,
    pub metres_per_pixel: Option<f64>,
}

/// One system of threads, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counted {
    pub angle_deg: f64,
    pub spacing_px: f64,
    /// `None` for a count by hand.
    pub spacing_range_px: Option<[f64; 2]>,
    pub diameter_px: Option<f64>,
    pub twist: Option<Twist>,
    /// `None` unless the twist was measured.
    pub twist_deg: Option<f64>,
}

/// Of each fragment that passes `is_wanted`, in the order of its captures and their regions.
pub fn readings(snapshot: &Snapshot, is_wanted: impl Fn(Id<Fragment>) -> bool) -> BTreeMap<Id<Fragment>, Vec<Reading>> {
    let mut sources: BTreeMap<Subject, (Option<_>, Option<_>)> = BTreeMap::new();
    for (id, weave) in snapshot.all::<Weave>() {
        sources.entry((weave.capture, weave.region)).or_default().0 = Some((id, weave));
    }
    for (_, ruling) in snapshot.all::<Ruling>() {
        sources.entry((ruling.capture, ruling.region)).or_default().1 = Some(ruling);
    }
    let (recipes, all_marks) = (flat::recipes(snapshot, |capture| is_wanted(capture.fragment)), marks::all(snapshot));
    let mut readings: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (subject @ (id, region), (weave, ruling)) in sources {
        let Some(capture) = snapshot.get(id).filter(|capture| is_wanted(capture.fragment)) else { continue };
        let basis = recipes.get(&id).map(|recipe| basis_of(recipe, &regions_among(all_marks.get(&id)), region));
        let mut reading = Reading::new(
            subject,
            capture,
            weave.filter(|(_, weave)| basis.as_ref().is_some_and(|now| now.frame == weave.made_from.frame)),
        );
        reading.is_current = weave.is_none_or(|(_, weave)| Some(&weave.made_from) == basis.as_ref());
        if let Some(ruling) = ruling {
            (reading.is_binding_ruled, reading.binding) =
                (ruling.binding.is_some(), ruling.binding.clone().or(reading.binding));
            if basis.as_ref().is_some_and(|now| now.frame == ruling.frame) {
                ruling.counts.iter().for_each(|count| reading.take_count(count, capture));
                reading.take_words(ruling);
            } else {
                reading.has_lapsed_ruling =
                    !ruling.counts.is_empty() || ruling.warp.is_some() || ruling.twists != [None; 2];
            }
        }
        readings.entry(capture.fragment).or_default().push(reading);
    }
    readings
}

/// The one that speaks for the fragment: the expert's before the program's, and then the fullest.
pub fn principal(readings: &[Reading]) -> Option<&Reading> {
    let merit = |reading: &&Reading| {
        let (counts, is_by_hand) = (reading.systems.len(), reading.systems.iter().any(Counted::is_by_hand));
        let is_scaled = counts > 0 && reading.metres_per_pixel.is_some();
        (
            reading.subject.1.is_none(),
            is_by_hand,
            is_scaled,
            counts,
            reading.is_binding_ruled,
            (1e3 * reading.coverage) as u32,
        )
    };
    readings.iter().rev().max_by_key(merit)
}

impl Reading {
    fn new(subject: Subject, capture: &Capture, weave: Option<(Id<Weave>, &Weave)>) -> Self {
        let (measured, weave) = weave.unzip();
        let counted = |system: &selvedge_project::records::ThreadSystem| Counted {
            angle_deg: system.angle_deg,
            spacing_px: system.spacing_px,
            spacing_range_px: Some(system.spacing_range_px),
            diameter_px: system.diameter_px,
            twist: system.spin.map(|spin| spin.0),
            twist_deg: system.spin.map(|spin| spin.1),
        };
        Self {
            subject,
            measured,
            is_current: true,
            systems: weave.iter().flat_map(|weave| &weave.systems).map(counted).collect(),
            binding: weave.and_then(|weave| weave.binding.clone()),
            is_binding_ruled: false,
            has_lapsed_ruling: false,
            warp: None,
            unreadable: weave.and_then(|weave| weave.unreadable.clone()),
            coverage: weave.map_or(0.0, |weave| weave.coverage),
            metres_per_pixel: weave.and_then(|weave| Some(scale::metres_per_unit(capture)? * weave.units_per_pixel)),
        }
    }

    /// It overrules the system that the ruler crosses most squarely, or adds one that was not found.
    fn take_count(&mut self, count: &HandCount, capture: &Capture) {
        let ruler = ruler_of(count);
        let crossing = |system: &Counted| crossing_deg(&ruler, system.angle_deg);
        let squarest =
            (0..self.systems.len()).max_by(|&a, &b| crossing(&self.systems[a]).total_cmp(&crossing(&self.systems[b])));
        let at = squarest.filter(|&at| self.systems.len() == 2 || crossing(&self.systems[at]) > LEAST_CROSSING_DEG);
        let at = at.unwrap_or_else(|| {
            let angle_deg = (ruler.y.atan2(ruler.x).to_degrees() + 90.0).rem_euclid(180.0);
            let (spacing_range_px, diameter_px, twist, twist_deg) = Default::default();
            self.systems.push(Counted { angle_deg, spacing_px: 0.0, spacing_range_px, diameter_px, twist, twist_deg });
            self.systems.len() - 1
        });
        let system = &mut self.systems[at];
        system.spacing_px = ruler.norm() * crossing_deg(&ruler, system.angle_deg).to_radians().sin() / count.threads;
        (system.spacing_range_px, self.unreadable) = (None, None);
        self.metres_per_pixel = scale::metres_per_unit(capture).map(|metres| metres * count.units_per_pixel);
    }

    fn take_words(&mut self, ruling: &Ruling) {
        self.warp = ruling.warp;
        for (system, twist) in self.systems.iter_mut().zip(ruling.twists).filter(|(_, twist)| twist.is_some()) {
            system.twist_deg = None;
            system.twist = twist;
        }
    }

    /// `None` where the scale is unknown.
    pub fn per_cm(&self, spacing_px: f64) -> Option<f64> {
        self.metres_per_pixel.map(|metres| 0.01 / (metres * spacing_px))
    }

    pub fn millimetres(&self, pixels: f64) -> Option<f64> {
        self.metres_per_pixel.map(|metres| 1000.0 * metres * pixels)
    }

    /// The systems are numbered until someone says which is the warp.
    pub fn system_name(&self, system: usize) -> String {
        self.warp.map_or(format!("System {}", system + 1), |warp| if warp == system { "Warp" } else { "Weft" }.into())
    }

    /// Such as "twill 2/2, 12.1 × 9.4 threads per cm".
    pub fn summary(&self) -> String {
        let count = |system: &Counted| wording::figure(self.per_cm(system.spacing_px).unwrap_or(system.spacing_px));
        let counts = self.systems.iter().map(count).collect::<Vec<_>>().join(" × ");
        let unit = if self.metres_per_pixel.is_some() { "threads per cm" } else { "pixels a thread" };
        match (&self.binding, self.systems.len()) {
            (Some(binding), 0) => binding.clone(),
            (None, 0) => self.unreadable.as_ref().map_or("not measured".into(), |why| format!("unreadable: {why}")),
            (Some(binding), _) => format!("{binding}, {counts} {unit}"),
            (None, 1) => format!("one system only, {counts} {unit}"),
            (None, _) => format!("{counts} {unit}"),
        }
    }
}

impl Counted {
    pub fn is_by_hand(&self) -> bool {
        self.spacing_range_px.is_none()
    }

    /// Such as "z, 25°".
    pub fn spin(&self) -> Option<String> {
        let letter = format!("{:?}", self.twist?).to_lowercase();
        Some(self.twist_deg.map_or(format!("{letter}, by hand"), |angle| format!("{letter}, {angle:.0}°")))
    }
}

pub(super) fn ruler_of(count: &HandCount) -> Vector2<f64> {
    Point2::from(count.ends_px[1]) - Point2::from(count.ends_px[0])
}

/// From 0 to 90.
pub(super) fn crossing_deg(ruler: &Vector2<f64>, threads_deg: f64) -> f64 {
    90.0 - ((ruler.y.atan2(ruler.x).to_degrees() - threads_deg).rem_euclid(180.0) - 90.0).abs()
}
