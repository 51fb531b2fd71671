//! What a garment is shown on, and how that stands while it is being dressed.

use std::borrow::Cow;

use selvedge_geometry::{Mesh, Progress};
use selvedge_mannequin::{Figure, FigureKind, Mannequin, Pose, Skeleton};
use selvedge_pattern::{Pattern, Place};

use super::arrange::arrange;
use super::garment::Garment;
use super::sew::Start;
use crate::lanes::Vector;
use crate::{DrapeError, Obstacle, wrap};

/// Limbs swing in arcs, and vertices move in straight lines, so a change of pose is made in this many parts.
const PARTS_OF_A_MOVE: usize = 6;
/// Rigid hints say nothing of the body that they were made for. On a mannequin, it is taken to be GarmentCode's mean.
const HINTED_STATURE_M: f64 = 1.72;

/// What a garment is shown on.
#[derive(Clone, Copy, Debug)]
pub enum Support<'a> {
    /// Only the floor and the pattern's pins hold it.
    Nothing,
    /// Any mesh, in metres, with Y up and facing +Z.
    Body(&'a Mesh),
    /// Dressed just as it stands.
    Figure(&'a Figure),
    /// Dressed with its arms clear of its sides, and then moved into the pose.
    Mannequin(&'a Mannequin, &'a Pose),
}

pub struct Wearer<'a> {
    support: Support<'a>,
    /// Whether the pieces have rigid hints, and not places on the body.
    hinted: bool,
    /// From the pose in which it is dressed to that in which it is shown. Empty where no skeleton is needed.
    figures: Vec<Cow<'a, Figure>>,
}

impl<'a> Wearer<'a> {
    pub fn new(support: Support<'a>, pattern: &Pattern) -> Result<Self, DrapeError> {
        let has_hint = |place: &Place| matches!(place, Place::Rigid(_));
        let hinted = pattern.pieces.iter().any(|piece| has_hint(&piece.place));
        let unhinted = pattern.pieces.iter().filter(|piece| !has_hint(&piece.place)).map(|piece| &piece.name);
        if let Some(name) = unhinted.chain(pattern.belts.iter().map(|belt| &belt.name)).next().filter(|_| hinted) {
            return Err(DrapeError::MixedPlaces(name.clone()));
        }
        let figures = match support {
            Support::Body(mesh) if !hinted => {
                vec![Cow::Owned(Figure {
                    kind: FigureKind::Body,
                    skeleton: Skeleton::estimate(mesh)?,
                    mesh: mesh.clone(),
                })]
            }
            Support::Nothing | Support::Body(_) => Vec::new(),
            Support::Figure(figure) => vec![Cow::Borrowed(figure)],
            Support::Mannequin(mannequin, shown) => {
                let dressing = if hinted { Pose::default() } else { wrap::dressing_pose(shown) };
                let parts = if dressing == *shown { 0 } else { PARTS_OF_A_MOVE };
                let on_the_way = (0..parts).map(|part| dressing.towards(shown, part as f64 / parts as f64));
                on_the_way.chain([*shown]).map(|pose| Cow::Owned(mannequin.posed(&pose))).collect()
            }
        };
        Ok(Self { support, hinted, figures })
    }

    pub fn shown(&self) -> Option<&Mesh> {
        if let Support::Body(mesh) = self.support { Some(mesh) } else { self.figures.last().map(|figure| &figure.mesh) }
    }

    /// The poses before the one that is shown, beginning with that in which it is dressed.
    pub fn poses_on_the_way(&self) -> Vec<&Mesh> {
        self.figures.iter().take(self.figures.len().saturating_sub(1)).map(|figure| &figure.mesh).collect()
    }

    /// Whether a higher layer lies further from it. On a table, the back of an outer garment is undermost.
    pub fn is_inside_the_layers(&self) -> bool {
        self.shown().is_some() && self.figures.first().is_none_or(|figure| figure.kind == FigureKind::Body)
    }

    /// The pattern with its belts cut to fit, as pieces.
    pub fn belted(&self, pattern: &Pattern) -> Pattern {
        self.figures.first().map_or_else(|| pattern.clone(), |figure| wrap::with_belts(pattern, figure))
    }

    /// Where each vertex is before sewing. `obstacle` is the wearer as it is dressed.
    pub fn start(
        &self,
        garment: &mut Garment,
        obstacle: &mut Obstacle,
        progress: &Progress,
    ) -> Result<(Vec<Vector>, Start), DrapeError> {
        if let Some(figure) = self.figures.first().filter(|_| !self.hinted) {
            let wrapped = wrap::wrap(garment.mesh, figure, progress)?;
            return Ok((wrapped.iter().map(|point| point.coords.cast()).collect(), Start::Wrapped));
        }
        let bounds = self.figures.first().map(|figure| &figure.mesh).or(self.shown()).and_then(Mesh::bounds);
        let stature = bounds.filter(|_| matches!(self.support, Support::Mannequin(..))).map(|bounds| bounds.size().y);
        let armpit = obstacle.find_arms().map(|arms| arms.armpit_height);
        let body = bounds.map(|bounds| (bounds, armpit));
        let arrangement = arrange(garment.mesh, body, stature.map_or(1.0, |stature| stature / HINTED_STATURE_M))?;
        garment.skirts = arrangement.skirts;
        Ok((arrangement.positions, Start::Hinted))
    }
}
