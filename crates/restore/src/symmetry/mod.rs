//! The motions that bring a cloth's pattern on to itself.

mod correlation;
mod echoes;
mod lattice;
mod mirrors;
mod signal;

use nalgebra::{Matrix2, Point2, Vector2};
use selvedge_imaging::{Mask, Picture};

use self::correlation::{Correlation, Peak};
pub use self::echoes::Echoes;
use self::signal::Signal;
use crate::canvas::{Pyramid, from_level, point, zoom};

/// Motifs are looked for in a picture of at most so many pixels, and then finer repeats in one of twice the width.
const MOTIF_PIXELS: usize = 260 * 260;
const MOST_SHIFTS: usize = 40;
/// What a person's word for a repeat is worth. Each copy must still fit where it goes.
const GIVEN_AGREEMENT: f32 = 0.9;
/// A mirror is not claimed on less.
const MIRROR_AGREEMENT: f32 = 0.35;
/// In the pixels that are searched. A reflection that slides further along its axis is a glide, and no mirror.
const MIRROR_GLIDE: f32 = 2.0;

/// What can be said of a cloth's pattern as a whole, in its picture's pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Regularity {
    pub lattice: Option<Lattice>,
    /// The best of each direction.
    pub mirrors: Vec<Mirror>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lattice {
    /// One for a band, and two for a field.
    pub steps: Vec<Vector2<f64>>,
    /// The correlation between the pattern and itself a step away, up to 1.
    pub agreement: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mirror {
    /// The point of its axis that is nearest the cloth's middle.
    pub through: Point2<f64>,
    /// Of its axis, from +x towards +y, from 0 to 180.
    pub angle_deg: f64,
    pub agreement: f64,
}

/// Of what lies within the mask, which is of the picture's size.
pub fn regularity(picture: &Picture, cloth: &Mask) -> Regularity {
    let Some(frame) = cloth.bounds() else { return Regularity::default() };
    let found = Symmetries::of(&Pyramid::new(picture, cloth, None, frame));
    found.regularity.shifted(Vector2::new(frame.left, frame.top).cast())
}

impl Regularity {
    pub(crate) fn shifted(mut self, by: Vector2<f64>) -> Self {
        self.mirrors.iter_mut().for_each(|mirror| mirror.through += by);
        self
    }
}

/// The pattern at `p` is found again at `linear p + shift`, in the finest pixels.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    pub linear: Matrix2<f32>,
    pub shift: Vector2<f32>,
    pub agreement: f32,
}

pub struct Symmetries {
    pub all: Vec<Symmetry>,
    pub regularity: Regularity,
    /// Of the pyramid: where the pattern shows best.
    pub level: usize,
    /// Of the pattern's colours at that level.
    pub variance: f32,
    motifs: Signal,
    motif_level: usize,
    coherence_area: f32,
}

/// One level of the pyramid, compared with itself.
struct Survey {
    level: usize,
    signal: Signal,
    own: Correlation,
    peaks: Vec<Peak>,
    lattice: Option<Lattice>,
}

impl Survey {
    fn of(pyramid: &Pyramid, level: usize) -> Self {
        let signal = Signal::of(&pyramid.levels[level]);
        let own = Correlation::between(&signal, &signal);
        let mut peaks = own.peaks(own.coherence_area());
        peaks.retain(|peak| peak.shift.norm() > 1.5);
        let lattice = lattice::steps(&own, &peaks).map(|(steps, agreement)| Lattice {
            steps: steps.iter().map(|step| (step * zoom(level)).cast()).collect(),
            agreement: agreement.into(),
        });
        Self { level, signal, own, peaks, lattice }
    }

    fn step_count(&self) -> usize {
        self.lattice.as_ref().map_or(0, |lattice| lattice.steps.len())
    }
}

impl Symmetries {
    pub fn of(pyramid: &Pyramid) -> Self {
        let motifs = Survey::of(pyramid, pyramid.level_within(MOTIF_PIXELS));
        let (mut all, mut mirrors) = (Vec::new(), Vec::new());
        let middle = point((pyramid.finest().width, pyramid.finest().height)) / 2.0;
        for (linear, shifts) in mirrors::turnings(&motifs.signal, &motifs.own) {
            let symmetry =
                |&(shift, agreement): &(Vector2<f32>, f32)| Symmetry { linear, shift, agreement }.seen_at(motifs.level);
            mirrors.extend(shifts.iter().find_map(|found| symmetry(found).as_mirror(middle, zoom(motifs.level))));
            all.extend(shifts.iter().map(symmetry));
        }
        let finer =
            motifs.level.checked_sub(1).filter(|_| motifs.step_count() == 0).map(|level| Survey::of(pyramid, level));
        let Survey { level, signal, peaks, lattice, .. } =
            finer.as_ref().filter(|finer| finer.step_count() > 0).unwrap_or(&motifs);
        all.extend(
            peaks.iter().take(MOST_SHIFTS).map(|peak| Symmetry::shifting(peak.shift * zoom(*level), peak.agreement)),
        );
        let (regularity, coherence_area) =
            (Regularity { lattice: lattice.clone(), mirrors }, motifs.own.coherence_area());
        Self {
            all,
            regularity,
            level: *level,
            variance: signal.variance,
            motifs: motifs.signal,
            motif_level: motifs.level,
            coherence_area,
        }
    }

    /// A repeat that a person gives takes the place of the one that was found.
    pub fn with_steps(mut self, steps: &[Vector2<f64>]) -> Self {
        if !steps.is_empty() {
            let shifts = steps.iter().flat_map(|step| [-2.0, -1.0, 1.0, 2.0].map(|count| (step * count).cast()));
            self.all.extend(shifts.map(|shift| Symmetry::shifting(shift, GIVEN_AGREEMENT)));
            self.regularity.lattice = Some(Lattice { steps: steps.to_vec(), agreement: GIVEN_AGREEMENT.into() });
        }
        self
    }
}

impl Symmetry {
    pub fn shifting(shift: Vector2<f32>, agreement: f32) -> Self {
        Self { linear: Matrix2::identity(), shift, agreement }
    }

    #[inline]
    pub fn apply(&self, place: Point2<f32>) -> Point2<f32> {
        self.linear * place + self.shift
    }

    /// The same in the finest pixels, where this one is in those of a level.
    fn seen_at(self, level: usize) -> Self {
        Self { shift: from_level(self.shift.into(), level) - self.linear * from_level(Point2::origin(), level), ..self }
    }

    fn as_mirror(&self, middle: Point2<f32>, zoom: f32) -> Option<Mirror> {
        let glide = (self.linear * self.shift + self.shift).norm() / 2.0;
        (self.linear.determinant() < 0.0 && glide <= MIRROR_GLIDE * zoom && self.agreement >= MIRROR_AGREEMENT).then(
            || Mirror {
                through: nalgebra::center(&middle, &self.apply(middle)).cast(),
                angle_deg: f64::from(self.linear.m21.atan2(self.linear.m11).to_degrees() / 2.0).rem_euclid(180.0),
                agreement: self.agreement.into(),
            },
        )
    }
}
