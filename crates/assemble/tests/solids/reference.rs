use selvedge_assemble::solid::place_on;
use selvedge_geometry::Progress;
use selvedge_sample::solids::{Form, SolidOptions, SolidWear, break_object};

use crate::finds::{Find, options};

#[test]
fn fragments_find_their_places_on_the_unbroken_object() {
    for (form, ornament_mm) in [(Form::Sculpture, 1.0), (Form::Vessel, 0.8)] {
        let options = SolidOptions { ornament_mm, ..options(form, 7, 5, SolidWear::WORN) };
        let find = Find::of(&options);
        let whole = &break_object(&SolidOptions { pieces: 1, wear: SolidWear::FRESH, ..options })[0];
        let placings = place_on(&find.pieces, &whole.scan, &Progress::default()).unwrap();
        let mut right = 0;
        for (fragment, placing) in find.fragments.iter().zip(placings) {
            let (placing, truth) = (placing.unwrap(), whole.object_from_scan.inv_mul(&fragment.object_from_scan));
            let error = fragment.scan.points().map(|at| (placing.pose * at - truth * at).norm()).fold(0.0, f64::max);
            assert!(error < 0.002 || !placing.confident, "{form:?}: {error} {placing:?}");
            assert!(placing.rmse < 0.001 && placing.overlap > 0.5, "{form:?}: {placing:?}");
            right += usize::from(error < 0.002);
        }
        assert!(right >= 4, "{form:?}: {right}");
    }
}
