//! A record of the sample's tunic, and judgements, that show how its rivals are weighed.

use std::path::Path;

use nalgebra::Vector3;
use selvedge_ahp::Grade::{self, *};
use selvedge_imaging::collage;
use selvedge_imaging::render::{Lighting, View, render};
use selvedge_project::records::{Gauge, Reconstruction, Viewpoint};
use selvedge_project::{Edit, Id};

use super::Unpublished;
use super::dressing::LINEN;
use crate::evaluate::{self, measure, prototype};
use crate::{Result, Work, WorkError, drape, still};

/// The picture of the whole garment, beside the project.
pub const REFERENCE: &str = "reference.png";
const REFERENCE_PIXELS: u32 = 600;
/// For each of two experts, how much each of the goal's criteria matters.
const PRIORITIES: [[f64; 4]; 2] = [[2.0, 2.0, 1.0, 4.0], [3.0, 1.0, 1.0, 3.0]];
/// For each expert, how many times the first rival outweighs the second.
const COMPARED: [(&str, [f64; 2]); 2] = [("Proportions", [3.0, 5.0]), ("Cut and seams", [3.0, 1.0])];
/// For each expert, each rival's grade.
const GRADED: [(&str, [[Grade; 2]; 2]); 3] = [
    ("Neck, sleeves and hem", [[Fair, Fair], [Good, Fair]]),
    ("Weave and motifs", [[Excellent, Poor], [Good, Fair]]),
    ("Hang of the cloth", [[Fair, Good], [Fair, Excellent]]),
];

/// The first rival is the truth.
pub fn weigh(sample: &mut Unpublished, folder: &Path, rivals: [Id<Reconstruction>; 2]) -> Result<()> {
    sample.step(|work| picture_of(work, rivals[0], &folder.join(REFERENCE)))?;
    sample.step(|work| {
        let mut edit = work.edit("Record what is known of the garment");
        prototype::change(&mut edit, |record| {
            (record.mass_kg, record.colour) = (Some(0.16), Some(LINEN));
            record.source = "Generated with the sample".into();
            prototype::record(record, &Gauge::ClothArea, Some(0.85));
        });
        Ok(edit)
    })?;
    sample.step(|work| example_judgements(work, rivals))?;
    sample.step(measure::take)
}

fn picture_of(work: &Work, rival: Id<Reconstruction>, path: &Path) -> Result<Edit> {
    let cloth = drape::cloth(work, drape::required(work, rival)?)?;
    let bounds = cloth.bounds().ok_or(WorkError::Gone)?;
    let view = View::framing(&bounds, still::FRONT, Vector3::y(), REFERENCE_PIXELS, REFERENCE_PIXELS);
    let (picture, mask) = collage::parted(render(&[&cloth.into()], &view, Lighting::Soft));
    selvedge_formats::photo::write(path, &picture, Some(&mask))?;
    prototype::set_picture(work, path, Viewpoint::Front)
}

fn example_judgements(work: &Work, rivals: [Id<Reconstruction>; 2]) -> Result<Edit> {
    let mut edit = work.edit("Add example judgements");
    edit.set_note("These show how the evaluation works. They are nobody's opinion.");
    evaluate::use_ready_hierarchy(&mut edit)?;
    let snapshot = edit.preview();
    let named = |name| evaluate::named(&snapshot, name).ok_or(WorkError::Gone);
    let goal = evaluate::goal(&snapshot).ok_or(WorkError::Gone)?;
    for (number, priorities) in PRIORITIES.into_iter().enumerate() {
        let expert = Some(evaluate::add_expert(&mut edit)?);
        let criteria: Vec<_> =
            evaluate::children(&snapshot, goal).into_iter().map(|(id, _)| id.any()).zip(priorities).collect();
        for (index, (one, weight)) in criteria.iter().enumerate() {
            for (other, its_weight) in &criteria[index + 1..] {
                evaluate::judge(&mut edit, goal, expert, [*one, *other], Some(weight / its_weight));
            }
        }
        for (name, ratios) in COMPARED {
            evaluate::judge(&mut edit, named(name)?, expert, rivals.map(Id::any), Some(ratios[number]));
        }
        for (name, grades) in GRADED {
            for (rival, grade) in rivals.into_iter().zip(grades[number]) {
                evaluate::rate(&mut edit, named(name)?, expert, rival, Some(grade));
            }
        }
    }
    Ok(edit)
}
