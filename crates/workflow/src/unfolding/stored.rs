//! What was joined to what, and where each piece lay, to and from the project.

use nalgebra::Point2;
use selvedge_pattern::Site;
use selvedge_project::Digest;
use selvedge_project::records::{CutLine, Flattening, Mark, MarkKind, Sewing};
use selvedge_unfold::{self as unfold, Cut, Lie, Lip, Panel};

use crate::error::About;
use crate::{Footprint, Result, Work, flatten};

/// The layout is described at [`Sewing::joins`].
type Joins = (Vec<([[usize; 4]; 2], Option<usize>)>, Vec<(Option<Site>, Option<[f64; 2]>, [f64; 3], bool)>);

pub(super) fn line_of(mark: &Mark) -> CutLine {
    CutLine { kind: mark.kind, name: mark.name.clone(), points: Digest::of_value(&mark.points) }
}

pub(super) fn store(work: &Work, flat: &unfold::Flattening) -> Result<Digest> {
    let cut = |cut: &Cut| (cut.lips.map(|lip| [lip.piece, lip.outline, lip.start, lip.steps]), cut.line);
    let lie = |lie: Lie| (lie.site, lie.anchor.map(Into::into), [lie.up, lie.drop, lie.round], lie.turned_over);
    let joins: Joins = (flat.cuts.iter().map(cut).collect(), flat.pieces.iter().map(|piece| lie(piece.lie)).collect());
    Ok(work.snapshot.store(serde_json::to_vec(&joins).about("The seams")?)?)
}

pub(super) fn load(work: &Work, flattening: &Flattening, sewing: &Sewing) -> Result<(Vec<Panel>, Vec<Cut>)> {
    let (cuts, lies): Joins =
        serde_json::from_slice(&work.snapshot.load(&sewing.joins)?).map_err(|_| work.damaged("flattening"))?;
    let lies = lies.into_iter().map(|(site, anchor, [up, drop, round], turned_over)| Lie {
        site,
        up,
        anchor: anchor.map(Into::into),
        drop,
        round,
        turned_over,
    });
    let panels = flatten::outlines(work, flattening)?.into_iter().zip(lies);
    let panels: Vec<_> = panels.map(|(outlines, lie)| Panel { outlines, lie, warp: None }).collect();
    let lip = |[piece, outline, start, steps]: [usize; 4]| {
        let count = panels.get(piece)?.outlines.get(outline)?.len();
        (start < count && (1..=count).contains(&steps)).then_some(Lip { piece, outline, start, steps })
    };
    let cut = |([one, other], line): ([[usize; 4]; 2], Option<usize>)| {
        Some(Cut { lips: [lip(one)?, lip(other)?], line }).filter(|_| line.is_none_or(|at| at < sewing.lines.len()))
    };
    let cuts = cuts.into_iter().map(cut).collect::<Option<_>>().ok_or_else(|| work.damaged("flattening"))?;
    Ok((panels, cuts))
}

/// Two edges of the flat pieces that were one line on the scan.
pub struct FlatCut {
    pub lips: [Vec<Point2<f64>>; 2],
    /// [`MarkKind::Seam`] where a person saw one, and otherwise [`MarkKind::Cut`].
    pub kind: MarkKind,
}

impl Footprint for Vec<FlatCut> {
    fn bytes(&self) -> usize {
        self.iter().map(|cut| 2 * size_of_val(&cut.lips[0][..])).sum()
    }
}

pub fn flat_cuts(work: &Work, flattening: &Flattening) -> Result<Vec<FlatCut>> {
    let Some(sewing) = &flattening.sewing else { return Ok(Vec::new()) };
    let (panels, cuts) = load(work, flattening, sewing)?;
    let points = |lip: Lip| {
        panels[lip.piece].outlines[lip.outline].iter().cycle().skip(lip.start).take(lip.steps + 1).copied().collect()
    };
    let kind = |cut: &Cut| cut.line.map_or(MarkKind::Cut, |line| sewing.lines[line].kind);
    Ok(cuts.iter().map(|cut| FlatCut { lips: cut.lips.map(points), kind: kind(cut) }).collect())
}
