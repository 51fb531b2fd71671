//! All of a piece's edge frames, linked so that the one facing any place is found at once.

use super::edge::{Frame, SAME_SKIN};
use super::level::Level;
use super::nearby::Neighbours;
use super::surfel::{Direction, Place};

const NONE: u32 = u32::MAX;
/// A frame is looked for this far from a place.
const REACH: f32 = 4.0;
/// An edge's own course is the mean over this far each way, and what departs from it is its detail.
const COURSE_RADIUS: f32 = 7.0;
/// A side is followed this far each way.
const LONGEST_SIDE: f32 = 40.0;

#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// How the edge's direction departs from its course, in radians.
    pub sway: f32,
    /// How the broken face's lean departs from the mean.
    pub lean: f32,
    /// How the original surface's slope along the edge departs from the mean.
    pub swell: f32,
    /// How the colour departs from the mean, as shares of white. Fading leaves this much as it was.
    pub tint: Direction,
    /// The length of edge that the frame stands for.
    pub length: f32,
    /// Of the edges on the same side of the piece, from corner to corner. A true join mostly takes up a whole side.
    pub side_length: f32,
}

pub struct Rim {
    pub frames: Vec<Frame>,
    pub details: Vec<Detail>,
    /// For each frame, the one behind and the one ahead.
    links: Vec<[u32; 2]>,
    /// For each coarse surfel, the nearest frame, and the nearest on another edge.
    near: Vec<[u32; 2]>,
}

impl Rim {
    pub fn new(frames: Vec<Frame>, coarse: &Level, surfels: &Neighbours) -> Self {
        let neighbours = Neighbours::new(frames.iter().map(|frame| frame.place), COURSE_RADIUS);
        let (links, mut details): (_, Vec<_>) =
            frames.iter().map(|frame| surroundings(frame, &frames, &neighbours)).unzip();
        let far = Neighbours::new(frames.iter().map(|frame| frame.place), LONGEST_SIDE);
        for (index, frame) in frames.iter().enumerate() {
            let course = (frame.outward + frame.along() * details[index].sway).normalize();
            far.within(&frame.place, LONGEST_SIDE, |other, squared| {
                let is_in_line = (frames[other].place - frame.place).dot(&course).powi(2) < 4.0 + 0.12 * squared;
                if is_in_line && frames[other].outward.dot(&course) > 0.75 {
                    details[index].side_length += details[other].length;
                }
            });
        }
        let mut near = vec![[(f32::MAX, NONE); 2]; coarse.surfels.len()];
        for choice in [0, 1] {
            for (frame, index) in frames.iter().zip(0..) {
                surfels.within(&frame.place, REACH, |surfel, squared| {
                    let near = &mut near[surfel];
                    let is_other = || frames[near[0].1 as usize].skin.dot(&frame.skin) < 0.6;
                    if squared < near[choice].0 && (choice == 0 || is_other()) {
                        near[choice] = (squared, index);
                    }
                });
            }
        }
        Self { near: near.iter().map(|near| near.map(|(_, index)| index)).collect(), frames, details, links }
    }

    /// The frame level with `place` whose original surface faces as `skin` does. `surfel` is the nearest coarse one.
    #[inline]
    pub fn facing(&self, surfel: usize, place: &Place, skin: &Direction) -> Option<usize> {
        let is_alike = |&index: &usize| self.frames.get(index).is_some_and(|frame| frame.skin.dot(skin) > SAME_SKIN);
        let first = self.near[surfel].iter().map(|&index| index as usize).find(is_alike)?;
        let distance = |index: usize| (self.frames[index].place - place).norm_squared();
        Some(self.next(first, place).filter(|&next| distance(next) < distance(first)).unwrap_or(first))
    }

    /// The frame after `index` on the side where `place` lies.
    #[inline]
    pub fn next(&self, index: usize, place: &Place) -> Option<usize> {
        let frame = &self.frames[index];
        let next = self.links[index][usize::from((place - frame.place).dot(&frame.along()) > 0.0)];
        (next != NONE).then_some(next as usize)
    }
}

fn surroundings(frame: &Frame, frames: &[Frame], neighbours: &Neighbours) -> ([u32; 2], Detail) {
    let (along, mut links) = (frame.along(), [(REACH.powi(2), NONE); 2]);
    let (mut total, mut outward, mut skin, mut lean) = (0.0, Direction::zeros(), Direction::zeros(), 0.0);
    let mut colour = Direction::zeros();
    neighbours.within(&frame.place, COURSE_RADIUS, |index, squared| {
        let other = &frames[index];
        if other.skin.dot(&frame.skin) < SAME_SKIN || other.outward.dot(&frame.outward) < 0.4 {
            return;
        }
        let link = &mut links[usize::from((other.place - frame.place).dot(&along) > 0.0)];
        if squared > 0.0 && squared < link.0 {
            *link = (squared, index as u32);
        }
        let weight = 1.0 - squared / COURSE_RADIUS.powi(2);
        total += weight;
        outward += other.outward * weight;
        skin += other.skin * weight;
        colour += other.colour * weight;
        lean += other.face.dot(&other.skin) * weight;
    });
    let detail = Detail {
        sway: outward.dot(&along) / total,
        lean: frame.face.dot(&frame.skin) - lean / total,
        tint: (frame.colour - colour / total) / 255.0,
        swell: skin.dot(&along) / total,
        length: links.iter().map(|&(squared, index)| if index == NONE { 0.8 } else { squared.sqrt() / 2.0 }).sum(),
        side_length: 0.0,
    };
    (links.map(|(_, index)| index), detail)
}
