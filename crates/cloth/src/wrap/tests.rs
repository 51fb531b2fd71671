use selvedge_mannequin::{Mannequin, Pose, Skeleton};
use selvedge_pattern::{Draft, Pattern, Stretch};

use super::*;
use crate::crossings::CrossingTest;
use crate::{Drape, DrapeOptions, Fabric, Obstacle, Support, drape};

const EDGE_M: f64 = 0.03;

fn template(name: &str) -> (Pattern, Mannequin, Pose) {
    let draft = Draft::template(name).unwrap();
    let (measurements, pose) = wearer(&draft);
    (draft.pattern().clone(), Mannequin::new(&measurements).unwrap(), pose)
}

fn assert_starts_clear(pattern: &Pattern, figure: &Figure) {
    let mesh = PatternMesh::new(&with_belts(pattern, figure), 0.02).unwrap();
    let start: Vec<_> = wrap(&mesh, figure, &Progress::default()).unwrap().iter().map(|at| at.coords.cast()).collect();
    let (test, body) = (CrossingTest::new(&start, &mesh.triangles), Obstacle::new(Some(&figure.mesh), None).unwrap());
    let name = |triangle: usize| &mesh.pieces[mesh.piece_of(mesh.triangles[triangle][0])].name;
    let in_body: Vec<_> = test.with_body(&figure.mesh, |at| body.is_in_body(at)).into_iter().map(name).collect();
    let crossed: Vec<_> = test.with_itself().into_iter().map(|pair| pair.map(name)).collect();
    assert!(in_body.is_empty() && crossed.is_empty(), "{} on {:?}: {in_body:?} {crossed:?}", pattern.name, figure.kind);
}

/// A drape that crosses anything is an error, so this asserts that too.
fn at_rest(pattern: &Pattern, support: Support) -> Drape {
    let fabric = pattern.fabric.as_ref().map_or_else(Fabric::default, |name| Fabric::named(name).unwrap().clone());
    let options = DrapeOptions { edge_m: EDGE_M, ..DrapeOptions::default() };
    let drape = drape(pattern, support, &fabric, &options, None, &Progress::default(), |_| {});
    let drape = drape.unwrap_or_else(|error| panic!("{}: {error}", pattern.name));
    assert!(drape.at_rest, "{}", pattern.name);
    drape
}

/// The least and the greatest of one coordinate of a piece.
fn extent(drape: &Drape, piece: &str, axis: usize) -> [f64; 2] {
    let piece = drape.pieces.iter().find(|found| found.name == piece).unwrap();
    span(drape.positions[piece.vertices.clone()].iter().map(|at| f64::from(at[axis])))
}

/// The back and the front of a piece, near the midline at one height.
fn depths(drape: &Drape, piece: &str, height: f64) -> [f64; 2] {
    let piece = drape.pieces.iter().find(|found| found.name == piece).unwrap();
    let points = drape.positions[piece.vertices.clone()].iter().map(|at| at.cast::<f64>());
    span(points.filter(|at| at.x.abs() < 0.06 && (at.y - height).abs() < 0.04).map(|at| at.z))
}

/// A template at rest on its own wearer.
fn worn(name: &str) -> (Drape, Skeleton) {
    let (pattern, mannequin, pose) = template(name);
    (at_rest(&pattern, Support::Mannequin(&mannequin, &pose)), mannequin.posed(&pose).skeleton)
}

#[test]
fn every_template_starts_clear_of_its_wearer_of_a_table_and_of_itself() {
    for name in Draft::TEMPLATES {
        let (pattern, mannequin, pose) = template(name);
        assert_starts_clear(&pattern, &mannequin.posed(&dressing_pose(&pose)));
        assert_starts_clear(&pattern, &table_for(&pattern).unwrap());
    }
}

#[test]
fn every_template_names_a_pose_that_the_mannequin_has() {
    for draft in Draft::TEMPLATES.iter().map(|name| Draft::template(name).unwrap()) {
        assert!(draft.shown_on().unwrap().pose.as_deref().and_then(Pose::named).is_some(), "{}", draft.pattern().name);
    }
}

#[test]
fn the_bocksten_tunic_is_belted_above_the_hips_and_ends_near_the_knee() {
    let (drape, skeleton) = worn("bocksten-tunic");
    assert!(extent(&drape, "belt", 1)[0] > skeleton.pelvis.y - 0.05);
    assert!((extent(&drape, "body", 1)[0] - skeleton.knees[0].y).abs() < 0.17);
    assert!(extent(&drape, "front gore", 2)[0] > extent(&drape, "back gore", 2)[1]);
}

#[test]
fn the_gown_closes_at_the_wearers_right() {
    let (drape, skeleton) = worn("mawangdui-gown");
    let [outer, inner] = ["left body", "right body"].map(|piece| depths(&drape, piece, skeleton.pelvis.y)[1]);
    assert!(outer > inner);
    assert!(extent(&drape, "left collar", 0)[0] < -0.05);
}

#[test]
fn the_gown_weighs_about_what_the_museum_says() {
    let (pattern, ..) = template("mawangdui-gown");
    let per_m2 =
        |own: &Option<String>| Fabric::named(own.as_ref().or(pattern.fabric.as_ref()).unwrap()).unwrap().mass_kg_m2;
    let kilograms: f64 = pattern.pieces.iter().map(|piece| piece.area() * per_m2(&piece.fabric)).sum();
    assert!((kilograms / 0.049 - 1.0).abs() < 0.1, "{kilograms}");
}

#[test]
fn the_cloak_covers_the_lowered_arms() {
    let (drape, skeleton) = worn("cloak");
    assert!(
        extent(&drape, "cloak", 0)[1] > skeleton.elbows[0].x && extent(&drape, "cloak", 1)[0] < skeleton.wrists[0].y
    );
}

#[test]
fn the_hood_stays_on_the_head_and_covers_the_shoulders() {
    let (drape, skeleton) = worn("skjoldehamn-hood");
    let [hem, top] = extent(&drape, "hood", 1);
    assert!(top > skeleton.crown.y && hem < skeleton.shoulders[0].y);
}

#[test]
fn skirt_and_trousers_hang_from_above_the_hips() {
    let (skirt, skeleton) = worn("wrapped-skirt");
    assert!(extent(&skirt, "band", 1)[0] > skeleton.pelvis.y);
    let (trousers, skeleton) = worn("trousers");
    assert!(extent(&trousers, "waistband", 1)[0] > skeleton.pelvis.y);
    assert!(extent(&trousers, "left leg", 0)[0] > -0.05 && extent(&trousers, "right leg", 0)[1] < 0.05);
}

#[test]
fn a_cloak_hangs_outside_a_tunic() {
    let (tunic, mannequin, pose) = template("egyptian-tunic");
    let cloak = Draft::template("cloak").unwrap().with_dimensions([("length", 45.0), ("neck_edge", 36.0)]).unwrap();
    let both = cloak.pattern().over(&tunic);
    assert_starts_clear(&both, &mannequin.posed(&pose));
    let drape = at_rest(&both, Support::Mannequin(&mannequin, &pose));
    let chest = mannequin.posed(&pose).skeleton.chest.y;
    assert!(depths(&drape, "cloak", chest)[0] < depths(&drape, "tunic", chest)[0]);
}

#[test]
fn a_tunic_keeps_its_measurements_on_a_table_and_on_a_t_bar() {
    let (pattern, ..) = template("egyptian-tunic");
    let size = |drape: &Drape| [0, 1, 2].map(|axis| extent(drape, "tunic", axis)).map(|[low, high]| high - low);
    let [span, height, length] = size(&at_rest(&pattern, Support::Figure(&table_for(&pattern).unwrap())));
    assert!((span - 1.03).abs() < 0.03 && (length - 0.67).abs() < 0.03 && height < 0.05, "{span} {length} {height}");
    let [span, length, _] = size(&at_rest(&pattern, Support::Figure(&t_bar_for(&pattern).unwrap())));
    assert!((span - 1.03).abs() < 0.05 && (length - 0.67).abs() < 0.05, "{span} {length}");
}

#[test]
fn a_hood_hangs_on_a_t_bar_that_fits_inside_it() {
    let (pattern, ..) = template("skjoldehamn-hood");
    let stand = t_bar_for(&pattern).unwrap();
    let [hem, top] = extent(&at_rest(&pattern, Support::Figure(&stand)), "hood", 1);
    assert!(top > stand.skeleton.shoulders[0].y && top - hem > 0.5);
}

#[test]
fn a_cloak_stays_on_even_when_cut_as_a_half_circle() {
    let (_, mannequin, _) = template("cloak");
    let half = Draft::template("cloak").unwrap().with_dimensions([("opening", 180.0)]).unwrap();
    let drape = at_rest(half.pattern(), Support::Mannequin(&mannequin, &Pose::STANDING));
    assert!(extent(&drape, "cloak", 1)[1] > mannequin.posed(&Pose::STANDING).skeleton.shoulders[0].y);
}

/// Two fronts, a back and sleeves with borders, placed by their sites alone.
fn shirt() -> Pattern {
    let mut shirt = Pattern::new("shirt");
    let mut panel = |name: &str, [width, height]: [f64; 2], site: Option<Site>| {
        let piece = shirt.add_polygon(name, &[[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]);
        piece.place = site.map_or(Place::None, |site| Place::Body(BodyPlace::at(site)));
        [0, 1, 2, 3].map(|edge| piece.outline[edge].id)
    };
    let [left, right] = ["left front", "right front"].map(|name| panel(name, [0.28, 0.6], Some(Site::Front)));
    let back = panel("back", [0.56, 0.6], Some(Site::Back));
    let sleeves = [Site::LeftArm, Site::RightArm].map(|site| panel("sleeve", [0.42, 0.25], Some(site)));
    let borders = [0, 1].map(|_| panel("border", [0.42, 0.06], None));
    let part = Stretch::new;
    shirt.sew(part(left[3], 1.0, 0.2), part(right[1], 0.0, 0.8));
    shirt.sew(part(left[2], 0.0, 0.6), part(back[2], 1.0, 0.7));
    shirt.sew(part(right[2], 1.0, 0.4), part(back[2], 0.0, 0.3));
    shirt.sew(part(left[1], 0.0, 0.65), part(back[3], 1.0, 0.35));
    shirt.sew(part(right[3], 1.0, 0.35), part(back[1], 0.0, 0.65));
    shirt.sew(vec![part(left[1], 0.65, 1.0), part(back[3], 0.0, 0.35)], Stretch::against(sleeves[0][2]));
    shirt.sew(vec![part(right[3], 0.35, 0.0), part(back[1], 1.0, 0.65)], Stretch::along(sleeves[1][2]));
    for (sleeve, border) in sleeves.into_iter().zip(borders) {
        shirt.sew(Stretch::along(sleeve[0]), Stretch::against(border[2]));
        for piece in [sleeve, border] {
            shirt.sew(Stretch::along(piece[1]), Stretch::against(piece[3]));
        }
    }
    shirt
}

#[test]
fn pieces_placed_by_site_alone_make_a_shirt_on_a_bare_mesh() {
    let figure = Mannequin::new(&Default::default()).unwrap().posed(&Pose::STANDING);
    assert_starts_clear(&shirt(), &figure);
    let drape = at_rest(&shirt(), Support::Body(&figure.mesh));
    assert!(extent(&drape, "back", 1)[1] > figure.skeleton.shoulders[0].y);
    assert!(extent(&drape, "left front", 0)[0] > -0.05);
    assert!(extent(&drape, "border", 0)[1] > extent(&drape, "sleeve", 0)[1]);
}

#[test]
fn a_piece_with_neither_place_nor_seam_is_named() {
    let mut pattern = shirt();
    pattern.add_polygon("pocket", &[[0.0, 0.0], [0.1, 0.0], [0.0, 0.1]]);
    let (mesh, stand) = (PatternMesh::new(&pattern, EDGE_M).unwrap(), t_bar_for(&pattern).unwrap());
    assert_eq!(wrap(&mesh, &stand, &Progress::default()), Err(DrapeError::Unplaced("pocket".to_owned())));
}
