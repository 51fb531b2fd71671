//! The colours that tell what survives from what does not, the same in the window and in every export.

use selvedge_pattern::Standing;
use selvedge_project::records;

/// From Okabe and Ito's set, which survives colour blindness. For seams, and for real cloth by how sure its place is.
pub fn colour(standing: Standing) -> [u8; 3] {
    match standing {
        Standing::Surviving => [0, 114, 178],
        Standing::Inferred => [230, 159, 0],
        Standing::Conjectured => [204, 121, 167],
    }
}

/// For cloth that is not there: a pattern piece, by how well its shape is known.
pub fn pale(standing: Standing) -> [u8; 3] {
    lightened(colour(standing), 0.62)
}

/// The plain cloth that stands in for what is lost, as a conservator would dye a mount: the fabric's hue, but lighter.
pub fn mount(fabric: [u8; 3]) -> [u8; 3] {
    lightened(fabric, 0.6)
}

fn lightened(colour: [u8; 3], share: f32) -> [u8; 3] {
    const CHALK: f32 = 244.0;
    colour.map(|value| (f32::from(value) + share * (CHALK - f32::from(value)).max(0.0)) as u8)
}

pub fn of_record(standing: records::Standing) -> Standing {
    match standing {
        records::Standing::Surviving => Standing::Surviving,
        records::Standing::Inferred => Standing::Inferred,
        records::Standing::Conjectured => Standing::Conjectured,
    }
}

pub fn record_of(standing: Standing) -> records::Standing {
    match standing {
        Standing::Surviving => records::Standing::Surviving,
        Standing::Inferred => records::Standing::Inferred,
        Standing::Conjectured => records::Standing::Conjectured,
    }
}
