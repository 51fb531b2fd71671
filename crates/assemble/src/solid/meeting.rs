//! Where two bodies meet in a given pose: surfels that face each other, and edge frames that run side by side.

use super::body::Couple;
use super::edge::Frame;
use super::level::Level;
use super::surfel::{Direction, Motion, Place, Surface};

/// Faces that meet have normals opposed to within 53°.
pub const LEAST_OPPOSITION: f32 = 0.6;

/// A surfel of the moving body and the nearest of the fixed one, in the fixed one's frame.
#[derive(Clone, Copy)]
pub struct Touch {
    pub moving: u32,
    pub fixed: u32,
    pub place: Place,
    /// The mean of the two, out of the fixed body.
    pub normal: Direction,
    /// Negative where they run into each other.
    pub gap: f32,
    /// The coherence of the normals across the break: 1 where they are exactly opposed.
    pub opposition: f32,
    pub area: f32,
}

/// The two surfaces at one fineness, and the moving one's surfels that are tried.
#[derive(Clone, Copy)]
pub struct Faces<'a> {
    pub fixed: &'a Level,
    pub moving: &'a Level,
    pub probes: &'a [u32],
}

impl Faces<'_> {
    /// Those of the probes that lie within `reach` of the fixed body and roughly face it.
    pub fn near(&self, motion: &Motion, reach: f32) -> Vec<u32> {
        let is_near = |&index: &u32| {
            let surfel = &self.moving.surfels[index as usize];
            let place = motion * surfel.place;
            self.fixed.nearest(&place).is_some_and(|(_, met)| {
                (place - met.place).norm_squared() < reach * reach && met.normal.dot(&(motion * surfel.normal)) < 0.0
            })
        };
        self.probes.iter().copied().filter(is_near).collect()
    }

    #[inline]
    pub fn for_each_touch(&self, motion: &Motion, mut visit: impl FnMut(Touch)) {
        for &moving in self.probes {
            let surfel = &self.moving.surfels[moving as usize];
            let place = motion * surfel.place;
            let Some((fixed, met)) = self.fixed.nearest(&place) else { continue };
            let turned = motion * surfel.normal;
            let opposition = -met.normal.dot(&turned);
            if opposition < LEAST_OPPOSITION || [met.marked, surfel.marked].contains(&Some(Surface::Original)) {
                continue;
            }
            let (normal, offset) = ((met.normal - turned) / (2.0 + 2.0 * opposition).sqrt(), place - met.place);
            let gap = offset.dot(&normal);
            if offset.norm_squared() - 1.3 * gap * gap < (0.7 + 0.8 * self.fixed.cell).powi(2) {
                visit(Touch { moving, fixed: fixed as u32, place, normal, gap, opposition, area: surfel.area });
            }
        }
    }
}

/// A frame of the moving body and the one that it faces, in the fixed one's frame.
#[derive(Clone, Copy)]
pub struct Abutment {
    pub moving: usize,
    pub fixed: usize,
    /// The moving frame.
    pub moved: Frame,
    /// The means of the two original surfaces' normals, and of the directions out of the fixed body.
    pub skin: Direction,
    pub outward: Direction,
    /// How far the moving surface stands above the fixed one.
    pub step: f32,
    pub gap: f32,
    /// The angle by which the moving surface is folded down from the fixed one, about the edge.
    pub hinge: f32,
    /// How far the two surfaces' slopes may be expected to differ, given how rough they are.
    pub roughness: f32,
    pub length: f32,
}

impl Couple<'_> {
    pub fn coarse_faces<'a>(&'a self, probes: &'a [u32]) -> Faces<'a> {
        Faces { fixed: &self.fixed.coarse, moving: &self.moving.coarse, probes }
    }

    pub fn fine_faces<'a>(&'a self, probes: &'a [u32]) -> Faces<'a> {
        Faces { fixed: &self.fixed.fine, moving: &self.moving.fine, probes }
    }

    /// The moving body's frames that lie within `reach` of the fixed body.
    pub fn near_frames(&self, motion: &Motion, reach: f32) -> Vec<u32> {
        let is_near = |frame: &Frame| {
            let place = motion * frame.place;
            self.fixed.coarse.nearest(&place).is_some_and(|(_, met)| (place - met.place).norm_squared() < reach * reach)
        };
        self.moving.rim.frames.iter().zip(0..).filter(|(frame, _)| is_near(frame)).map(|(_, index)| index).collect()
    }

    #[inline]
    pub fn for_each_abutment(&self, frames: &[u32], motion: &Motion, mut visit: impl FnMut(Abutment)) {
        for moving in frames.iter().map(|&index| index as usize) {
            let frame = &self.moving.rim.frames[moving];
            let (place, up) = (motion * frame.place, motion * frame.skin);
            let Some(surfel) = self.fixed.coarse.table.nearest(&place) else { continue };
            let Some(fixed) = self.fixed.rim.facing(surfel, &place, &up) else { continue };
            let met = &self.fixed.rim.frames[fixed];
            let (out, offset) = (motion * frame.outward, place - met.place);
            if out.dot(&met.outward) > -LEAST_OPPOSITION {
                continue;
            }
            let (skin, outward) = ((met.skin + up).normalize(), (met.outward - out).normalize());
            let (step, gap) = (offset.dot(&skin), offset.dot(&outward));
            if offset.norm_squared() - step * step - gap * gap < 2.2_f32.powi(2) {
                // A curved surface turns a little over the gap itself.
                let hinge = (up - met.skin).dot(&outward) - gap * (met.curvature + frame.curvature) / 2.0;
                visit(Abutment {
                    moving,
                    fixed,
                    moved: Frame { place, skin: up, outward: out, face: motion * frame.face, ..*frame },
                    skin,
                    outward,
                    step,
                    gap,
                    hinge,
                    roughness: 0.025 + 0.6 * (met.roughness + frame.roughness),
                    length: self.moving.rim.details[moving].length,
                });
            }
        }
    }

    /// How deep each of the moving body's hull points lies in the fixed one, for those that do.
    pub fn depths<'a>(&'a self, motion: &'a Motion) -> impl Iterator<Item = f32> + 'a {
        let depth = move |place: &Place| {
            let place = motion * place;
            let (_, met) = self.fixed.coarse.nearest(&place)?;
            let depth = -met.height_of(&place);
            // Beside a sharp edge a place may lie behind the nearest surfel and yet outside.
            (depth > 0.0 && (place - met.place).norm_squared() < 1.5 * depth * depth + 4.0).then_some(depth)
        };
        self.moving.hull.iter().filter_map(depth)
    }
}
