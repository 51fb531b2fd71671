//! A meshed pattern with its fabrics, and how it is handed to the solver before and after its seams are closed.

use nalgebra::Rotation2;
use selvedge_pattern::{Pattern, PatternMesh, Tie};

use super::DrapeOptions;
use crate::lanes::Vector;
use crate::solver::{CLEARANCE_M, Face, Hold, Node, Panel, Sheet, Thread};
use crate::{DrapeError, Fabric, Obstacle};

/// In edges: a pin leaves room for the cloth that it goes through.
const PIN_LENGTH: f32 = 0.25;

pub struct Garment<'a> {
    pub pattern: &'a Pattern,
    pub mesh: &'a PatternMesh,
    /// For each piece.
    pub fabrics: Vec<&'a Fabric>,
    /// For each vertex, its node once the seams are closed.
    pub node_of: Vec<u32>,
    pub nodes: usize,
    /// For each piece, a number shared by all that seams and pins join it to.
    pub part_of: Vec<u32>,
    /// For each piece, whether it passes through the arms until it has fallen.
    pub skirts: Vec<bool>,
    /// The layers in use, from the body outwards.
    pub layers: Vec<i32>,
    /// The vertex by which a hand holds it.
    pub held: Option<u32>,
}

impl<'a> Garment<'a> {
    pub fn new(
        pattern: &'a Pattern,
        mesh: &'a PatternMesh,
        fabric: &'a Fabric,
        options: &'a DrapeOptions,
    ) -> Result<Self, DrapeError> {
        let fabric_of = |id| {
            let own = pattern.piece(id).and_then(|piece| piece.fabric.as_ref());
            let fabric = own.map_or(Ok(fabric), |name| Fabric::among(&options.fabrics, name))?;
            fabric.validate().map(|()| fabric)
        };
        let fabrics = mesh.pieces.iter().map(|piece| fabric_of(piece.id)).collect::<Result<_, _>>()?;
        Ok(Self::of_fabrics(pattern, mesh, fabrics))
    }

    pub fn of_fabrics(pattern: &'a Pattern, mesh: &'a PatternMesh, fabrics: Vec<&'a Fabric>) -> Self {
        let (node_of, nodes) = classes(mesh.flat.len(), mesh.sewn().map(|pair| pair.map(|vertex| vertex as usize)));
        let pinned =
            mesh.pins.iter().filter_map(|pin| if let Tie::Vertex(to) = pin.to { Some([pin.vertex, to]) } else { None });
        let joins = mesh.sewn().chain(pinned).map(|pair| pair.map(|vertex| mesh.piece_of(vertex)));
        let (part_of, _) = classes(mesh.pieces.len(), joins);
        let skirts = vec![false; mesh.pieces.len()];
        Self { pattern, mesh, fabrics, node_of, nodes, part_of, skirts, layers: mesh.layers(), held: None }
    }

    pub fn edge(&self) -> f32 {
        self.mesh.edge_m as f32
    }

    pub fn name_at(&self, vertex: u32) -> String {
        self.mesh.pieces[self.mesh.piece_of(vertex)].name.clone()
    }

    pub fn nodes_of(&self, triangle: usize) -> [u32; 3] {
        self.mesh.triangles[triangle].map(|vertex| self.node_of[vertex as usize])
    }

    /// Separate pieces, with a thread for each stitch, in order, and then one for each pin.
    pub fn unsewn(&self, positions: &[Vector], obstacle: &Obstacle) -> Sheet {
        let mut sheet = self.sheet(positions, |vertex| vertex, obstacle);
        sheet.nodes.iter_mut().zip(&self.node_of).for_each(|(node, &label)| node.label = label);
        let stitch = |[a, b]: [u32; 2]| Thread {
            node: a,
            to: Hold::Node(b),
            length: 0.0,
            turn: self.turn(a).max(self.turn(b)),
            over: None,
        };
        sheet.threads.splice(..0, self.mesh.sewn().map(stitch));
        sheet
    }

    /// One cloth, with a position for each node.
    pub fn sewn(&self, positions: &[Vector], obstacle: &Obstacle) -> Sheet {
        self.sheet(positions, |vertex| self.node_of[vertex as usize], obstacle)
    }

    /// From a position for each vertex to one for each node.
    pub fn welded(&self, positions: &[Vector]) -> Vec<Vector> {
        let mut sums = vec![(Vector::zeros(), 0.0); self.nodes];
        for (&node, position) in self.node_of.iter().zip(positions) {
            let (sum, count) = &mut sums[node as usize];
            (*sum, *count) = (*sum + position, *count + 1.0);
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    pub fn unwelded(&self, positions: &[Vector]) -> Vec<Vector> {
        self.node_of.iter().map(|&node| positions[node as usize]).collect()
    }

    /// The faces of one piece, numbered by vertex.
    pub fn faces(&self, piece: usize) -> impl Iterator<Item = Face> {
        let piece = &self.mesh.pieces[piece];
        let (to_grain, origin) = (Rotation2::new(-piece.grain), self.mesh.flat[piece.vertices.start].coords);
        let flat = move |vertex: u32| (to_grain * (self.mesh.flat[vertex as usize] - origin)).cast();
        self.mesh.triangles[piece.triangles.clone()].iter().map(move |&nodes| Face { nodes, flat: nodes.map(flat) })
    }

    /// Inner layers are sewn first.
    fn turn(&self, vertex: u32) -> usize {
        self.layers.partition_point(|&layer| layer < self.mesh.pieces[self.mesh.piece_of(vertex)].layer)
    }

    fn sheet(&self, positions: &[Vector], node_of: impl Fn(u32) -> u32, obstacle: &Obstacle) -> Sheet {
        let node = |(&position, label)| Node { position, label, clamped: false, skirts_arms: false };
        let (mut nodes, mut panels): (Vec<_>, _) = (positions.iter().zip(0..).map(node).collect(), Vec::new());
        for (index, piece) in self.mesh.pieces.iter().enumerate() {
            let faces = self.faces(index).map(|face| Face { nodes: face.nodes.map(&node_of), ..face }).collect();
            panels.push(Panel { faces, fabric: self.fabrics[index].clone(), layer: piece.layer });
            for vertex in piece.vertices.clone() {
                nodes[node_of(vertex as u32) as usize].skirts_arms |= self.skirts[index];
            }
        }
        let threads = self.mesh.pins.iter().map(|pin| {
            let (node, turn) = (node_of(pin.vertex), self.turn(pin.vertex));
            let (to, length, turn) = match pin.to {
                Tie::Vertex(other) => {
                    (Hold::Node(node_of(other)), PIN_LENGTH * self.edge(), turn.max(self.turn(other)))
                }
                Tie::Point(point) => (Hold::Point(point.coords.cast()), 0.0, turn),
                // Lower layers need room under the pin.
                Tie::Body => {
                    let skin = obstacle.nearest_skin(positions[node as usize]);
                    (Hold::Point(skin), CLEARANCE_M + turn as f32 * PIN_LENGTH * self.edge(), turn)
                }
            };
            Thread { node, to, length, turn, over: None }
        });
        let hand =
            self.held.map(|held| Thread { node: node_of(held), to: Hold::Hand, length: 0.0, turn: 0, over: None });
        Sheet { nodes, panels, threads: threads.chain(hand).collect(), edge: self.edge() }
    }
}

/// A number for each of `count` things, shared by those that `pairs` connects, and how many numbers there are.
pub fn classes(count: usize, pairs: impl Iterator<Item = [usize; 2]>) -> (Vec<u32>, usize) {
    let (mut class_of, mut classes) = (Vec::with_capacity(count), 0);
    for (at, first) in selvedge_geometry::DisjointSets::firsts_under(count, pairs).into_iter().enumerate() {
        class_of.push(if first == at { classes as u32 } else { class_of[first] });
        classes += usize::from(first == at);
    }
    (class_of, classes)
}
