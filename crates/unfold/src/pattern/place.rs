//! Gives pieces their places on the body, and names that say where those are.

use nalgebra::Matrix3;
use selvedge_geometry::DisjointSets;
use selvedge_pattern::{BodyPlace, Level, Pattern, Place, Site};

use super::{Drafting, Panel};

/// `sources` is as in [`super::Drafted`], and `joins` holds the two pieces of each seam.
pub fn place(
    pattern: &mut Pattern,
    panels: &[Panel],
    sources: &[(usize, Matrix3<f64>)],
    joins: &[[usize; 2]],
    drafting: &Drafting,
) {
    let is_skirt = |site: Site| drafting.level == Level::Waist && matches!(site, Site::OverShoulders | Site::RoundBody);
    let sites = sources.iter().map(|&(panel, _)| panels[panel].lie.site);
    let mut sites: Vec<_> =
        sites.map(|site| site.map(|site| if is_skirt(site) { Site::RoundBody } else { site })).collect();
    let sewn_to =
        |piece: usize| joins.iter().filter(move |pair| pair.contains(&piece)).map(move |[a, b]| a + b - piece);
    // A piece can follow its seams only if they lead to one that has a place.
    let groups = DisjointSets::firsts_under(sites.len(), joins.iter().copied());
    for first in (0..sites.len()).filter(|&piece| groups[piece] == piece) {
        if !groups.iter().zip(&sites).any(|(&group, site)| group == first && site.is_some()) {
            sites[first] = Some(Site::Front);
        }
    }

    for (index, (piece, (panel, piece_from_flat))) in pattern.pieces.iter_mut().zip(sources).enumerate() {
        let (lie, site) = (&panels[*panel].lie, sites[index]);
        let namesakes = |among: &[Option<Site>]| among.iter().filter(|&&other| other == site).count();
        let word = if lie.site.is_some() || site.is_none() { word_for(site) } else { "piece" };
        piece.name = match namesakes(&sites) {
            1 => word.to_owned(),
            _ => format!("{word} {}", namesakes(&sites[..=index])),
        };
        // What is not sewn to the rest, as a belt is not, could only be scanned because it lay outside.
        piece.layer = i32::from(groups[index] != 0);
        let Some(site) = site else { continue };
        // Panels that are sewn together and have no anchor are set edge to edge.
        let is_panel = matches!(site, Site::Front | Site::Back)
            && sewn_to(index).any(|other| other != index && sites[other] == Some(site));
        let usual = BodyPlace::at(site);
        piece.place = Place::Body(BodyPlace {
            anchor: lie.anchor.filter(|_| !is_panel).map(|anchor| piece_from_flat.transform_point(&anchor)),
            level: if is_skirt(site) { Level::Waist } else { usual.level },
            drop_m: if is_panel { 0.0 } else { lie.drop * drafting.metres_per_unit },
            round: lie.round,
            turned_over: lie.turned_over,
            ..usual
        });
    }
}

fn word_for(site: Option<Site>) -> &'static str {
    match site {
        Some(Site::Front) => "front",
        Some(Site::Back) => "back",
        Some(Site::OverShoulders) => "body",
        Some(Site::RoundBody) => "panel",
        Some(Site::Head) => "hood",
        Some(Site::LeftArm) => "left sleeve",
        Some(Site::RightArm) => "right sleeve",
        Some(Site::LeftLeg) => "left leg",
        Some(Site::RightLeg) => "right leg",
        None => "piece",
    }
}
