//! The find's fragments as pieces, ready to be laid out.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Matrix4;
use selvedge_assemble::solid;
use selvedge_project::records::{Basis, Capture, Flattening, Footing, Form, Fragment, Medium, Registration, Role};
use selvedge_project::{Digest, Edit, Id, Snapshot};

use super::piece::{Piece, Shape};
use crate::catalogue::area_of;
use crate::{Footprint, Result, Work, captures, flat, placement, scale, scan};

/// A form that fewer of a find's scans than this seem to have is taken for a misreading.
const RAREST_FORM: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Stock {
    /// In the order of the fragments' ids.
    pub pieces: Vec<Arc<Piece>>,
    /// Thin scans that must be laid flat before their fragments can be on the table.
    pub unflattened: Vec<Id<Capture>>,
    /// Thin scans with no surface to lay flat, which are left out.
    pub bare_clouds: Vec<Id<Capture>>,
}

impl Footprint for Stock {
    fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.shape.bytes()).sum()
    }
}

type Captures<'a> = Vec<(Id<Capture>, &'a Capture)>;

impl Stock {
    /// It changes whenever the stock would.
    pub fn key(snapshot: &Snapshot) -> impl std::fmt::Debug + PartialEq + Send + use<> {
        let forms: Vec<_> = snapshot.all::<Fragment>().filter_map(|(id, one)| Some((id, one.form?))).collect();
        (snapshot.stamp::<Capture>(), snapshot.stamp::<Flattening>(), snapshot.stamp::<Registration>(), forms)
    }

    pub fn of(work: &Work) -> Result<Self> {
        let snapshot = &work.snapshot;
        let passes: BTreeMap<_, _> = placement::passes(snapshot).collect();
        let mut by_fragment: BTreeMap<_, Captures> = BTreeMap::new();
        let whole =
            snapshot.all::<Capture>().filter(|(id, one)| one.role != Role::Micrograph && !passes.contains_key(id));
        whole.for_each(|one| by_fragment.entry(one.1.fragment).or_default().push(one));
        let (forms, mut recipes) = (forms(work, &by_fragment)?, flat::recipes(snapshot, |_| true));

        let (mut pieces, mut unflattened, mut bare_clouds) = (Vec::new(), Vec::new(), Vec::new());
        for (&fragment, captures) in &by_fragment {
            let form = forms.get(&fragment).copied().unwrap_or(Form::Flat);
            let Some((id, capture)) = standing_for(captures, form) else { continue };
            let is_rival =
                |(other, one): &&(_, &Capture)| *other != id && one.role == capture.role && captures::is_scan(one);
            if captures::is_scan(capture) && captures.iter().any(|one| is_rival(&one)) {
                work.warn(
                    &capture.name,
                    "it is used alone, since its fragment's other scans are not registered onto it",
                );
            }
            let further =
                passes.iter().filter(|(_, place)| place.frame == id).map(|(&id, place)| (id, place.frame_from_own));
            let all = std::iter::once((id, Matrix4::identity())).chain(further);
            let scans: Vec<_> =
                all.filter_map(|(id, matrix)| Some((id, snapshot.get(id)?.source.clone(), matrix))).collect();
            let (basis, recipe, scans) = match form {
                Form::Solid => {
                    let extent: Vec<_> =
                        scans.iter().map(|(_, one, matrix)| (&one.original, &one.kept, matrix)).collect();
                    (Basis { frame: frame_of_solid(capture), extent: Digest::of_value(&extent) }, None, scans)
                }
                Form::Flat => {
                    let has_surface =
                        |id| snapshot.get(id).is_some_and(|one: &Capture| area_of(&one.source.medium) > 0.0);
                    unflattened.extend(
                        scans.iter().map(|one| one.0).filter(|&id| !recipes.contains_key(&id) && has_surface(id)),
                    );
                    if !has_surface(id) {
                        bare_clouds.push(id);
                        work.warn(
                            &capture.name,
                            "a bare cloud of thin cloth has no surface to lay flat, and is left out",
                        );
                    }
                    let Some(recipe) = recipes.remove(&id) else { continue };
                    (recipe.basis(), Some(recipe), Vec::new())
                }
            };
            let (footing, is_scaled) = (Footing { fragment, basis, size: 1.0 }, capture.scale.is_some());
            pieces.push(Piece { footing, form, capture: id, recipe, scans, is_scaled, shape: Arc::default() });
        }
        let shapes = work.each("Tracing outlines", &pieces, shape_of)?;
        let mut pieces: Vec<_> = pieces
            .into_iter()
            .zip(shapes)
            .filter_map(|(piece, shape)| Some(Piece { shape: shape?, ..piece }))
            .collect();
        set_sizes(snapshot, &mut pieces);
        Ok(Self { pieces: pieces.into_iter().map(Arc::new).collect(), unflattened, bare_clouds })
    }

    pub fn count(&self, form: Form) -> usize {
        self.pieces.iter().filter(|piece| piece.form == form).count()
    }
}

/// `None` leaves it to the program again. A fragment with no scan can only be flat.
pub fn say_form(snapshot: &Snapshot, fragments: &[Id<Fragment>], form: Option<Form>) -> Edit {
    let mut edit = Edit::new(snapshot, "Say whether it is flat or solid");
    fragments.iter().for_each(|&id| edit.update(id, |fragment| fragment.form = form));
    edit
}

pub(super) fn frame_of_solid(capture: &Capture) -> Digest {
    Digest::of_value(&capture.source.original)
}

/// The largest scan of a solid. For cloth, the front before the back, and a photograph before a scan unless only the
/// scan has a scale.
fn standing_for<'a>(captures: &Captures<'a>, form: Form) -> Option<(Id<Capture>, &'a Capture)> {
    let merit = |(_, capture): &(_, &Capture)| {
        let side = match capture.role {
            Role::Corrected => 3,
            Role::OpenedOut => 2,
            Role::Front | Role::Whole => 1,
            Role::Back | Role::PartlyOpenedOut | Role::Micrograph => 0,
        };
        let vertices = if let Medium::Scan { vertices, .. } = capture.source.medium { vertices } else { usize::MAX };
        (side, capture.scale.is_some(), vertices)
    };
    captures.iter().copied().filter(|(_, one)| form == Form::Flat || captures::is_scan(one)).rev().max_by_key(merit)
}

/// Of the fragments that have a scan.
fn forms(work: &Work, by_fragment: &BTreeMap<Id<Fragment>, Captures>) -> Result<BTreeMap<Id<Fragment>, Form>> {
    let said = |capture: &Capture| work.snapshot.get(capture.fragment).and_then(|fragment| fragment.form);
    let scans = by_fragment.values().filter_map(|captures| standing_for(captures, Form::Solid));
    let (told, untold): (Vec<_>, Vec<_>) = scans.partition(|(_, capture)| said(capture).is_some());
    let seem_solid = work.each("Telling solids from cloth", &untold, |work, (id, capture)| {
        let look = || Ok(vec![solid::is_solid(&scan::kept(work, &capture.source)?.mesh).into()]);
        work.recalled((&format!("form {id:?}"), &capture.source), |bytes| Some(*bytes.first()? == 1), look)
    })?;
    let share = seem_solid.iter().filter(|&&is_solid| is_solid == Some(true)).count() as f64 / untold.len() as f64;
    let form = |seems_solid: Option<bool>| match share {
        ..RAREST_FORM => Form::Flat,
        _ if share > 1.0 - RAREST_FORM || seems_solid == Some(true) => Form::Solid,
        _ => Form::Flat,
    };
    let found = untold.iter().zip(seem_solid).map(|((_, capture), seems)| (capture.fragment, form(seems)));
    Ok(found.chain(told.iter().filter_map(|(_, capture)| Some((capture.fragment, said(capture)?)))).collect())
}

fn shape_of(work: &Work, piece: &Piece) -> Result<Arc<Shape>> {
    let (slot, basis) = (format!("shape {:?}", piece.capture), &piece.footing.basis);
    work.cache.get_or_make(basis, || {
        work.recalled(
            (&slot, basis),
            |bytes| serde_json::from_slice(bytes).ok(),
            || {
                let shape = piece
                    .recipe
                    .as_ref()
                    .map_or_else(|| Shape::of_solid(work, &piece.scans), |flat| Shape::of_flat(work, flat));
                Ok(serde_json::to_vec(&shape?).unwrap_or_default())
            },
        )
    })
}

/// A capture of unknown scale is taken to be like the others of its medium.
fn set_sizes(snapshot: &Snapshot, pieces: &mut [Piece]) {
    let capture_of = |piece: &Piece| snapshot.get(piece.capture);
    let usual = |is_wanted: &dyn Fn(&Capture) -> bool, length: &dyn Fn(&Piece) -> f64| {
        let known =
            |piece| Some(scale::metres_per_unit(capture_of(piece).filter(|one| is_wanted(one))?)? * length(piece));
        let mut known: Vec<_> = pieces.iter().filter_map(known).collect();
        known.sort_by(f64::total_cmp);
        known.get(known.len() / 2).copied()
    };
    let scan_unit = usual(&captures::is_scan, &|_| 1.0);
    let pixel =
        usual(&|one| !captures::is_scan(one), &|_| 1.0).or(usual(&|_| true, &|piece| piece.shape.units_per_pixel));
    for piece in pieces {
        let Some(capture) = snapshot.get(piece.capture) else { continue };
        let likeliest = pixel.and(scale::likeliest_unit(&capture.source)).map(|unit| unit.metres());
        let guess = if captures::is_scan(capture) { scan_unit.or(likeliest) } else { pixel };
        piece.footing.size = scale::metres_per_unit(capture).or(guess).unwrap_or(1.0) * piece.shape.units_per_pixel;
    }
}
