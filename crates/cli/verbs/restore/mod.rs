use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use nalgebra::Point2;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fragment, Reconstruction};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::restore::{self, FillOptions, Losses, Restored};
use selvedge_workflow::{WorkError, captures, flat, input, laying, wording};

use super::imaging::is_picture;
use crate::arguments::{Common, Outputs, numbers};
use crate::report::Report;
use crate::run::Run;

mod report;

/// Along the longer side of a pattern piece, unless `--max-texture` says otherwise.
const PIECE_PIXELS: u32 = 3000;
const MOST_PIECE_PIXELS: u32 = 12_000;

type Points = Vec<Point2<f64>>;

#[derive(clap::Args)]
pub struct Restore {
    /// Photographs, folders, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    /// Work on this fragment, and not on all. May be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// A picture of the same size, white where the cloth is lost
    #[arg(long, value_name = "MASK")]
    mask: Option<PathBuf>,
    /// With --mask: take the backdrop away first. Otherwise all that is opaque counts as cloth
    #[arg(long, requires = "mask")]
    cut_out: bool,
    /// What to fill [default: what the mask marks; with no mask, and nothing else asked for, the holes]
    #[arg(long, value_name = "WHAT")]
    fill: Option<Reach>,
    /// Fill only what a surviving repeat accounts for
    #[arg(long, conflicts_with = "no_repeat")]
    no_conjecture: bool,
    /// Do not copy from repeats or mirror images
    #[arg(long)]
    no_repeat: bool,
    /// Continue only the lines that are given
    #[arg(long)]
    no_found_lines: bool,
    /// An edge or a stripe to continue through a loss, in pixels. May be repeated
    #[arg(long, value_name = "X,Y,X,Y…", value_parser = points, allow_hyphen_values = true)]
    line: Vec<Points>,
    /// Find the repeat and the mirror axes
    #[arg(long, conflicts_with = "repeat")]
    find_repeat: bool,
    /// The repeat's one or two steps, in pixels
    #[arg(long, value_name = "X,Y[,X,Y]", value_parser = points, allow_hyphen_values = true)]
    repeat: Option<Points>,
    /// Even out fading between the fragments of each cloth
    #[arg(long)]
    even: bool,
    /// Even them out to this fragment's colours, and not to the least faded one's
    #[arg(long, value_name = "NAME")]
    like: Option<String>,
    /// List the cloth's colours: so many, or as many as clearly differ
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, value_parser = clap::value_parser!(u8).range(1..=12))]
    colours: Option<Option<u8>>,
    /// Give the Nth colour a dye: #rrggbb, madder, kermes, woad, indigo, weld, green, purple, walnut, black, wool or
    /// linen. May be repeated
    #[arg(long, value_name = "N=DYE", value_parser = dyeing)]
    dye: Vec<(usize, [u8; 3])>,
    /// Make the picture that of this pattern piece, with the repeat carried over it
    #[arg(long, value_name = "PIECE")]
    carry: Option<String>,
    /// The one that the piece belongs to [default: the first]
    #[arg(long, value_name = "NAME", requires = "carry")]
    reconstruction: Option<String>,
    /// Write each fragment's picture into this folder, as NAME-restored.png
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Reach {
    None,
    Marked,
    Holes,
    Bays,
}

fn points(text: &str) -> Result<Points, String> {
    let pairs = numbers(text)
        .filter(|numbers| numbers.len() % 2 == 0)
        .ok_or("it must be pairs of numbers, parted by commas")?;
    Ok(pairs.chunks(2).map(Point2::from_slice).collect())
}

fn dyeing(text: &str) -> Result<(usize, [u8; 3]), String> {
    let (number, dye) = text.split_once('=').ok_or("it must be N=DYE")?;
    let index = number.trim().parse().ok().and_then(|number: usize| number.checked_sub(1));
    let names = restore::DYESTUFFS.map(|dyestuff| dyestuff.0).join(", ");
    Ok((
        index.ok_or("colours are numbered from 1")?,
        restore::colour_named(dye).ok_or(format!("a dye is #rrggbb or one of {names}"))?,
    ))
}

impl Restore {
    pub fn run(mut self, common: &Common) -> Result<Report> {
        let (pictures, others): (Vec<_>, Vec<_>) =
            self.outputs.outputs.iter().cloned().partition(|path| is_picture(path));
        if let Some(other) = others.iter().find(|path| !input::is_project(path)) {
            bail!("{}: what is restored is written as .png, .tif or .selvedge", other.display());
        }
        let companions = pictures.iter().map(|path| restore::companion_of(path));
        let written: Vec<_> = self.outputs.outputs.iter().cloned().chain(companions).collect();
        let mut run = Run::begin(common, &self.inputs, self.mask.as_deref().as_slice(), &written)?;
        let ids = self.subjects(&mut run)?;
        if ids.len() > 1 && self.carry.is_none() && !pictures.is_empty() {
            bail!(
                "{}: a picture shows one fragment. Choose it with --only, or write them all with --into",
                pictures[0].display()
            );
        }

        let (began, mut report) = (Instant::now(), Report::default());
        self.fill(&mut run, &ids)?;
        self.colour(&mut run, &ids, &mut report)?;
        let piece = self.carry.as_ref().map(|name| self.piece(&mut run, name, &ids)).transpose()?;
        report::fragments(&mut run, &ids, &mut report)?;
        report.compute_time(began.elapsed());

        pictures.iter().for_each(|path| write(&mut run, path, ids[0], piece.clone()));
        if let Some(folder) = &self.into {
            write_each(&mut run, &ids, folder);
        }
        self.outputs.outputs = others;
        run.finish(&self.outputs, &Contents::default(), report)
    }

    /// Brings in the files. A fragment is restored in its front, or whatever else comes first and lies flat.
    fn subjects(&self, run: &mut Run) -> Result<Vec<Id<Capture>>> {
        if let (Some(mask), [file], false) = (&self.mask, &run.files.clone()[..], self.cut_out)
            && input::kind_of(file) == Some(input::Kind::Photograph)
        {
            let px_per_cm = run.common.px_per_cm;
            let (edit, id) = run.work(|work| restore::take_in(work, file, mask, px_per_cm))?;
            return run.apply(edit).map(|()| vec![id]);
        }
        run.import()?;
        let all = run.whole_find()?;
        let named = self.only.iter().map(|name| run.fragment_named(name)).collect::<Result<Vec<_>>>()?;
        let fragments = all.into_iter().filter(|fragment| named.is_empty() || named.contains(fragment));
        let ids: Vec<_> = fragments.filter_map(|fragment| flat_capture(run, fragment)).collect();
        let subject = self.inputs[0].display();
        if ids.is_empty() {
            bail!("{subject}: only photographs, and scans that have been laid flat, can be restored");
        } else if ids.len() > 1 && (self.mask.is_some() || self.repeat.is_some() || !self.line.is_empty()) {
            bail!("{subject}: a mask, a line or a repeat belongs to one fragment. Choose it with --only");
        }
        self.mask.iter().try_for_each(|mask| run.edit(|work| restore::mark_from_file(work, ids[0], mask)))?;
        Ok(ids)
    }

    fn fill(&self, run: &mut Run, ids: &[Id<Capture>]) -> Result<()> {
        for line in &self.line {
            run.edit(|work| restore::draw_line(&work.snapshot, ids[0], line))?;
        }
        if let Some(steps) = &self.repeat {
            let steps: Vec<_> = steps.iter().map(|step| step.coords).collect();
            run.edit(|work| restore::set_repeat(&work.snapshot, ids[0], &steps))?;
        } else if self.find_repeat {
            run.edit(|work| restore::find_repeats(work, ids))?;
        }
        let asks_for_more = self.find_repeat || self.is_evening() || self.is_dyeing() || self.carry.is_some();
        let losses = match self.fill {
            Some(Reach::Marked) => Losses::Marked,
            Some(Reach::Holes) => Losses::Holes,
            Some(Reach::Bays) => Losses::Bays,
            None if self.mask.is_some() => Losses::Marked,
            None if !asks_for_more => Losses::Holes,
            None | Some(Reach::None) => return Ok(()),
        };
        let options = FillOptions {
            uses_repeat: !self.no_repeat,
            finds_lines: !self.no_found_lines,
            conjectures: !self.no_conjecture,
        };
        run.edit(|work| restore::fill_all(work, ids, &losses, &options))
    }

    fn is_evening(&self) -> bool {
        self.even || self.like.is_some()
    }

    fn is_dyeing(&self) -> bool {
        self.colours.is_some() || !self.dye.is_empty()
    }

    fn colour(&self, run: &mut Run, ids: &[Id<Capture>], report: &mut Report) -> Result<()> {
        let named = |name: &String| {
            flat_capture(run, run.fragment_named(name)?).ok_or(anyhow!("{name}: it must be laid flat first"))
        };
        let like = self.like.as_ref().map(named).transpose()?;
        let (mut model, mut left) = (like, if self.is_evening() { ids.to_vec() } else { Vec::new() });
        while let Some(&first) = left.first() {
            let cloth = if like.is_some() { left.clone() } else { restore::cloth_of(run.snapshot(), first) };
            let (together, rest): (Vec<_>, Vec<_>) = left.iter().partition(|id| **id == first || cloth.contains(id));
            // A stray has nothing to be evened out to, and that is an error only if it is all there is.
            if together.len() > 1 || ids.len() == 1 {
                let (edit, used) = run.work(|work| restore::even_out(work, &together, like))?;
                run.apply(edit)?;
                model.get_or_insert(used);
            }
            left = rest;
        }
        if self.is_dyeing() {
            let (model, count) = (model.unwrap_or(ids[0]), self.colours.flatten().map(usize::from));
            let (name, mut dyes) =
                (captures::named(run.snapshot(), &[model]), run.work(|work| restore::palette(work, model, count))?);
            let has = format!("{name}: it has {}. --colours=N asks for more", wording::count(dyes.len(), "colour"));
            for &(index, dye) in &self.dye {
                dyes.get_mut(index).with_context(|| has.clone())?.chosen = Some(dye);
            }
            report::colours(&dyes, report);
            if !self.dye.is_empty() {
                run.apply(restore::choose_dyes(run.snapshot(), ids, &dyes))?;
            }
        }
        Ok(())
    }

    fn piece(&self, run: &mut Run, name: &str, ids: &[Id<Capture>]) -> Result<Arc<Restored>> {
        let first = run.snapshot().all::<Reconstruction>().next().map(|(id, _)| id);
        let rival = self.reconstruction.as_ref().map(|name| run.reconstruction_named(name)).transpose()?.or(first);
        let rival =
            rival.with_context(|| format!("{}: it has no garment to carry a repeat over", self.inputs[0].display()))?;
        let (garment, piece) = run.work(|work| laying::piece_named(work, rival, name))?;
        let is_unread = |&id: &Id<Capture>| {
            let is_laid = restore::piece_under(run.snapshot(), id, Some(rival)).is_some_and(|under| under.0 == rival);
            is_laid
                && flat::recipe(run.snapshot(), id)
                    .is_ok_and(|recipe| restore::repeat_of(run.snapshot(), id, &recipe).is_none())
        };
        let unread: Vec<_> = ids.iter().copied().filter(is_unread).collect();
        if !unread.is_empty() {
            run.edit(|work| restore::find_repeats(work, &unread))?;
        }
        let longest = self.outputs.max_texture.unwrap_or(PIECE_PIXELS).min(MOST_PIECE_PIXELS);
        Ok(run.work(|work| restore::whole_piece(work, (rival, garment, piece.0), longest))?.into())
    }
}

fn flat_capture(run: &Run, fragment: Id<Fragment>) -> Option<Id<Capture>> {
    captures::of(run.snapshot(), fragment)
        .into_iter()
        .map(|(id, _)| id)
        .find(|&id| flat::recipe(run.snapshot(), id).is_ok())
}

/// The picture of a pattern piece if there is one, and otherwise the capture's.
fn write(run: &mut Run, path: &Path, id: Id<Capture>, piece: Option<Arc<Restored>>) {
    run.write(&[path, &restore::companion_of(path)], |work| {
        restore::write(work, path, &*piece.map_or_else(|| restore::restored(work, id), Ok)?)
    });
}

fn write_each(run: &mut Run, ids: &[Id<Capture>], folder: &Path) {
    let make = |_: &_| std::fs::create_dir_all(folder).map_err(|why| WorkError::about(folder.display(), why));
    if run.try_writing(make).is_none() {
        return;
    }
    // Windows and macOS take names that differ only in case for one.
    let mut taken = BTreeSet::new();
    for &id in ids {
        let stem = wording::file_name(&captures::named(run.snapshot(), &[id]));
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} {number}")));
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        write(run, &folder.join(format!("{name}-restored.png")), id, None);
    }
}
