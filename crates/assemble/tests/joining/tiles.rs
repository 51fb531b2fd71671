//! Pictures cut into squares.

use nalgebra::Vector3;
use proptest::prelude::*;
use selvedge_assemble::tiles::{Tile, TileError, TileMatcher};
use selvedge_assemble::{AssembleOptions, Assembler, Assembly, Pose, Verdict};
use selvedge_geometry::Progress;
use selvedge_imaging::Picture;

use crate::leaves::dead_leaves;

const SIDE: u32 = 28;

/// The number of its picture, its column and row there, and itself.
type Known = (u64, [u32; 2], Picture);

fn cut(seed: u64, columns: u32, rows: u32) -> Vec<Known> {
    let mut random = fastrand::Rng::with_seed(seed);
    let picture = dead_leaves(&mut random);
    let tile = |[x, y]: [u32; 2]| {
        (seed, [x, y], image::imageops::crop_imm(&picture, x * SIDE, y * SIDE, SIDE, SIDE).to_image())
    };
    let mut tiles: Vec<_> = (0..columns * rows).map(|at| tile([at % columns, at / columns])).collect();
    random.shuffle(&mut tiles);
    tiles
}

fn assembled(tiles: &[Known], verdicts: &[Verdict], least_probability: f64) -> Assembly {
    let (progress, options) = (Progress::default(), AssembleOptions { least_probability, ..Default::default() });
    let described: Vec<_> = tiles.iter().map(|tile| Tile::describe(&tile.2).unwrap()).collect();
    let matcher = TileMatcher::new(&described, 1.0, &progress).unwrap().heeding(verdicts);
    Assembler::new(matcher, &progress).unwrap().assemble(verdicts, &options, &progress).unwrap()
}

fn step(tiles: &[Known], a: usize, b: usize) -> Vector3<f64> {
    let [from, to] = [a, b].map(|at| Vector3::new(tiles[at].1[0], tiles[at].1[1], 0).cast::<f64>());
    (to - from) * f64::from(SIDE)
}

fn lies(assembly: &Assembly, a: usize, b: usize, step: Vector3<f64>) -> bool {
    let [one, other] = [a, b].map(|at| assembly.places[at]);
    let lie = one.group_from_piece.inv_mul(&other.group_from_piece);
    one.group == other.group && (lie.translation.vector - step).norm() < 1e-6
}

fn share_right(tiles: &[Known], assembly: &Assembly) -> f64 {
    let pairs = (0..tiles.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let seams: Vec<_> =
        pairs.filter(|&(a, b)| tiles[a].0 == tiles[b].0 && step(tiles, a, b).norm() == f64::from(SIDE)).collect();
    seams.iter().filter(|&&(a, b)| lies(assembly, a, b, step(tiles, a, b))).count() as f64 / seams.len() as f64
}

fn find(tiles: &[Known], cell: [u32; 2]) -> usize {
    tiles.iter().position(|tile| tile.1 == cell).unwrap()
}

#[test]
fn a_whole_picture_is_put_together() {
    let tiles = cut(1, 14, 10);
    assert_eq!(share_right(&tiles, &assembled(&tiles, &[], 0.01)), 1.0);
}

#[test]
fn mixed_pictures_with_losses_come_apart() {
    let mut tiles = [cut(2, 12, 9), cut(3, 8, 10)].concat();
    fastrand::Rng::with_seed(0).shuffle(&mut tiles);
    tiles.truncate(165);
    let assembly = assembled(&tiles, &[], 0.01);
    assert!(share_right(&tiles, &assembly) > 0.95, "{}", share_right(&tiles, &assembly));
    assert!(assembly.joins.iter().all(|join| tiles[join.a].0 == tiles[join.b].0));
}

#[test]
fn blank_twins_fill_the_frame_but_are_not_stated() {
    let mut tiles = cut(1, 10, 8);
    let is_blank = |tile: &Known| tile.1[1] == 0;
    tiles.iter_mut().filter(|tile| is_blank(tile)).for_each(|tile| tile.2.fill(u8::MAX));
    // The blank sky reaches a little way into the next row.
    let sky = 3 * 10 * SIDE as usize;
    tiles.iter_mut().filter(|tile| tile.1[1] == 1).for_each(|tile| (*tile.2)[..sky].fill(u8::MAX));
    let sure = assembled(&tiles, &[], 0.75);
    assert!(sure.joins.len() > 90, "{}", sure.joins.len());
    assert!(sure.joins.iter().all(|join| !is_blank(&tiles[join.a]) && !is_blank(&tiles[join.b])));
    let (filled, corner) = (assembled(&tiles, &[], 0.01), find(&tiles, [9, 7]));
    let blank: Vec<_> = (0..tiles.len()).filter(|&at| is_blank(&tiles[at])).collect();
    assert!(blank.iter().all(|&tile| blank.iter().any(|&place| lies(
        &filled,
        corner,
        tile,
        step(&tiles, corner, place)
    ))));
}

#[test]
fn verdicts_are_honoured_and_spoil_little_else() {
    let tiles = cut(1, 10, 8);
    let [a, b, far] = [[4, 4], [5, 4], [0, 0]].map(|cell| find(&tiles, cell));
    let east = Pose::new(step(&tiles, a, b), Vector3::zeros());
    let rejected = assembled(&tiles, &[Verdict::Rejected { a, b, a_from_b: Some(east) }], 0.01);
    assert!(!lies(&rejected, a, b, east.translation.vector) && share_right(&tiles, &rejected) > 0.7);
    let accepted = assembled(&tiles, &[Verdict::Accepted { a, b: far, a_from_b: east }], 0.01);
    assert!(lies(&accepted, a, far, east.translation.vector) && share_right(&tiles, &accepted) > 0.7);
    let apart = assembled(&tiles, &[Verdict::Apart { a, b: far }], 0.01);
    assert_ne!(apart.places[a].group, apart.places[far].group);
}

#[test]
fn what_is_no_tile_is_refused() {
    let describe = |width, height| Tile::describe(&Picture::new(width, height));
    assert_eq!(
        [describe(9, 8).err(), describe(0, 0).err()],
        [TileError::NotSquare(9, 8), TileError::TooSmall].map(Some)
    );
    let unlike = [describe(8, 8).unwrap(), describe(9, 9).unwrap()];
    assert_eq!(TileMatcher::new(&unlike, 1.0, &Progress::default()).err(), Some(TileError::SizesDiffer));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_two_tiles_share_a_cell(seed: u64, count in 0..30_usize, side in 8..70_u32, levels in 1..=255_u8) {
        let mut random = fastrand::Rng::with_seed(seed);
        let noise = |_| (0, [0; 2], Picture::from_fn(side, side, |_, _| [random.u8(..levels); 3].into()));
        let assembly = assembled(&(0..count).map(noise).collect::<Vec<_>>(), &[], 0.01);
        prop_assert!((0..count).all(|a| (0..a).all(|b| !lies(&assembly, a, b, Vector3::zeros()))));
    }
}

#[test]
fn tiles_with_wide_losses_between_them_are_seldom_joined() {
    let mut tiles = cut(1, 14, 10);
    tiles.retain(|tile| tile.1.iter().all(|place| place % 2 == 0));
    let made = assembled(&tiles, &[], 0.75).joins.len();
    assert!(3 * made < 58, "{made} of 58 seams");
}
