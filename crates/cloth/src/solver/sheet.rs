//! Cloth as the solver takes it.

use nalgebra::Point2;

use crate::Fabric;
use crate::lanes::Vector;

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub nodes: [u32; 3],
    /// The corners on the flat cloth, with x along the warp.
    pub flat: [Point2<f32>; 3],
}

impl Face {
    pub fn area(&self) -> f32 {
        (self.flat[1] - self.flat[0]).perp(&(self.flat[2] - self.flat[0])).abs() / 2.0
    }

    /// The length of the side opposite a corner.
    pub fn side(&self, corner: usize) -> f32 {
        (self.flat[(corner + 2) % 3] - self.flat[(corner + 1) % 3]).norm()
    }

    /// The nodes at the ends of the side opposite a corner.
    pub fn ends(&self, corner: usize) -> [u32; 2] {
        [self.nodes[(corner + 1) % 3], self.nodes[(corner + 2) % 3]]
    }

    pub fn centre(&self) -> Point2<f32> {
        (self.flat[0] + self.flat[1].coords + self.flat[2].coords) / 3.0
    }
}

/// Faces of one fabric that share one flat frame.
#[derive(Clone, Debug)]
pub struct Panel {
    pub faces: Vec<Face>,
    pub fabric: Fabric,
    pub layer: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub position: Vector,
    /// Shared by nodes that are being sewn together, whose faces then count as neighbours and do not collide.
    pub label: u32,
    pub clamped: bool,
    /// Whether it passes through the figure's arms for as long as the conditions allow.
    pub skirts_arms: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Hold {
    Node(u32),
    Point(Vector),
    /// Wherever the conditions say, if anywhere.
    Hand,
}

/// A thread that pulls and never pushes. It is drawn in from its first length to `length`.
#[derive(Clone, Copy, Debug)]
pub struct Thread {
    pub node: u32,
    pub to: Hold,
    pub length: f32,
    /// Threads of one turn are drawn in together.
    pub turn: usize,
    /// The height of a shoulder that lies between its ends, and that it must pass over.
    pub over: Option<f32>,
}

impl Thread {
    /// From the node to what holds it.
    pub fn span(&self, position_of: impl Fn(u32) -> Vector) -> Vector {
        let end = match self.to {
            Hold::Node(node) => position_of(node),
            Hold::Point(point) => point,
            Hold::Hand => position_of(self.node),
        };
        end - position_of(self.node)
    }
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub nodes: Vec<Node>,
    pub panels: Vec<Panel>,
    pub threads: Vec<Thread>,
    /// The usual length of an edge.
    pub edge: f32,
}

/// For each side of each face, the face across it and that face's far corner.
pub struct Neighbours(Vec<[Option<(u32, u8)>; 3]>);

impl Neighbours {
    /// A side that three or more faces share has no neighbour, and bends freely.
    pub fn of(faces: &[&Face]) -> Self {
        let mut sides: Vec<_> = (faces.iter().enumerate())
            .flat_map(|(index, face)| (0..3).map(move |corner| (face.ends(corner), index as u32, corner as u8)))
            .map(|([a, b], face, corner)| (u64::from(a.min(b)) << 32 | u64::from(a.max(b)), face, corner))
            .collect();
        sides.sort_unstable();
        let mut across = vec![[None; 3]; faces.len()];
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            if let &[(_, one, one_corner), (_, other, other_corner)] = shared {
                across[one as usize][one_corner as usize] = Some((other, other_corner));
                across[other as usize][other_corner as usize] = Some((one, one_corner));
            }
        }
        Self(across)
    }

    pub fn across(&self, face: usize, corner: usize) -> Option<(usize, usize)> {
        self.0[face][corner].map(|(face, corner)| (face as usize, corner.into()))
    }
}
