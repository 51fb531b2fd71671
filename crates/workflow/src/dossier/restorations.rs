//! What has been filled or recoloured, each beside the cloth as it was found.

use std::collections::BTreeSet;

use selvedge_formats::dossier::Block;
use selvedge_imaging::{Frame, Mask};
use selvedge_pattern::Standing;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Colouring, Filling};

use super::{capitalised, facts, plate};
use crate::evaluate::words::hex;
use crate::restore::{self, Look, Restored};
use crate::{Result, Work, evidence, flat, wording};

/// Pictures are halved until they are no longer than this.
const LONGEST_PX: u32 = 900;
const PREAMBLE: &str = "A restoration is a picture, and never evidence: nothing is measured or matched on it. In each third picture \
                        surviving cloth is grey, what was copied from a surviving repeat is inferred, and what was made up is conjectured.";

pub fn blocks(work: &Work) -> Result<Vec<Block>> {
    let filled = work.snapshot.all::<Filling>().map(|(_, filling)| filling.capture);
    let coloured = work.snapshot.all::<Colouring>().map(|(_, colouring)| colouring.capture);
    let captures = Vec::from_iter(BTreeSet::from_iter(filled.chain(coloured)));
    let shown: Vec<_> = work
        .each("Picturing the restorations", &captures, |work, &id| entry(work, id))?
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    let key = [Standing::Inferred, Standing::Conjectured]
        .map(|standing| (capitalised(standing.word()), evidence::colour(standing)));
    let preamble = (!shown.is_empty()).then(|| [Block::Remark(PREAMBLE.into()), Block::Key(key.into())]);
    Ok(preamble.into_iter().flatten().chain(shown).collect())
}

/// `None` where nothing shows for it.
fn entry(work: &Work, id: Id<Capture>) -> Result<Option<Block>> {
    let (found, restored) = (restore::as_found(work, id)?, restore::restored(work, id)?);
    let is_changed = restored.is_recoloured || restored.inferred.area() + restored.conjectured.area() > 0;
    let Some(Frame { left, top, width, height }) = restored.flat.mask.bounds().filter(|_| is_changed) else {
        return Ok(None);
    };
    let (side, level) = (width.max(height), width.max(height).div_ceil(LONGEST_PX).next_power_of_two().ilog2());
    let figure = |(shown, look, caption): (&Restored, Look, &str)| {
        let square = restore::tile(shown, look, [left, top], side, level);
        plate::figure(
            &image::imageops::crop_imm(&square, 0, 0, (width >> level) + 1, (height >> level) + 1).to_image(),
            caption,
        )
    };
    let looks = [
        (&found, Look::Colours, "As found"),
        (&*restored, Look::Colours, "Restored"),
        (&*restored, Look::Evidence, "What is evidence"),
    ];

    let share = |part: &Mask| match part.area() {
        0 => String::new(),
        area if area < restored.flat.mask.area() / 1000 => "Under 0.1% of the restored cloth".to_owned(),
        area => format!("{} of the restored cloth", wording::percent(area as f64 / restored.flat.mask.area() as f64)),
    };
    let repeat = restore::repeat_of(&work.snapshot, id, &flat::recipe(&work.snapshot, id)?)
        .filter(|(_, repeat)| !repeat.steps.is_empty());
    let colouring = restore::colouring_of(&work.snapshot, id).map(|(_, colouring)| colouring);
    let like = colouring.and_then(|colouring| work.snapshot.get(colouring.evening.as_ref()?.like));
    let dyes = colouring.iter().flat_map(|colouring| &colouring.dyes);
    let dyes: Vec<_> = dyes
        .filter_map(|dye| Some(format!("{} as {}", hex(dye.found), restore::name_of_colour(dye.chosen?))))
        .collect();
    let doubt = restore::is_out_of_date(&work.snapshot, id).then(|| "The fill is out of date.".to_owned());
    Ok(Some(Block::Together(vec![
        Block::Heading(work.get(id)?.name.clone()),
        Block::Figures(looks.into_iter().map(figure).collect::<Result<_>>()?),
        facts([
            ("Inferred", share(&restored.inferred)),
            ("Conjectured", share(&restored.conjectured)),
            (
                "Repeat",
                repeat
                    .map(|(_, repeat)| restore::repeat_in_words(repeat, restored.metres_per_pixel))
                    .unwrap_or_default(),
            ),
            ("Fading evened out to", like.map(|capture| capture.name.clone()).unwrap_or_default()),
            ("Recoloured", dyes.join("; ")),
        ]),
        Block::Cautions(doubt.into_iter().collect()),
    ])))
}
