//! GarmentCode's specification files (Korosteleva and Sorkine-Hornung, 2023): panels, stitches and a placement.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point2, UnitQuaternion, Vector2, Vector3};
use selvedge_pattern::{Curve, Edge, EdgeId, Ids, Pattern, Piece, Place, Stretch};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Cause;

#[derive(Deserialize)]
struct Specification {
    pattern: Contents,
    #[serde(default)]
    properties: Properties,
}

#[derive(Deserialize)]
struct Contents {
    panels: Map<String, Value>,
    #[serde(default)]
    stitches: Vec<Vec<Value>>,
}

#[derive(Default, Deserialize)]
struct Properties {
    units_in_meter: Option<f64>,
    curvature_coords: Option<String>,
}

#[derive(Deserialize)]
struct Panel {
    vertices: Vec<[f64; 2]>,
    edges: Vec<PanelEdge>,
    translation: Option<[f64; 3]>,
    #[serde(default)]
    rotation: [f64; 3],
}

#[derive(Deserialize)]
struct PanelEdge {
    endpoints: [usize; 2],
    curvature: Option<Curvature>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a curvature that is quadratic, cubic or a circle")]
enum Curvature {
    /// As older files give a quadratic curve.
    Control([f64; 2]),
    Typed(TypedCurvature),
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "params", rename_all = "lowercase")]
enum TypedCurvature {
    Quadratic([[f64; 2]; 1]),
    Cubic([[f64; 2]; 2]),
    /// The radius, whether it is the larger arc, and whether it runs anticlockwise.
    Circle(f64, Value, Value),
}

#[derive(Deserialize)]
struct StitchEnd {
    panel: String,
    edge: usize,
}

pub(super) fn is_garmentcode(json: &Value) -> bool {
    json.pointer("/pattern/panels").is_some()
}

pub(super) fn parse(name: &str, json: Value) -> Result<(Pattern, Vec<String>), Cause> {
    let Specification { pattern: contents, properties } = serde_json::from_value(json).map_err(Cause::damaged)?;
    if let Some(kind) = properties.curvature_coords.filter(|kind| kind != "relative") {
        return Err(Cause::unsupported(format!("its curves have \"{kind}\" coordinates; only relative ones are read")));
    }
    let mut warnings = Vec::new();
    let units_in_metre = properties.units_in_meter.unwrap_or_else(|| {
        warnings.push("the file states no unit, so it is read as centimetres".to_owned());
        100.0
    });
    if units_in_metre <= 0.0 {
        return Err(Cause::damaged("units_in_meter must be more than nought"));
    }

    let mut pattern = Pattern::new(name);
    for (name, panel) in contents.panels {
        let panel = serde_json::from_value(panel).map_err(|error| error.to_string());
        let piece = panel.and_then(|panel| piece_of(&name, &panel, 1.0 / units_in_metre, &mut pattern.ids));
        pattern.pieces.push(piece.map_err(|why| Cause::damaged(format!("piece \"{name}\": {why}")))?);
    }
    for (index, stitch) in contents.stitches.iter().enumerate() {
        sew(&mut pattern, stitch).map_err(|why| Cause::damaged(format!("stitch {}: {why}", index + 1)))?;
    }
    // The format gathers by a difference in length alone.
    for at in 0..pattern.seams.len() {
        pattern.seams[at].gathered = pattern.is_uneven(&pattern.seams[at]);
    }
    Ok((pattern, warnings))
}

fn piece_of(name: &str, panel: &Panel, metres: f64, ids: &mut Ids) -> Result<Piece, String> {
    let mut piece = Piece::new(ids.piece(), name, Vec::new());
    for edge in &panel.edges {
        let corner = |index: usize| {
            let vertex = panel.vertices.get(index).ok_or(format!("an edge ends at vertex {index}, which is missing"));
            vertex.map(|&vertex| Point2::from(vertex) * metres)
        };
        let (start, end) = (corner(edge.endpoints[0])?, corner(edge.endpoints[1])?);
        let curve = edge.curvature.as_ref().map_or(Curve::Straight, |bend| curve_of(bend, start, end - start, metres));
        piece.outline.push(Edge::new(ids.edge(), start, end, curve));
    }
    if let Some(translation) = panel.translation {
        // Rz Ry Rx, as GarmentCode's own mesher has it.
        let [x, y, z] = panel.rotation.map(f64::to_radians);
        let shift = Vector3::from(translation) * metres;
        piece.place = Place::Rigid(Isometry3::from_parts(shift.into(), UnitQuaternion::from_euler_angles(x, y, z)));
    }
    Ok(piece)
}

fn curve_of(curvature: &Curvature, start: Point2<f64>, chord: Vector2<f64>, metres: f64) -> Curve {
    let control = |[along, aside]: [f64; 2]| start + along * chord + aside * Vector2::new(-chord.y, chord.x);
    let is_set = |flag: &Value| flag.as_bool().unwrap_or(flag.as_f64().is_some_and(|number| number != 0.0));
    match curvature {
        Curvature::Control(point) | Curvature::Typed(TypedCurvature::Quadratic([point])) => {
            Curve::Quadratic(control(*point))
        }
        Curvature::Typed(TypedCurvature::Cubic([a, b])) => Curve::Cubic(control(*a), control(*b)),
        Curvature::Typed(TypedCurvature::Circle(radius, large, anticlockwise)) => {
            let smaller = 2.0 * (chord.norm() / (2.0 * radius.abs() * metres)).min(1.0).asin();
            let turn = if is_set(large) { TAU - smaller } else { smaller };
            Curve::Arc(if is_set(anticlockwise) { turn } else { -turn })
        }
    }
}

/// A stitch joins start to end, unless it is marked as joining a right side to a wrong one.
fn sew(pattern: &mut Pattern, stitch: &[Value]) -> Result<(), String> {
    let [one, other, flags @ ..] = stitch else { return Err("it needs two edges".to_owned()) };
    let find = |end: &Value| -> Result<(String, EdgeId), String> {
        let StitchEnd { panel, edge } = StitchEnd::deserialize(end).map_err(|error| error.to_string())?;
        let piece =
            pattern.pieces.iter().find(|piece| piece.name == panel).ok_or(format!("no piece is named \"{panel}\""))?;
        let id = piece.outline.get(edge).ok_or(format!("piece \"{panel}\" has no edge {edge}"))?.id;
        Ok((panel, id))
    };
    let ((one_name, one), (other_name, other)) = (find(one)?, find(other)?);
    let other =
        if flags.iter().any(|flag| flag == "right_wrong") { Stretch::along(other) } else { Stretch::against(other) };
    let seam = pattern.sew(Stretch::along(one), other);
    seam.name = format!("{one_name} to {other_name}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use nalgebra::Point3;
    use serde_json::json;

    use super::*;

    fn two_half_discs(stitch: Value) -> Value {
        let panel = json!({
            "vertices": [[0, 0], [20, 0]], "translation": [0, 100, 0], "rotation": [90, 90, 0],
            "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 0], "curvature": {"type": "circle", "params": [10, 0, 1]}}],
        });
        json!({"pattern": {"panels": {"a": panel, "b": panel}, "stitches": [stitch]}, "properties": {"units_in_meter": 100}})
    }

    #[test]
    fn panels_come_in_metres_with_their_curves_places_and_stitches() {
        let stitch = json!([{"panel": "a", "edge": 0}, {"panel": "b", "edge": 0}]);
        let (pattern, _) = parse("discs", two_half_discs(stitch)).unwrap();
        let piece = &pattern.pieces[0];
        assert!((piece.area() / (PI * 0.005) - 1.0).abs() < 1e-3 && piece.covers(&Point2::new(0.1, 0.05)));
        let Place::Rigid(pose) = piece.place else { panic!("no placement") };
        assert!((pose * Point3::new(0.0, 1.0, 0.0) - Point3::new(1.0, 1.0, 0.0)).norm() < 1e-12);
        assert_eq!(pattern.seams[0].sides[1].stretches, [Stretch::against(pattern.pieces[1].outline[0].id)]);
    }

    #[test]
    fn only_seams_that_are_uneven_as_read_are_meant_to_be_gathered() {
        let is_gathered = |edge: usize| {
            let stitch = json!([{"panel": "a", "edge": 0}, {"panel": "b", "edge": edge}]);
            parse("discs", two_half_discs(stitch)).unwrap().0.seams[0].gathered
        };
        assert_eq!([0, 1].map(is_gathered), [false, true]);
    }

    #[test]
    fn a_stitch_to_a_missing_edge_is_named() {
        let stitch = json!([{"panel": "a", "edge": 0}, {"panel": "b", "edge": 7}, "right_wrong"]);
        let error = parse("discs", two_half_discs(stitch)).unwrap_err();
        assert_eq!(error.to_string(), "stitch 1: piece \"b\" has no edge 7");
    }
}
