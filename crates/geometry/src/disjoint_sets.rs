/// Numbered things that are joined into sets, a pair at a time (union-find). A set goes by its lowest number.
#[derive(Clone, Debug)]
pub struct DisjointSets {
    /// None is higher than its own index.
    parents: Vec<usize>,
}

impl DisjointSets {
    /// Each by itself.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// For each of `count` things, the first of those that `pairs` join it to, directly or not.
    pub fn firsts_under(count: usize, pairs: impl IntoIterator<Item = [usize; 2]>) -> Vec<usize> {
        let mut sets = Self::new(count);
        pairs.into_iter().for_each(|[one, other]| sets.join(one, other));
        sets.into_firsts()
    }

    #[inline]
    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first_of(one), self.first_of(other));
        self.parents[one.max(other)] = one.min(other);
    }

    /// For each thing, the first of its set.
    pub fn into_firsts(mut self) -> Vec<usize> {
        (0..self.parents.len()).for_each(|at| self.parents[at] = self.parents[self.parents[at]]);
        self.parents
    }

    #[inline]
    fn first_of(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_goes_by_its_lowest_number_whichever_end_is_joined_first() {
        let chain = [[6, 5], [5, 3], [3, 1], [4, 2], [0, 0]];
        assert_eq!(DisjointSets::firsts_under(7, chain), [0, 1, 2, 1, 2, 1, 1]);
        assert_eq!(DisjointSets::firsts_under(7, chain.into_iter().rev()), [0, 1, 2, 1, 2, 1, 1]);
    }
}
