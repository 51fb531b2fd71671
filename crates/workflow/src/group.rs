//! Which fragments are alike, and which came from one cloth.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use selvedge_formats::list::dates;
use selvedge_project::records::{Fragment, Grouping, Join, JoinStanding, Role, TieKind, Weave};
use selvedge_project::{Digest, Edit, Id, Snapshot};
use selvedge_weave::{self as cloth, Constraints, Description, GroupError, Likeness};

use crate::weave::{self, Reading};
use crate::{Footprint, Result, Work, WorkError, flat, spectra, ties, wording};

pub struct Grouped {
    pub edit: Edit,
    pub compute_time: Duration,
}

impl Footprint for Description {
    fn bytes(&self) -> usize {
        self.to_bytes().len()
    }
}

/// The last grouping, without fragments that have since been removed.
pub fn groups(snapshot: &Snapshot) -> Vec<Vec<Id<Fragment>>> {
    let groups = snapshot.all::<Grouping>().flat_map(|(_, grouping)| &grouping.groups);
    groups.map(|group| group.iter().copied().filter(|&id| snapshot.get(id).is_some()).collect()).collect()
}

pub fn name_of(group: usize) -> String {
    format!("Cloth {}", group + 1)
}

/// Whether anything that grouping goes by has changed since. False where there is no grouping.
pub fn is_out_of_date(snapshot: &Snapshot) -> bool {
    snapshot.all::<Grouping>().any(|(_, grouping)| grouping.made_from != inputs(snapshot))
}

fn inputs(snapshot: &Snapshot) -> Digest {
    let records = snapshot.all::<Fragment>().map(|(id, fragment)| (id, &fragment.context, &fragment.date));
    let summary = |reading: &Reading| (reading.is_current, reading.summary());
    let readings =
        weave::readings(snapshot, |_| true).into_values().map(|all| all.iter().map(summary).collect::<Vec<_>>());
    let inputs = (records.collect::<Vec<_>>(), readings.collect::<Vec<_>>(), said(snapshot));
    match spectra::grouping_inputs(snapshot) {
        cubes if cubes.is_empty() => Digest::of_value(&inputs),
        cubes => Digest::of_value(&(inputs, cubes)),
    }
}

/// Pairs that the expert has put together, by a tie or a join, and then those that they have set apart.
fn said(snapshot: &Snapshot) -> [Vec<[Id<Fragment>; 2]>; 2] {
    let tied = |test: fn(TieKind) -> bool| {
        ties::holding_in(snapshot, None).filter(move |(_, tie)| test(tie.kind)).map(|(_, tie)| [tie.a, tie.b])
    };
    let joins = snapshot.all::<Join>().map(|(_, join)| join);
    let joined = joins.filter(|join| join.arrangement.is_none() && join.standing == JoinStanding::Confirmed);
    let together = tied(ties::is_of_one_cloth).chain(joined.map(|join| [join.a.fragment, join.b.fragment]));
    [together.collect(), tied(|kind| kind == TieKind::NotWith).collect()]
}

/// Measures what is not yet measured, and groups the whole find.
pub fn group(work: &Work) -> Result<Grouped> {
    let (began, mut edit) = (Instant::now(), work.edit(""));
    weave::measure_into(work, &mut edit, &work.snapshot.all::<Fragment>().map(|(id, _)| id).collect::<Vec<_>>())?;
    let work = &work.after(&edit);
    let (ids, descriptions): (Vec<_>, Vec<_>) = descriptions(work)?.into_iter().unzip();
    let numbered =
        |pair: [Id<Fragment>; 2]| Some([ids.binary_search(&pair[0]).ok()?, ids.binary_search(&pair[1]).ok()?]);
    let [together, apart] = said(&work.snapshot).map(|pairs| pairs.into_iter().filter_map(numbered).collect());
    let labels = match cloth::group(&descriptions, &Constraints { together, apart }, &work.progress) {
        Err(GroupError::Contradiction(a, b)) => {
            let subject = format!("{} and {}", work.get(ids[a])?.name, work.get(ids[b])?.name);
            let cause =
                "they are said not to belong together, but other ties or joins link them. Withdraw one of those";
            return Err(WorkError::about(subject, cause));
        }
        other => {
            work.progress.check().map_err(Into::into).and(other.map_err(|why| WorkError::about("Grouping", why)))?
        }
    };
    let mut members: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    labels.into_iter().zip(ids).for_each(|(label, id)| members.entry(label).or_default().push(id));
    let mut groups: Vec<_> = members.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0]));
    edit.set_summary(format!("Group the find into {}", wording::count(groups.len(), "cloth")));
    let old = work.snapshot.all::<Grouping>().next().map(|(id, _)| id);
    edit.put_or_insert(old, Grouping { groups, made_from: inputs(&work.snapshot) });
    Ok(Grouped { edit, compute_time: began.elapsed() })
}

/// Among those that have been measured, the most alike first.
pub fn most_alike(work: &Work, fragment: Id<Fragment>, count: usize) -> Result<Vec<(Id<Fragment>, Likeness)>> {
    let mut all = descriptions(work)?;
    let Some(own) = all.remove(&fragment) else { return Ok(Vec::new()) };
    let mut alike: Vec<_> = all.iter().map(|(&id, other)| (id, cloth::likeness(&own, other))).collect();
    alike.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    alike.truncate(count);
    Ok(alike)
}

fn descriptions(work: &Work) -> Result<BTreeMap<Id<Fragment>, Description>> {
    let (snapshot, recipes) = (&work.snapshot, flat::recipes(&work.snapshot, |_| true));
    let readings: Vec<_> = weave::readings(snapshot, |_| true).into_iter().collect();
    let spectra = spectra::of_fragments(work)?;
    let described = work.each("Comparing cloths", &readings, |work, (id, readings)| {
        // A micrograph shows too little for its texture to be compared with a whole fragment's.
        let is_close_up = |one: &Reading| snapshot.get(one.subject.0).is_some_and(|own| own.role == Role::Micrograph);
        let mut usable: Vec<_> =
            readings.iter().filter(|one| one.measured.is_some() && one.is_current).cloned().collect();
        let has_whole = !usable.iter().all(is_close_up);
        usable.retain(|one| !(has_whole && is_close_up(one)));
        let Some((shown, best)) = weave::principal(&usable).zip(weave::principal(readings)) else { return Ok(None) };
        let record = work.get(shown.measured.ok_or(WorkError::Gone)?)?;
        let mut description = Description::clone(&*described(work, record, recipes.get(&record.capture))?);
        overrule(&mut description, shown, best);
        let fragment = work.get(*id)?;
        description.context = Some(fragment.context.trim().to_lowercase()).filter(|context| !context.is_empty());
        description.spectra = spectra.get(id).cloned();
        description.years = dates::years(&fragment.date).map(|years| [*years.start(), *years.end()]);
        Ok(Some((*id, description)))
    })?;
    Ok(described.into_iter().flatten().flatten().collect())
}

fn described(work: &Work, record: &Weave, recipe: Option<&flat::Recipe>) -> Result<Arc<Description>> {
    let (subject, inputs) = ((record.capture, record.region), (&record.made_from, &record.patches));
    work.cache.get_or_make(&inputs, || {
        work.recalled((&format!("description {subject:?}"), &inputs), Description::from_bytes, || {
            let flat = weave::part_of(work, subject, recipe.ok_or(WorkError::Gone)?)?;
            Ok(Description::of(&flat.picture, Some(&flat.mask), &weave::restored(work, record)?, None).to_bytes())
        })
    })
}

/// By the expert's word, or by a capture that shows the threads better than the one that is described.
fn overrule(description: &mut Description, shown: &Reading, best: &Reading) {
    description.set_scale(shown.metres_per_pixel.map(f64::recip));
    let is_other = best.subject != shown.subject;
    let zoom = if is_other { best.metres_per_pixel.zip(shown.metres_per_pixel).map(|(a, b)| a / b) } else { Some(1.0) };
    for (at, system) in best.systems.iter().enumerate().filter(|(_, system)| is_other || system.is_by_hand()) {
        zoom.inspect(|zoom| description.overrule_spacing(at, system.spacing_px * zoom));
    }
    let binding = best.binding.as_ref().filter(|_| is_other || best.is_binding_ruled);
    binding.and_then(|name| name.parse().ok()).into_iter().for_each(|binding| description.overrule_binding(binding));
}
