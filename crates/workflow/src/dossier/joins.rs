//! The fragments as they are joined, and each join with who stands behind it and why.

use selvedge_formats::dossier::{self, Block, Figure};
use selvedge_imaging::collage;
use selvedge_project::records::{Form, JoinStanding};

use super::plate::{self, INK, Pen, Plate};
use super::{capitalised, private};
use crate::exhibit::Disclosure;
use crate::table::{self, Recorded, Stock, Table, reasons};
use crate::{Result, Work, WorkError, ties, wording};

pub fn blocks(work: &Work, disclosure: Disclosure) -> Result<Vec<Block>> {
    let (snapshot, mut blocks) = (&work.snapshot, Vec::new());
    let has_joins = snapshot.all::<selvedge_project::records::Join>().next().is_some();
    let stock = if has_joins { Stock::of(work)? } else { Stock::default() };
    for arrangement in table::arrangements(snapshot) {
        let mut own = Vec::new();
        for form in [Form::Flat, Form::Solid] {
            let [table, of_find] = [arrangement, None].map(|whose| Table::new(snapshot, &stock, whose, form));
            if arrangement.is_none() || !(held(&table).is_empty() || held(&table) == held(&of_find)) {
                own.extend(of_table(work, &table, disclosure)?);
            }
        }
        let said = ties::holding_in(snapshot, arrangement).filter(|(_, tie)| tie.reconstruction == arrangement);
        let said: Vec<_> =
            said.map(|(_, tie)| vec![ties::sentence(snapshot, tie), private(&tie.note, disclosure.notes)]).collect();
        own.extend(
            (!said.is_empty())
                .then(|| Block::Table(dossier::Table::new(["Said of fragments that need not touch", "Note"], said))),
        );
        if arrangement.is_some() && !own.is_empty() {
            blocks.push(Block::Heading(format!("As {} has them", table::name_of(snapshot, arrangement))));
        }
        blocks.extend(own);
    }
    Ok(blocks)
}

fn held(table: &Table) -> Vec<&table::Join> {
    table.joins.iter().filter(|one| one.holds()).map(|one| &one.join).collect()
}

fn of_table(work: &Work, table: &Table, disclosure: Disclosure) -> Result<Vec<Block>> {
    if table.joins.is_empty() {
        return Ok(Vec::new());
    }
    let row = |one: &Recorded| {
        let reasons = reasons::of(&one.join, table.form);
        let side = |is_for| {
            capitalised(&Vec::from_iter(reasons.iter().filter(|one| one.0 == is_for).map(|one| one.1)).join("; "))
        };
        vec![
            format!("{} and {}", table.name(one.join.a), table.name(one.join.b)),
            capitalised(reasons::standing_name(one.standing)) + if one.is_current { "" } else { ", out of date" },
            if one.is_scored { reasons::likelihood(one.join.probability) } else { "not scored".into() },
            side(true),
            side(false),
            table.snapshot.get(one.id).map(|record| private(&record.note, disclosure.notes)).unwrap_or_default(),
        ]
    };
    let figure = match table.form {
        Form::Flat => plan(work, table)?,
        Form::Solid if table.shown().next().is_none() => None,
        Form::Solid => {
            Some(plate::figure(&table::export::of_solids(work, table)?, "The solid fragments as they are assembled.")?)
        }
    };
    let lapsed = (!table.lapsed.is_empty())
        .then(|| format!("Not listed, as no longer holding: {}.", wording::count(table.lapsed.len(), "join")));
    Ok(vec![
        Block::Figures(figure.into_iter().collect()),
        Block::Table(dossier::Table::new(
            ["Fragments", "Standing", "Likelihood", "For", "Against", "Note"],
            table.joins.iter().map(row),
        )),
        Block::Remark(lapsed.unwrap_or_default()),
    ])
}

/// Of the pieces that are joined to any other.
fn plan(work: &Work, table: &Table) -> Result<Option<Figure>> {
    let joined: Vec<_> = table.shown().filter(|(at, _)| table.group_of(*at).len() > 1).collect();
    let points = joined.iter().flat_map(|(at, pose)| table.items[*at].piece.points(pose).map(|point| point.xy()));
    let Some(mut plate) = Plate::round(points, false) else { return Ok(None) };
    for (done, (at, pose)) in joined.iter().enumerate() {
        work.progress.report("Laying the fragments out", done as f32 / joined.len() as f32)?;
        let (piece, table_from_pixels) = (&table.items[*at].piece, table.items[*at].piece.plane_matrix(pose));
        let flat = piece.recipe.as_ref().ok_or(WorkError::Gone)?.flat(work)?;
        collage::paste(&mut plate.canvas, (&flat.picture, &flat.mask), &(plate.canvas_from_plane * table_from_pixels));
        let closed = piece
            .shape
            .rings
            .iter()
            .map(|ring| ring.iter().chain(ring.first()).map(|at| table_from_pixels.transform_point(at)));
        plate.draw(closed, INK, Pen::Fine);
    }
    for one in table.joins.iter().filter(|one| one.holds()) {
        table
            .spot_of(&one.join)
            .into_iter()
            .for_each(|spot| plate.dot(&spot.xy(), one.standing == JoinStanding::Confirmed));
    }
    for (at, pose) in &joined {
        let name = table.name_on_plan(*at, pose);
        plate.label(&(pose * table.items[*at].piece.centre()).xy(), &name, f64::INFINITY);
    }
    let caption = "The fragments as they are joined. A black dot is a join that a person has confirmed, and a white one is the program's alone.";
    let scale = if table.is_scaled() { "" } else { " Their scale is not known." };
    plate.finish(table.is_scaled(), format!("{caption}{scale}")).map(Some)
}
