//! `truth.json`, as docs/samples.md lays it out.

use selvedge_sample::{Cloth, Find, Join, Piece, Side, Spin, Yarn};
use serde_json::{Value, json};

pub fn of(find: &Find, names: &[String], files: Vec<Value>) -> Value {
    let fragment = |(piece, name): (&Piece, _)| {
        let has_selvedge = piece.outline.iter().any(|place| piece.is_on_selvedge(place));
        json!({ "name": name, "cloth": piece.cloth, "middle_on_cloth": piece.middle, "has_selvedge": has_selvedge })
    };
    let join =
        |join: &Join| json!({ "a": names[join.a], "b": names[join.b], "seam_m": join.seam_m, "gap_m": join.gap_m });
    json!({
        "about": "Places on a cloth are in metres from its bottom left corner, seen from the front. The warp runs along y.",
        "cloths": find.cloths.iter().map(|one| cloth(one)).collect::<Vec<_>>(),
        "fragments": find.pieces.iter().zip(names).map(fragment).collect::<Vec<_>>(),
        "files": files,
        "joins": find.joins.iter().map(join).collect::<Vec<_>>(),
    })
}

pub fn side_name(side: Side) -> &'static str {
    if side == Side::Front { "front" } else { "back" }
}

fn cloth(cloth: &Cloth) -> Value {
    let weave = cloth.options.weave.map(|weave| {
        let diameters_mm = weave.diameters_mm();
        json!({ "binding": weave.binding.name(), "warp": yarn(weave.warp, diameters_mm[0]), "weft": yarn(weave.weft, diameters_mm[1]) })
    });
    json!({ "size_m": cloth.size_m, "decoration": cloth.options.decoration.name(), "weave": weave })
}

fn yarn(yarn: Yarn, diameter_mm: f64) -> Value {
    let spin = match yarn.spin {
        Spin::Z => Some("z"),
        Spin::S => Some("s"),
        Spin::None => None,
    };
    json!({ "threads_per_cm": yarn.threads_per_cm, "diameter_mm": diameter_mm, "spin": spin, "twist_deg": yarn.twist_deg })
}
