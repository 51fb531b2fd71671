//! Says where each piece lay in words that hold for any figure in any pose, such as "on the left arm".

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::Point2;
use selvedge_geometry::Mesh;
use selvedge_pattern::Site;

use super::anatomy::{Anatomy, Bottom};
use super::swatch::{Spot, Swatch};
use super::{OUTWARD, most};
use crate::arap::Layout;
use crate::{Planar, point_of};

/// A piece with less than this share of the area of the largest at its site is a gore or a border, and follows its seams.
const MINOR_SHARE: f64 = 0.25;
/// A piece is a front, a back or a leg if this share of it lies there.
const MOSTLY: f64 = 0.7;
/// The mean of the ways up a half circle is 0.64 of their length.
const CUT_ROUND: f64 = 0.7;
/// How far the midline and the ridge of the shoulders reach, as a share of the root of the whole area.
const LINE_WIDTH: f64 = 0.03;
/// Raising this narrows the strip that counts as the top of a sleeve or the outside of a leg.
const SHARPNESS: f64 = 4.0;

/// Where a flat piece lay. Lengths and places are the flattening's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lie {
    /// `None` for a piece that follows its seams.
    pub site: Option<Site>,
    /// The way that was up the body or the limb, anticlockwise from the x axis.
    pub up: f64,
    /// On the midline, the top of the arm or the outside of the leg, and level with the piece's top.
    pub anchor: Option<Point2<f64>>,
    /// Below the garment's top.
    pub drop: f64,
    /// Round the body from the front, towards the wearer's left.
    pub round: f64,
    /// Whether the side that is drawn faced the body.
    pub turned_over: bool,
}

impl Default for Lie {
    fn default() -> Self {
        Self { site: None, up: FRAC_PI_2, anchor: None, drop: 0.0, round: 0.0, turned_over: false }
    }
}

/// `groups` gives, for each piece, the first that it is joined to.
pub fn lies(mesh: &Mesh, layouts: &[Layout], groups: &[usize], anatomy: &Anatomy) -> Vec<Lie> {
    let swatches: Vec<_> = layouts.iter().map(|layout| Swatch::of(mesh, layout, anatomy)).collect();
    let width = LINE_WIDTH * anatomy.size;
    let bulge =
        |swatch: &Swatch| swatch.area * swatch.mean(|_| 1.0, |at| at.place.coords.xz().dot(&at.normal.xz()).into()).re;
    let outside = swatches.iter().map(bulge).sum::<f64>().signum();
    let lie =
        |swatch| Lie { turned_over: outside < 0.0, ..lie_of(swatch, site_of(swatch, anatomy, width), width, outside) };
    let mut lies: Vec<_> = swatches.iter().map(lie).collect();

    let mut order: Vec<_> = (0..lies.len()).collect();
    order.sort_by_key(|&piece| groups[piece]);
    for group in order.chunk_by(|&a, &b| groups[a] == groups[b]) {
        leave_minor_pieces_to_follow(&mut lies, &swatches, group, width);
        share_out_the_girth(&mut lies, &swatches, group);
    }
    lies
}

/// The largest comes first, so each is judged against those before it.
fn leave_minor_pieces_to_follow(lies: &mut [Lie], swatches: &[Swatch], group: &[usize], width: f64) {
    let mut leaders: Vec<(Site, &Swatch)> = Vec::new();
    for &piece in group {
        let (Some(site), swatch) = (lies[piece].site, &swatches[piece]) else { continue };
        let is_panel = matches!(site, Site::Front | Site::Back);
        let is_inset = (is_panel || site == Site::RoundBody) && leaders.iter().any(|one| one.0 == Site::OverShoulders);
        let is_limb = matches!(site, Site::LeftArm | Site::RightArm);
        let reach = |swatch: &Swatch| {
            swatch.span(|at| {
                if is_limb { Some(at.from_cuff).filter(|far| far.is_finite()).unwrap_or(f64::NAN) } else { at.place.y }
            })
        };
        let is_minor = |leader: &Swatch| {
            let ([bottom, top], [own_bottom, own_top]) = (reach(leader), reach(swatch));
            let is_beside = own_top.min(top) - own_bottom.max(bottom) > 3.0 * width;
            swatch.area < MINOR_SHARE * leader.area || top - own_top > 3.0 * width && (is_beside || !is_panel)
        };
        match leaders.iter().find(|(other, _)| *other == site).map(|(_, leader)| is_minor(leader)) {
            _ if is_inset => lies[piece].site = None,
            Some(is_minor) => lies[piece].site = Some(site).filter(|_| !is_minor),
            None => leaders.push((site, swatch)),
        }
    }
}

fn site_of(swatch: &Swatch, anatomy: &Anatomy, width: f64) -> Option<Site> {
    let (left, front) = (swatch.share(|at| at.place.x > 0.0), swatch.share(|at| at.place.z > 0.0));
    let mostly = |share: f64, [one, other]: [Site; 2]| {
        (share.max(1.0 - share) > MOSTLY).then_some(if share > 0.5 { one } else { other })
    };
    if swatch.share(|at| at.from_cuff.is_finite()) > 0.5
        && let Some(arm) = mostly(left, [Site::LeftArm, Site::RightArm])
    {
        return Some(arm);
    } else if matches!(anatomy.bottom, Bottom::Legs(_)) {
        return mostly(left, [Site::LeftLeg, Site::RightLeg]);
    }
    // Going over the shoulders keeps left and right as they are on the flat, and going round the side swaps them.
    let [before, behind] =
        [1.0, -1.0].map(|side| swatch.mean(|at| f64::from(side * at.place.z > 0.0), |at| at.leftwards));
    let is_at_top = swatch.span(|at| at.place.y)[1] > -2.0 * width;
    // A cloak is cut round its neck, so its ways up come from all sides.
    let [together, apart] =
        [swatch.mean(|_| 1.0, |at| at.upwards), swatch.mean(|_| 1.0, |at| at.upwards.norm().into())];
    let is_cut_round = together.norm() < CUT_ROUND * apart.re;
    match mostly(front, [Site::Front, Site::Back]) {
        None if is_at_top && ((before * behind.conj()).re > 0.0 || is_cut_round) => Some(Site::OverShoulders),
        _ if anatomy.arms.iter().all(Option::is_none) => Some(Site::RoundBody),
        None if mostly(left, [Site::Front; 2]).is_none() => Some(Site::RoundBody),
        panel => panel,
    }
}

/// As [`Lie::up`].
pub fn way_up(mesh: &Mesh, layout: &Layout, anatomy: &Anatomy) -> f64 {
    let swatch = Swatch::of(mesh, layout, anatomy);
    up_at(&swatch, site_of(&swatch, anatomy, LINE_WIDTH * anatomy.size))
}

fn up_at(swatch: &Swatch, site: Option<Site>) -> f64 {
    let up = |at: &Spot| match site {
        Some(Site::LeftArm | Site::RightArm) => at.up_the_sleeve,
        Some(Site::OverShoulders) => at.upwards * at.place.z.signum(),
        _ => at.upwards,
    };
    swatch.mean(|_| 1.0, up).arg()
}

/// `outside` is −1 where the side that is drawn faced the body.
fn lie_of(swatch: &Swatch, site: Option<Site>, width: f64, outside: f64) -> Lie {
    let up = up_at(swatch, site);
    let flat_from_upright = Planar::cis(up - FRAC_PI_2);
    let upright = |at: &Spot| at.flat * flat_from_upright.conj();
    let (top, highest) = (swatch.span(|at| upright(at).im)[1], swatch.span(|at| at.place.y)[1]);
    let near = |distance: f64| (-(distance / width).powi(2)).exp();
    let facing = |x: f64, y: f64| {
        let weight = |at: &Spot| (SHARPNESS * outside * (x * at.normal.x + y * at.normal.y)).exp();
        Planar::new(swatch.mean(weight, upright).re, top)
    };
    let midline = |rightwards: f64| {
        let nearest = swatch.span(|at| at.place.x.abs())[0];
        swatch.mean(|at| near(at.place.x.abs() - nearest), |at| upright(at) - rightwards * outside * at.place.x).re
    };
    let outward = OUTWARD[usize::from(matches!(site, Some(Site::RightArm | Site::RightLeg)))];
    let anchor = site.and_then(|site| match site {
        Site::LeftArm | Site::RightArm => Some(facing(outward, 1.0)),
        Site::LeftLeg | Site::RightLeg => Some(facing(outward, 0.0)),
        Site::Front => Some(Planar::new(midline(1.0), top)),
        Site::Back => Some(Planar::new(midline(-1.0), top)),
        Site::OverShoulders => {
            Some(Planar::new(midline(1.0), swatch.mean(|at| near(highest - at.place.y), upright).im))
        }
        _ => None,
    });
    let across = swatch.span(|at| upright(at).re).iter().sum::<f64>() / 2.0;
    let bearing = swatch.mean(|at| near(upright(at).re - across), |at| Planar::new(at.place.z, at.place.x));
    let is_hung = matches!(site, Some(Site::Front | Site::Back | Site::RoundBody)) && highest < -2.0 * width;
    Lie {
        site,
        up,
        anchor: anchor.map(|anchor| point_of(anchor * flat_from_upright)),
        drop: if is_hung { -highest } else { 0.0 },
        round: if site == Some(Site::RoundBody) { bearing.arg() } else { 0.0 },
        turned_over: false,
    }
}

/// The panels of a skirt go round in the order in which they lay, each with room for its own width.
fn share_out_the_girth(lies: &mut [Lie], swatches: &[Swatch], group: &[usize]) {
    let mut panels: Vec<_> = group.iter().copied().filter(|&at| lies[at].site == Some(Site::RoundBody)).collect();
    let Some(first) = most(panels.iter().copied(), |at| swatches[at].area).map(|at| lies[at]) else { return };
    panels.sort_by_key(|&at| (1e6 * (lies[at].round - first.round).rem_euclid(TAU)) as u32);
    let width = |&at: &usize| swatches[at].span(|spot| (spot.flat * Planar::cis(-lies[at].up)).im);
    let widths: Vec<_> = panels.iter().map(width).map(|[low, high]| high - low).collect();
    let (girth, mut passed) = (widths.iter().sum::<f64>().max(f64::MIN_POSITIVE), -widths[0] / 2.0);
    for (&at, width) in panels.iter().zip(&widths) {
        (lies[at].round, lies[at].drop) = (first.round + TAU * (passed + width / 2.0) / girth, first.drop);
        passed += width;
    }
}
