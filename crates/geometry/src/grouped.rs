/// Sorts items into `count` numbered groups in linear time. Group `g` is `items[starts[g]..starts[g + 1]]` of the
/// result `(starts, items)`, in the order given.
pub fn grouped<T: Copy + Default>(count: usize, items: impl Iterator<Item = (usize, T)> + Clone) -> (Vec<u32>, Vec<T>) {
    // Counted two places on, so that filling each group leaves the start of the next one place on.
    let mut starts = vec![0_u32; count + 2];
    items.clone().for_each(|(group, _)| starts[group + 2] += 1);
    (2..count + 2).for_each(|group| starts[group] += starts[group - 1]);
    let mut sorted = vec![T::default(); starts[count + 1] as usize];
    items.for_each(|(group, item)| {
        sorted[starts[group + 1] as usize] = item;
        starts[group + 1] += 1;
    });
    starts.pop();
    (starts, sorted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_keep_their_order_and_may_be_empty() {
        let items = [(2, 'a'), (0, 'b'), (2, 'c'), (0, 'd')];
        assert_eq!(grouped(4, items.into_iter()), (vec![0, 2, 2, 4, 4], vec!['b', 'd', 'a', 'c']));
    }
}
