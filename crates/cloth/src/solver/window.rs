//! A patch's own copy of the nodes that it acts on, so that no two tasks write to one place.

use crate::lanes::{LANES, Quad};

const ABSENT: u32 = u32::MAX;

pub struct Window {
    /// The blocks of nodes that are in view.
    pub blocks: Vec<u32>,
    /// How many of them the elastic faces and the threads need. The rest come and go with contacts.
    lasting: usize,
    place_of: Vec<u32>,
    pub points: Vec<Quad>,
    /// The force on each point, and the stiffness behind it.
    pub sums: Vec<Quad>,
}

impl Window {
    pub fn new(all_blocks: usize) -> Self {
        Self { blocks: vec![], lasting: 0, place_of: vec![ABSENT; all_blocks], points: vec![], sums: vec![] }
    }

    /// A node's index in `points` and `sums`, bringing it into view if need be.
    pub fn index_of(&mut self, slot: u32) -> u32 {
        let (block, lane) = (slot / LANES as u32, slot % LANES as u32);
        let place = &mut self.place_of[block as usize];
        if *place == ABSENT {
            *place = self.blocks.len() as u32;
            self.blocks.push(block);
        }
        *place * LANES as u32 + lane
    }

    pub fn keep_for_good(&mut self) {
        self.lasting = self.blocks.len();
    }

    pub fn drop_contacts(&mut self) {
        for block in self.blocks.drain(self.lasting..) {
            self.place_of[block as usize] = ABSENT;
        }
    }

    /// Takes the nodes' present places.
    #[inline(always)]
    pub fn refresh(&mut self, points: &[[Quad; LANES]]) {
        self.points.resize(self.blocks.len() * LANES, [0.0; 4]);
        for (copy, &block) in self.points.as_chunks_mut().0.iter_mut().zip(&self.blocks) {
            *copy = points[block as usize];
        }
    }

    /// Takes the places that the lasting nodes will reach in `lead` steps, going on as they have since the last refresh.
    #[inline(always)]
    pub fn look_ahead(&mut self, points: &[[Quad; LANES]], lead: f32) {
        for (copy, &block) in self.points.as_chunks_mut::<LANES>().0.iter_mut().zip(&self.blocks[..self.lasting]) {
            for (before, now) in copy.as_flattened_mut().iter_mut().zip(points[block as usize].as_flattened()) {
                *before = now + (now - *before) * lead;
            }
        }
    }

    /// Starts the sums from these, and from nought beyond them.
    #[inline(always)]
    pub fn start_sums(&mut self, first: &[Quad]) {
        self.sums.clear();
        self.sums.extend_from_slice(first);
        self.sums.resize(self.points.len(), [0.0; 4]);
    }

    pub fn lasting_points(&self) -> usize {
        self.lasting * LANES
    }
}
