//! Joins strokes that meet end to end into outlines.
//!
//! The strokes are the edges of a plane graph. An outline is the outer side of a connected part, so a guide line that
//! ends on a corner, or crosses from one corner to another, does not lead it astray.

use std::collections::{BTreeMap, HashMap, HashSet};

use nalgebra::Point2;
use selvedge_pattern::Edge;

use super::{JOIN_M, Role, Stroke};

pub(super) fn joined(strokes: Vec<Stroke>, warnings: &mut Vec<String>) -> Vec<Stroke> {
    let joins = |role| matches!(role, Role::Unknown | Role::Outline | Role::Inner | Role::Sew | Role::Cut);
    let (mut done, mut open) = (Vec::new(), BTreeMap::<Role, Vec<Stroke>>::new());
    for stroke in strokes {
        if joins(stroke.role) && !stroke.is_closed() && !stroke.is_dot() {
            open.entry(stroke.role).or_default().push(stroke);
        } else {
            done.push(stroke);
        }
    }
    for (role, strokes) in open {
        let graph = Graph::new(strokes);
        let (outlines, inside, loose) = graph.sorted_out();
        if !inside.is_empty() && matches!(role, Role::Unknown | Role::Outline) {
            warnings
                .push("lines that run across an outline from corner to corner are taken as marks, not cuts".to_owned());
        }
        done.extend(outlines.iter().map(|ways| graph.stroke_along(ways)));
        done.extend(inside.iter().map(|&index| graph.stroke_along(&[2 * index])).map(|stroke| match role {
            Role::Cut => stroke,
            _ => Stroke { role: Role::Mark, ..stroke },
        }));
        match role {
            // Slits that meet stay separate slits.
            Role::Cut => done.extend(loose.iter().map(|&index| graph.strokes[index].clone())),
            _ => done.extend(graph.runs(&loose).iter().map(|ways| graph.stroke_along(ways))),
        }
    }
    done
}

/// Way `2k` runs along stroke `k`, and way `2k + 1` back.
struct Graph {
    strokes: Vec<Stroke>,
    /// The junction from which each way starts.
    origins: Vec<usize>,
}

impl Graph {
    fn new(all: Vec<Stroke>) -> Self {
        let (mut junctions, mut seen) = (Junctions::default(), HashSet::new());
        let (mut strokes, mut origins) = (Vec::new(), Vec::new());
        for stroke in all {
            let track = stroke.track();
            let [start, end] = [stroke.start(), stroke.end()].map(|point| junctions.at(point));
            let middle = track.at(0.5).map(|coordinate| (coordinate / JOIN_M).round() as i64);
            // A line drawn twice counts once, and a step too short to leave its junction not at all.
            if start != end && seen.insert((start.min(end), start.max(end), middle)) {
                origins.extend([start, end]);
                strokes.push(stroke);
            }
        }
        Self { strokes, origins }
    }

    fn points_along(&self, way: usize) -> Vec<Point2<f64>> {
        let mut points = self.strokes[way / 2].points();
        if way % 2 == 1 {
            points.reverse();
        }
        points
    }

    fn leaving(&self, strokes: &[usize]) -> BTreeMap<usize, Vec<usize>> {
        let mut leaving = BTreeMap::<usize, Vec<usize>>::new();
        for way in strokes.iter().flat_map(|index| [2 * index, 2 * index + 1]) {
            leaving.entry(self.origins[way]).or_default().push(way);
        }
        leaving
    }

    /// The ways round each face. Inner faces run anticlockwise, and outer ones clockwise.
    fn faces(&self, strokes: &[usize]) -> Vec<Vec<usize>> {
        let heading = |way: usize| {
            let heading =
                self.strokes[way / 2].track().heading((way % 2) as f64) * if way % 2 == 1 { -1.0 } else { 1.0 };
            (heading.y.atan2(heading.x), way)
        };
        let mut after = BTreeMap::new();
        for ways in self.leaving(strokes).into_values() {
            let mut ways: Vec<_> = ways.into_iter().map(heading).collect();
            ways.sort_by(|a, b| b.0.total_cmp(&a.0));
            after.extend(ways.iter().zip(ways.iter().cycle().skip(1)).map(|(way, next)| (way.1 ^ 1, next.1)));
        }
        let mut faces = Vec::new();
        while let Some((&first, _)) = after.first_key_value() {
            let mut face: Vec<_> = std::iter::successors(Some(first), |way| after.remove(way)).collect();
            face.pop();
            faces.push(face);
        }
        faces
    }

    /// The ways round each outline, the strokes that divide an outline's inside, and those that enclose nothing.
    fn sorted_out(&self) -> (Vec<Vec<usize>>, Vec<usize>, Vec<usize>) {
        let all: Vec<usize> = (0..self.strokes.len()).collect();
        let mut face_of = vec![0; self.origins.len()];
        for (face, ways) in self.faces(&all).iter().enumerate() {
            ways.iter().for_each(|&way| face_of[way] = face);
        }
        let (loose, mut enclosing): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&at| face_of[2 * at] == face_of[2 * at + 1]);
        let turning =
            |&way: &usize| self.points_along(way).array_windows().map(|[a, b]| a.coords.perp(&b.coords)).sum::<f64>();
        let gap = |(&way, &next): (&usize, &usize)| self.start_of(way ^ 1).coords.perp(&self.start_of(next).coords);
        let mut outlines = self.faces(&enclosing);
        outlines.retain(|ways| {
            ways.iter().map(turning).chain(ways.iter().zip(ways.iter().cycle().skip(1)).map(gap)).sum::<f64>() < 0.0
        });
        let outer: HashSet<usize> = outlines.iter().flatten().map(|way| way / 2).collect();
        enclosing.retain(|index| !outer.contains(index));
        (outlines, enclosing, loose)
    }

    fn start_of(&self, way: usize) -> Point2<f64> {
        if way % 2 == 1 { self.strokes[way / 2].end() } else { self.strokes[way / 2].start() }
    }

    /// Loose strokes, chained from each free end or fork to the next.
    fn runs(&self, loose: &[usize]) -> Vec<Vec<usize>> {
        let leaving = self.leaving(loose);
        let onwards = |way: &usize| match leaving[&self.origins[way ^ 1]][..] {
            [one, other] => Some(if one == way ^ 1 { other } else { one }),
            _ => None,
        };
        let firsts = leaving.values().filter(|ways| ways.len() != 2).flatten();
        let runs = firsts.map(|&first| std::iter::successors(Some(first), onwards).collect::<Vec<_>>());
        // Each is found from both of its ends.
        runs.filter(|run| run[0] < run[run.len() - 1] ^ 1).collect()
    }

    fn stroke_along(&self, ways: &[usize]) -> Stroke {
        let first = &self.strokes[ways[0] / 2];
        let mut whole =
            Stroke { edges: Vec::new(), role: first.role, pen: first.pen.clone(), names: first.names.clone() };
        for &way in ways {
            let Stroke { edges, names, .. } = &self.strokes[way / 2];
            whole.names.retain(|name| names.contains(name));
            match way % 2 {
                0 => whole.edges.extend(edges.iter().cloned()),
                _ => whole.edges.extend(edges.iter().rev().map(Edge::reversed)),
            }
        }
        whole
    }
}

/// Numbers the places where strokes end, giving one number to those within [`JOIN_M`] of the first there.
#[derive(Default)]
struct Junctions {
    cells: HashMap<[i64; 2], Vec<(Point2<f64>, usize)>>,
    count: usize,
}

impl Junctions {
    fn at(&mut self, point: Point2<f64>) -> usize {
        let [column, row] = [point.x, point.y].map(|coordinate| (coordinate / JOIN_M).floor() as i64);
        let cells = (-1..=1).flat_map(|right| (-1..=1).map(move |up| [column + right, row + up]));
        let mut near = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        if let Some(&(_, number)) = near.find(|(other, _)| (other - point).norm() <= JOIN_M) {
            return number;
        }
        self.cells.entry([column, row]).or_default().push((point, self.count));
        self.count += 1;
        self.count - 1
    }
}
