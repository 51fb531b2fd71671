//! What `restore` prints.

use anyhow::Result;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Dye};
use selvedge_workflow::{captures, flat, restore, wording};
use serde_json::{Value, json};

use crate::report::Report;
use crate::run::Run;

pub fn fragments(run: &mut Run, ids: &[Id<Capture>], report: &mut Report) -> Result<()> {
    let all = ids.iter().map(|&id| fragment(run, id, report)).collect::<Result<Vec<_>>>()?;
    report.field("fragments", all);
    Ok(())
}

fn fragment(run: &mut Run, id: Id<Capture>, report: &mut Report) -> Result<Value> {
    let restored = run.work(|work| restore::restored(work, id))?;
    let (snapshot, whole) = (run.snapshot(), restored.flat.mask.area());
    let (name, recipe) = (captures::named(snapshot, &[id]), flat::recipe(snapshot, id)?);
    let (inferred, conjectured) = (restored.inferred.area(), restored.conjectured.area());
    let surviving = whole - inferred - conjectured;
    let shares = [(surviving, "survives"), (inferred, "is inferred"), (conjectured, "is conjectured")];
    report.row(
        &name,
        shares.map(|(area, word)| format!("{} {word}", wording::percent(area as f64 / whole.max(1) as f64))).join(", "),
    );

    let repeat = restore::repeat_of(snapshot, id, &recipe).map(|(_, repeat)| repeat);
    repeat
        .iter()
        .for_each(|repeat| _ = report.row("  repeat", restore::repeat_in_words(repeat, restored.metres_per_pixel)));
    let mirrors = repeat.map_or(&[][..], |repeat| &repeat.mirrors);
    for mirror in mirrors {
        let [x, y] = mirror.through;
        report.row("  mirror", format!("at {:.0}°, through {x:.0}, {y:.0}", mirror.angle_deg));
    }
    let fill = restore::filling_of(snapshot, id, &recipe).and_then(|(_, filling)| filling.fill.as_ref());
    let lines = fill.map_or(&[][..], |fill| &fill.lines);
    if !lines.is_empty() {
        report.row("  continued", wording::count(lines.len(), "line"));
    }
    let evening = restore::colouring_of(snapshot, id).and_then(|(_, colouring)| colouring.evening.as_ref());
    let evened = evening.map(|evening| {
        let like = captures::named(snapshot, &[evening.like]);
        report.row(
            "  evened out",
            format!("to {like}, with {} times the contrast", wording::figure(evening.gain.into())),
        );
        json!({ "like": like, "gain": evening.gain, "offset": evening.offset })
    });
    let repeat = repeat
        .filter(|repeat| !repeat.steps.is_empty())
        .map(|one| json!({ "steps_px": one.steps, "agreement": one.agreement }));
    Ok(json!({
        "name": name, "surviving_px": surviving, "inferred_px": inferred, "conjectured_px": conjectured, "repeat": repeat,
        "mirrors": mirrors, "lines": lines, "evened": evened, "recoloured": restored.is_recoloured,
        "out_of_date": restore::is_out_of_date(snapshot, id),
    }))
}

pub fn colours(dyes: &[Dye], report: &mut Report) {
    let describe = |(dye, number): (&Dye, usize)| {
        let (found, chosen) = (restore::name_of_colour(dye.found), dye.chosen.map(restore::name_of_colour));
        let becomes = chosen.as_ref().map_or(String::new(), |chosen| format!(", dyed {chosen}"));
        report.row(format!("colour {number}"), format!("{found}, {}{becomes}", wording::percent(dye.share)));
        json!({ "found": found, "share": dye.share, "dye": chosen })
    };
    let all: Vec<_> = dyes.iter().zip(1..).map(describe).collect();
    report.field("colours", all);
}
