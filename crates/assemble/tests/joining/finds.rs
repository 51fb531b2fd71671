//! Generated finds, and how right a pose is in them.

use nalgebra::{Matrix3, Point2, Point3};
use selvedge_assemble::flat::{Back, FlatMatcher, Piece, Source};
use selvedge_assemble::{AssembleOptions, Assembler, Assembly, Pose};
use selvedge_geometry::Progress;
use selvedge_sample::{ClothOptions, Decoration, Find, FindOptions, View, Wear};

pub const PIECE_M: f64 = 0.04;

pub fn options(seed: u64, pieces: usize, decoration: Decoration, wear: Wear) -> FindOptions {
    let cloths = vec![ClothOptions { decoration, ..Default::default() }];
    FindOptions {
        seed: 1_000_000 + seed,
        pieces,
        cloths,
        wear,
        piece_size_m: PIECE_M,
        px_per_cm: [65.0; 2],
        ..Default::default()
    }
}

pub struct Known {
    pub find: Find,
    pub views: Vec<View>,
}

pub fn source(view: &View) -> Source<'_> {
    Source { metres_per_pixel: Some(0.01 / view.px_per_cm), ..Source::new(&view.picture, &view.mask) }
}

pub fn matched(sources: &[Source]) -> Assembler<FlatMatcher> {
    let pieces = sources.iter().map(|source| Piece::describe(source).unwrap()).collect();
    Assembler::new(FlatMatcher::new(pieces, &Progress::default()).unwrap(), &Progress::default()).unwrap()
}

pub fn assembled(assembler: &Assembler<FlatMatcher>) -> Assembly {
    assembler.assemble(&[], &AssembleOptions::default(), &Progress::default()).unwrap()
}

impl Known {
    pub fn new(options: &FindOptions) -> Self {
        let find = Find::new(options, &Progress::default()).unwrap();
        Self { views: find.pieces.iter().map(|piece| piece.cut_out()).collect(), find }
    }

    pub fn matched(&self, back: Back) -> Assembler<FlatMatcher> {
        matched(&self.views.iter().map(|view| Source { back, ..source(view) }).collect::<Vec<_>>())
    }

    pub fn cloth_from_piece(&self, piece: usize) -> Matrix3<f64> {
        self.views[piece].cloth_from_pixels * Matrix3::new_scaling(100.0 * self.views[piece].px_per_cm)
    }

    /// Where a pose puts `b`'s middle and a place beside it, less where they belong: on the cloth, in widths of a piece.
    pub fn misses(&self, a: usize, b: usize, a_from_b: &Pose) -> [nalgebra::Vector2<f64>; 2] {
        let b_from_cloth = self.cloth_from_piece(b).try_inverse().unwrap();
        let [ours, theirs] = [a, b].map(|piece| self.find.pieces[piece].middle);
        [theirs, nalgebra::center(&ours, &theirs)].map(|place: Point2<f64>| {
            let on_b = b_from_cloth.transform_point(&place);
            (self.cloth_from_piece(a).transform_point(&(a_from_b * Point3::new(on_b.x, on_b.y, 0.0)).xy()) - place)
                / PIECE_M
        })
    }

    pub fn is_right(&self, a: usize, b: usize, a_from_b: &Pose) -> bool {
        self.find.pieces[a].cloth == self.find.pieces[b].cloth
            && self.misses(a, b, a_from_b).iter().all(|miss| miss.norm() < 0.1)
    }

    /// Asserts that every join is right, and returns the share of the seams, but for the shortest, that are made.
    pub fn share_made(&self, assembly: &Assembly) -> f64 {
        assert!(assembly.joins.iter().all(|join| self.is_right(join.a, join.b, &join.a_from_b)));
        let seams: Vec<_> = self.find.joins.iter().filter(|join| join.seam_m > 0.25 * PIECE_M).collect();
        let made = seams.iter().filter(|join| assembly.places[join.a].group == assembly.places[join.b].group);
        made.count() as f64 / seams.len() as f64
    }
}
