//! The coarse mesh of quadrilaterals from which the figure is smoothed.

use nalgebra::Point3;

/// A chain of up to three joints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limb {
    /// The base of the neck, and the skull.
    Neck,
    /// Collarbone, shoulder and elbow.
    Arm,
    /// Hip, knee and ankle.
    Leg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub at: Point3<f64>,
    pub limb: Limb,
    /// How much of the turn of each of the limb's joints it follows, from 0 to 1.
    pub shares: [f64; 3],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cage {
    pub nodes: Vec<Node>,
    /// Anticlockwise seen from outside.
    pub quads: Vec<[u32; 4]>,
}

impl Cage {
    pub fn add(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Joins two rows of nodes that run to the right, seen from outside with `upper` above.
    pub fn strip(&mut self, lower: &[u32], upper: &[u32]) {
        self.quads.extend(lower.windows(2).zip(upper.windows(2)).map(|(low, up)| [low[0], low[1], up[1], up[0]]));
    }

    /// A strip whose rows are closed rings.
    pub fn tube(&mut self, lower: &[u32], upper: &[u32]) {
        self.strip(&[lower, &lower[..1]].concat(), &[upper, &upper[..1]].concat());
    }

    /// Closes the top of a row, of an odd number of nodes, with a fan round `centre`.
    pub fn fan(&mut self, row: &[u32], centre: u32) {
        self.quads.extend(row.windows(3).step_by(2).map(|three| [three[0], three[1], three[2], centre]));
    }

    /// Adds the right half to the left. The nodes at x = 0 belong to both, and none is renumbered.
    pub fn mirrored(mut self) -> Self {
        let twin_of: Vec<u32> = (0..self.nodes.len())
            .map(|index| match self.nodes[index] {
                node if node.at.x == 0.0 => index as u32,
                node => self.add(Node { at: Point3::new(-node.at.x, node.at.y, node.at.z), ..node }),
            })
            .collect();
        let twins: Vec<_> = self.quads.iter().map(|&[a, b, c, d]| [a, d, c, b].map(|n| twin_of[n as usize])).collect();
        self.quads.extend(twins);
        self
    }
}
