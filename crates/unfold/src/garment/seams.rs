//! Cuts a garment where a tailor would: at the shoulders, down the sides, round and under the sleeves; or, for
//! trousers, through the crotch and inside the legs.

use super::anatomy::{Anatomy, Bottom};
use super::{OUTWARD, most};
use crate::net::Net;
use crate::route::Router;
use crate::surface::Surface;

/// Where neck and hem are one border, they are these shares of its height at its top and its bottom.
const NECK_AND_HEM: f64 = 0.15;

pub fn add_seams(net: &mut Net, anatomy: &Anatomy, surface: &Surface, router: &mut Router) {
    let mut tailor = Tailor { net, anatomy, surface, router };
    match anatomy.bottom {
        _ if anatomy.is_wrap => {}
        Bottom::Hem(hem) => (0..2).for_each(|side| _ = tailor.side(side, hem)),
        Bottom::Legs(ankles) => _ = tailor.legs(ankles),
    }
}

struct Tailor<'a> {
    net: &'a mut Net,
    anatomy: &'a Anatomy,
    surface: &'a Surface,
    router: &'a mut Router,
}

impl Tailor<'_> {
    fn side(&mut self, side: usize, hem: usize) -> Option<()> {
        let (anatomy, outward, is_open) = (self.anatomy, OUTWARD[side], hem == self.anatomy.top);
        let neck = self.towards([outward, 0.0], &self.end_of(anatomy.top, 1.0, is_open))?;
        let foot = self.towards([outward, 0.0], &self.end_of(hem, -1.0, is_open))?;
        let Some(arm) = &anatomy.arms[side] else { return self.sew(neck, foot) };
        let (cuff, has_sleeve) = (&self.surface.borders[arm.opening].fans, arm.length > 0.0);
        let armhole = if has_sleeve { self.round_sleeve(outward) } else { cuff.clone() };
        // A sleeve may stand out or hang down, and its upper side is then the higher or the outer one.
        let slant = if has_sleeve { outward } else { 0.0 };
        let height = |fan: usize| anatomy.places[fan].y + slant * anatomy.places[fan].x;
        let armpit = most(armhole.iter().copied(), |fan| -height(fan))?;
        self.sew(most(armhole, height)?, neck);
        self.sew(armpit, foot);
        if has_sleeve {
            let at_cuff = |fan: usize| anatomy.from_cuff[fan] == 0.0;
            self.net.add(&self.router.run_to_nearest(self.surface, armpit, f64::INFINITY, at_cuff)?, None);
        }
        Some(())
    }

    /// Cuts between the triangles that lie wholly in the sleeve and the rest. Gives the fans on the cut.
    fn round_sleeve(&mut self, outward: f64) -> Vec<usize> {
        let Anatomy { from_cuff, places, .. } = self.anatomy;
        let is_in = |fan: usize| from_cuff[fan].is_finite() && outward * places[fan].x >= 0.0;
        let mut edges = Vec::new();
        for fans in self.surface.fans.of_corner.as_chunks::<3>().0 {
            let fans = fans.map(|fan| fan as usize);
            if let Some(apex) =
                (0..3).find(|&at| !is_in(fans[at]) && is_in(fans[(at + 1) % 3]) && is_in(fans[(at + 2) % 3]))
            {
                let (from, to) = (fans[(apex + 1) % 3], fans[(apex + 2) % 3]);
                edges.push([from.min(to), from.max(to)]);
            }
        }
        edges.sort_unstable();
        // An edge with the trunk on both its sides is no part of the ring.
        let ring: Vec<_> = edges.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| same[0]).collect();
        ring.iter().for_each(|edge| self.net.add(edge, None));
        ring.concat()
    }

    fn legs(&mut self, ankles: [usize; 2]) -> Option<()> {
        let (borders, places) = (&self.surface.borders, &self.anatomy.places);
        let [left, right] = [0, 1].map(|side| self.towards([-OUTWARD[side], 0.0], &borders[ankles[side]].fans));
        let inside = self.router.between(self.surface, left?, right?)?;
        self.net.add(&inside, None);
        let crotch = most(inside, |fan| places[fan].y - places[fan].x.abs())?;
        for front in [1.0, -1.0] {
            self.sew(crotch, self.towards([0.0, front], &borders[self.anatomy.top].fans)?);
        }
        Some(())
    }

    fn sew(&mut self, from: usize, to: usize) -> Option<()> {
        self.router.between(self.surface, from, to).map(|course| self.net.add(&course, None))
    }

    /// A whole border or, with `is_part`, its top (`upwards` is 1) or its bottom (−1).
    fn end_of(&self, border: usize, upwards: f64, is_part: bool) -> Vec<usize> {
        let (fans, height) = (&self.surface.borders[border].fans, |fan: usize| upwards * self.anatomy.places[fan].y);
        let [low, high] =
            [f64::min, f64::max].map(|pick| fans.iter().map(|&fan| height(fan)).reduce(pick).unwrap_or(0.0));
        fans.iter().copied().filter(|&fan| !is_part || height(fan) >= high - NECK_AND_HEM * (high - low)).collect()
    }

    /// The fan that lies most nearly in a level direction, x and z, from the middle of these.
    fn towards(&self, direction: [f64; 2], fans: &[usize]) -> Option<usize> {
        let places = &self.anatomy.places;
        let middle = selvedge_geometry::Bounds::around(fans.iter().map(|&fan| places[fan]))?.centre();
        let along = nalgebra::Vector2::from(direction);
        most(fans.iter().copied(), |fan| {
            let offset = (places[fan] - middle).xz();
            offset.dot(&along) - offset.perp(&along).abs()
        })
    }
}
