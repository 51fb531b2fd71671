//! Tells a garment's hem, neck, cuffs and sleeves by its openings.

use nalgebra::{Matrix3, Point3, Vector2};
use selvedge_geometry::Bounds;

use super::{OUTWARD, most};
use crate::patch::Patch;
use crate::surface::{Surface, Ways};

/// Lengths are shares of the root of the area. A shorter border is a hole, and a shorter tube no sleeve.
const LEAST_OPENING: f64 = 0.08;
const LEAST_SLEEVE: f64 = 0.08;
/// A sleeve's girth is taken in bands this wide, or two edges wide.
const BAND: f64 = 0.012;
/// Going up a sleeve, the girth grows by a third of the distance or less; past the armpit, by about three times it.
const SLEEVE_FLARE: f64 = 1.2;
/// Openings within this share of the height of the top or the bottom count as lying there.
const END_SHARE: f64 = 0.2;

/// Of a wrap's area, more than the first share stands upright, and less than the second faces any one way on balance.
const WRAP: (f64, f64) = (0.8, 0.3);

pub struct Arm {
    /// The border that is its cuff, or its armhole.
    pub opening: usize,
    /// From the cuff to the armpit. Nought where there is no sleeve.
    pub length: f64,
}

pub enum Bottom {
    Hem(usize),
    /// Left, then right.
    Legs([usize; 2]),
}

/// Openings are indices of the surface's borders. In an open coat, the top and the hem are one.
pub struct Anatomy {
    /// For each fan: to the wearer's left, up and to the front, from the middle of the garment's highest level.
    pub places: Vec<Point3<f64>>,
    /// The root of the area.
    pub size: f64,
    pub top: usize,
    pub bottom: Bottom,
    /// One sheet that goes round the body, as a cloak does.
    pub is_wrap: bool,
    /// Left, then right.
    pub arms: [Option<Arm>; 2],
    /// For each fan in a sleeve, how far it is from the cuff. Infinite elsewhere.
    pub from_cuff: Vec<f64>,
    /// The same for each vertex of the mesh.
    pub vertex_from_cuff: Vec<f32>,
    pub upright_from_scan: Matrix3<f64>,
    /// In the upright frame, the point that `places` are measured from.
    pub middle: Point3<f64>,
}

impl Anatomy {
    /// `None` for what has no neck or waist above a hem and is no wrap, as a fragment is not.
    pub fn of(surface: &Surface, patch: &Patch, vertices: usize, upright_from_scan: Matrix3<f64>) -> Option<Self> {
        let mut places: Vec<_> = surface.places.iter().map(|place| upright_from_scan * place).collect();
        let extent = Bounds::around(places.iter().copied())?;
        let open = surface.borders.iter().take_while(|border| border.length > LEAST_OPENING * surface.size);
        let boxes: Vec<_> =
            open.filter_map(|border| Bounds::around(border.fans.iter().map(|&at| places[at]))).collect();
        let is_central = |&at: &usize| (boxes[at].min.x..boxes[at].max.x).contains(&extent.centre().x);
        let (central, lateral): (Vec<_>, Vec<_>) = (0..boxes.len()).partition(is_central);
        let end = END_SHARE * extent.size().y;
        let is_low = |at: &usize| boxes[*at].min.y < extent.min.y + end;
        let top =
            most(central.iter().copied(), |at| boxes[at].max.y).filter(|&at| boxes[at].max.y > extent.max.y - end)?;
        let aside = |side: usize, at: usize| OUTWARD[side] * (boxes[at].centre().x - extent.centre().x);
        let on_side = |side: usize| lateral.iter().copied().filter(move |&at| aside(side, at) > 0.0);
        let length = |at: usize| surface.borders[at].length;
        let bottom = match most(central.iter().copied().filter(is_low), length) {
            Some(hem) => Bottom::Hem(hem),
            None => {
                let [left, right] = [0, 1].map(|side| most(on_side(side).filter(is_low), length));
                Bottom::Legs([left?, right?])
            }
        };
        // An armhole is seen from the side, and a hole in the front is not.
        let is_armhole = |side: usize, at: usize| {
            let is_leg = matches!(bottom, Bottom::Legs(legs) if legs.contains(&at));
            !is_leg && aside(side, at) > 0.15 * extent.size().x && boxes[at].size().z > 0.04 * length(at)
        };
        let openings = [0, 1].map(|side| most(on_side(side).filter(|&at| is_armhole(side, at)), |at| aside(side, at)));
        let is_open = matches!(bottom, Bottom::Hem(hem) if hem == top);
        let is_wrap = is_open && openings.contains(&None);
        if is_wrap && !goes_round(surface, &places) {
            return None;
        }
        let openings = if is_wrap { [None; 2] } else { openings };

        let trunk = if let Bottom::Hem(hem) = bottom { boxes[hem].union(boxes[top]) } else { boxes[top] };
        let middle = Point3::new(boxes[top].centre().x, extent.max.y, trunk.centre().z);
        places.iter_mut().for_each(|place| *place -= middle.coords);
        let mut from_cuff = vec![f64::INFINITY; places.len()];
        let mut arm = |side: usize| {
            let opening = openings[side]?;
            let ends = |fan: usize| OUTWARD[side] * places[fan].x < 0.0;
            Some(Arm { opening, length: sleeve(surface, [opening, top], ends, &mut from_cuff) })
        };
        let (arms, mut vertex_from_cuff) = ([arm(0), arm(1)], vec![f32::INFINITY; vertices]);
        for (corner, &vertex) in patch.vertices.iter().enumerate() {
            vertex_from_cuff[vertex as usize] = from_cuff[surface.fan(corner)] as f32;
        }
        Some(Self {
            places,
            size: surface.size,
            top,
            bottom,
            is_wrap,
            arms,
            from_cuff,
            vertex_from_cuff,
            upright_from_scan,
            middle,
        })
    }

    /// The fans on the hem, or round both ankles.
    pub fn hem<'a>(&self, surface: &'a Surface) -> impl Iterator<Item = usize> + use<'a> {
        let borders = match self.bottom {
            Bottom::Hem(hem) => [hem; 2],
            Bottom::Legs(ankles) => ankles,
        };
        borders.into_iter().flat_map(|border| surface.borders[border].fans.iter().copied())
    }

    /// The girth of the top opening of what has no armholes, which tells a skirt from a cape.
    pub fn bare_top(&self, surface: &Surface) -> Option<f64> {
        let top = &surface.borders[self.top];
        let on_top = top.fans.iter().map(|&fan| self.places[fan]).filter(|place| place.y > -BAND * surface.size);
        let wrapped = Bounds::around(on_top).map_or(0.0, |extent| std::f64::consts::PI * extent.size().xz().mean());
        self.arms.iter().all(Option::is_none).then_some(if self.is_wrap { wrapped } else { top.length })
    }
}

/// Whether the surface stands upright and faces every way alike.
fn goes_round(surface: &Surface, places: &[Point3<f64>]) -> bool {
    let (mut sum, mut upright, mut whole) = (Vector2::zeros(), 0.0, 0.0);
    for fans in surface.fans.of_corner.as_chunks::<3>().0 {
        let [a, b, c] = fans.map(|fan| places[fan as usize]);
        let normal = (b - a).cross(&(c - a));
        (sum, upright, whole) = (sum + normal.xz(), upright + normal.xz().norm(), whole + normal.norm());
    }
    upright > WRAP.0 * whole && sum.norm() < WRAP.1 * whole
}

/// Goes up from the cuff until the girth suddenly grows. Fills in the distances within the sleeve, and gives its length.
fn sleeve(
    surface: &Surface,
    [cuff, neck]: [usize; 2],
    is_across: impl Fn(usize) -> bool,
    from_cuff: &mut [f64],
) -> f64 {
    let (band, mut ways) = ((BAND * surface.size).max(2.0 * surface.spacing), Ways::new(surface));
    let mut is_neck = vec![false; surface.places.len()];
    surface.borders[neck].fans.iter().for_each(|&fan| is_neck[fan] = true);
    let straight = |distances: &[f64], step| surface.across_triangles(distances, step);
    let starts = surface.borders[cuff].fans.iter().copied();
    let Some(last) = ways.spread(surface, starts, straight, |fan, _| is_neck[fan] || is_across(fan)) else {
        return 0.0;
    };

    // The girth at a level is the length of the line that it draws through the triangles.
    let mut girths = vec![0.0; (ways.distances[last] / band) as usize];
    for fans in surface.fans.of_corner.as_chunks::<3>().0 {
        let mut corners = fans.map(|fan| (ways.distances[fan as usize] / band - 0.5, surface.places[fan as usize]));
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [low, middle, high] = corners;
        let levels = girths.iter_mut().enumerate().take(high.0.ceil() as usize).skip(low.0.ceil() as usize);
        for (level, girth) in levels.filter(|_| high.0.is_finite()) {
            let on = |a: (f64, Point3<f64>), b: (f64, Point3<f64>)| a.1.lerp(&b.1, (level as f64 - a.0) / (b.0 - a.0));
            *girth +=
                (on(low, high) - if (level as f64) < middle.0 { on(low, middle) } else { on(middle, high) }).norm();
        }
    }
    let knee = most(0..girths.len(), |level| SLEEVE_FLARE * band * level as f64 - girths[level]);
    let length = knee.map(|level| (level as f64 + 0.5) * band).filter(|&long| long > LEAST_SLEEVE * surface.size);
    for (kept, &distance) in from_cuff.iter_mut().zip(&ways.distances) {
        *kept = if length.is_some_and(|length| distance < length) { distance } else { *kept };
    }
    length.unwrap_or(0.0)
}
