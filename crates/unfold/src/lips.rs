//! Remembers which stretches of the flat pieces' outlines were one line on the surface.

use std::collections::HashMap;

/// A stretch of an outline: `steps` edges onwards from its point `start`, and round its end if need be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lip {
    pub piece: usize,
    pub outline: usize,
    pub start: usize,
    pub steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The first one's start meets the second one's end.
    pub lips: [Lip; 2],
    /// The index of the drawn line that it follows. `None` for a cut of the program's own.
    pub line: Option<usize>,
}

/// A piece, one of its outlines, and an edge of that.
type Spot = (usize, usize, usize);

/// `outlines` holds each piece's loops as vertices of the surface, and `drawn` the line of an edge, by its ends in
/// rising order.
pub fn cuts(outlines: &[Vec<Vec<u32>>], drawn: &HashMap<[u32; 2], usize>) -> Vec<Cut> {
    let rings = || {
        let pieces = outlines.iter().enumerate();
        pieces.flat_map(|(piece, rings)| rings.iter().enumerate().map(move |(index, ring)| (piece, index, ring.len())))
    };
    let onwards = |(piece, outline, at): Spot, by: usize| (piece, outline, (at + by) % outlines[piece][outline].len());
    let ends = |spot: Spot| [spot, onwards(spot, 1)].map(|(piece, outline, at)| outlines[piece][outline][at]);
    let all = rings().flat_map(|(piece, outline, count)| (0..count).map(move |at| (piece, outline, at)));
    // Where more than two triangles met, no edge has one mate.
    let mut spots: HashMap<[u32; 2], Option<Spot>> = HashMap::new();
    all.for_each(|spot| _ = spots.entry(ends(spot)).and_modify(|taken| *taken = None).or_insert(Some(spot)));
    let mate = |spot: Spot| {
        let [from, to] = ends(spot);
        let line = drawn.get(&[from.min(to), from.max(to)]).copied();
        spots[&[from, to]].and(*spots.get(&[to, from])?).map(|mate| (mate, line))
    };
    let runs_on = |spot: Spot| match (mate(spot), mate(onwards(spot, 1))) {
        // At the tip of a slit an edge is followed by its own mate.
        (Some((one, line)), Some((other, same))) => onwards(other, 1) == one && line == same && other != spot,
        _ => false,
    };

    let mut cuts = Vec::new();
    for (piece, outline, count) in rings() {
        let mut starts: Vec<_> = (0..count).filter(|&at| !runs_on(onwards((piece, outline, at), count - 1))).collect();
        starts.extend(starts.is_empty().then_some(0));
        for (index, &start) in starts.iter().enumerate() {
            let steps = starts.get(index + 1).copied().unwrap_or(starts[0] + count) - start;
            let first = (piece, outline, start);
            if let Some((other, line)) = mate(onwards(first, steps - 1)).filter(|(other, _)| first < *other) {
                let lips = [first, other].map(|(piece, outline, start)| Lip { piece, outline, start, steps });
                cuts.push(Cut { lips, line });
            }
        }
    }
    cuts
}
