//! The edges of a break, as frames that two neighbours share even when both are worn.
//!
//! Wear takes the edge itself away, so a frame lies on the broken face a little below the original surface. Both sides
//! of a crease are tried as that surface, unless a wall or the expert says which it is.

use nalgebra::Vector3;

use super::crease::Crease;
use super::level::Level;
use super::nearby::{Neighbours, thinned};
use super::skin::{Beside, REACH, Skin};
use super::surfel::{Direction, Place, Surface, across, trust};
use super::wall::Wall;

/// How far below the original surface a frame lies: about the middle of the thinnest wall.
pub const DEPTH: f32 = 2.0;
pub const SPACING: f32 = 1.3;
/// Frames whose original surfaces are within 37° may belong to one edge.
pub const SAME_SKIN: f32 = 0.8;

/// What a side is, and its colour and thickness, are read this far back and this far each way along the crease.
const TELLING: (f32, f32) = (9.0, 4.0);

#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub place: Place,
    /// The normal of the original surface, carried forward to here.
    pub skin: Direction,
    /// The normal of the broken face.
    pub face: Direction,
    /// Along the original surface, out of the piece.
    pub outward: Direction,
    pub roughness: f32,
    pub curvature: f32,
    pub thickness: Option<f32>,
    pub colour: Vector3<f32>,
}

impl Frame {
    pub fn along(&self) -> Direction {
        self.skin.cross(&self.outward)
    }
}

/// What the frames are read from.
pub struct Survey<'a> {
    pub fine: (&'a Level, &'a Neighbours),
    pub coarse: (&'a Level, &'a Neighbours),
    /// For each coarse surfel.
    pub margins: &'a [f32],
    pub wall: &'a Wall,
}

/// The surface on one side of a crease.
#[derive(Default)]
struct Side<'a> {
    band: Vec<Beside<'a>>,
    /// The shares of its area that are wall, and that are marked as original and as break.
    wall: f32,
    original: f32,
    broken: f32,
    thickness: Option<f32>,
    colour: Vector3<f32>,
}

impl<'a> Survey<'a> {
    pub fn frames(&self, creases: &[Crease]) -> Vec<Frame> {
        let mut frames = Vec::new();
        for crease in creases {
            let sides = [0, 1].map(|side| self.side(crease, side));
            for skin in [0, 1] {
                let (ours, theirs) = (&sides[skin], &sides[1 - skin]);
                let is_affirmed = ours.original > 0.5 || theirs.broken > 0.5;
                let is_denied = ours.broken > 0.5 || theirs.original > 0.5;
                if !is_denied && (is_affirmed || ours.wall > theirs.wall - 0.35) {
                    frames.extend(self.frame(crease, skin, ours));
                }
            }
        }
        thinned(&frames, SPACING, |frame| frame.place, |a, b| a.skin.dot(&b.skin) > SAME_SKIN)
    }

    fn side(&self, crease: &Crease, side: usize) -> Side<'a> {
        let up = crease.normals[side];
        let outward = across(&crease.normals[1 - side], &up);
        let (along, (level, neighbours)) = (up.cross(&outward), self.coarse);
        let (mut side, mut area, mut painted, mut backed) = (Side::default(), 1e-6, 1e-6, (0.0, 0.0));
        neighbours.within(&(crease.place - outward * (REACH / 2.0 - 0.5)), REACH / 2.0 + 0.5, |index, _| {
            let surfel = &level.surfels[index];
            let [out, aside, height] = [outward, along, up].map(|axis| axis.dot(&(surfel.place - crease.place)));
            if surfel.normal.dot(&up) < 0.65 || out > -0.7 || height.abs() > 1.2 - 0.45 * out {
                return;
            }
            side.band.push((surfel, self.margins[index]));
            if out < -TELLING.0 || aside.abs() > TELLING.1 {
                return;
            }
            let share = |is_so: bool| if is_so { surfel.area } else { 0.0 };
            area += surfel.area;
            side.wall += share(self.wall.is_wall[index]);
            side.original += share(surfel.marked == Some(Surface::Original));
            side.broken += share(surfel.marked == Some(Surface::Break));
            // Paint changes quickly, so its colour is taken as near the edge as wear allows.
            let nearness = surfel.area * trust(out + 1.5, 2.0) * trust(aside, 2.5);
            side.colour += surfel.rgb() * nearness;
            painted += nearness;
            if let Some(thickness) = self.wall.thicknesses[index] {
                backed = (backed.0 + surfel.area, backed.1 + thickness * surfel.area);
            }
        });
        Side {
            band: side.band,
            wall: side.wall / area,
            original: side.original / area,
            broken: side.broken / area,
            thickness: (backed.0 > 0.4 * area).then(|| backed.1 / backed.0),
            colour: side.colour / painted,
        }
    }

    fn frame(&self, crease: &Crease, skin_side: usize, side: &Side) -> Option<Frame> {
        let (up, rough_face) = (crease.normals[skin_side], crease.normals[1 - skin_side]);
        let skin = Skin::beside(&crease.place, &across(&rough_face, &up), &side.band)?;
        let at_depth = |from: Place, face: &Direction| {
            let up = skin.normal_over(&from);
            let down = -across(&up, face);
            from + down * (DEPTH - skin.depth_of(&from)) / (-down.dot(&up)).max(0.5)
        };
        let (guess, along) = (at_depth(crease.place, &rough_face), up.cross(&rough_face).normalize());
        let (mut total, mut offset, mut face) = (0.0, Direction::zeros(), Direction::zeros());
        self.fine.1.within(&guess, 2.6, |index, _| {
            let surfel = &self.fine.0.surfels[index];
            if surfel.normal.dot(&rough_face) > 0.3 && surfel.marked != Some(Surface::Original) {
                let step = surfel.place - guess;
                let weight =
                    surfel.area * trust(skin.depth_of(&surfel.place) - DEPTH, 1.2) * trust(step.dot(&along), 1.8);
                total += weight;
                offset += step * weight;
                face += surfel.normal * weight;
            }
        });
        let face = (total > 0.8).then(|| face.normalize())?;
        let place = at_depth(guess + offset / total, &face);
        let up = skin.normal_over(&place);
        (up.dot(&face).abs() < 0.87).then(|| Frame {
            place,
            skin: up,
            face,
            outward: across(&face, &up),
            roughness: skin.roughness,
            curvature: skin.curvature(),
            thickness: side.thickness,
            colour: side.colour,
        })
    }
}
