//! Ways of working through long lists that suit the processor and its caches.

/// Appends to `passed` the items that come with `true`.
///
/// Every item is written and only the end of the list depends on the answer, so there is no branch
/// to mispredict.
#[inline(always)]
pub fn sift<T: Copy + Default>(
    items: impl ExactSizeIterator<Item = (T, bool)>,
    passed: &mut Vec<T>,
) {
    let mut count = passed.len();
    passed.resize(count + items.len(), T::default());
    let room = passed.as_mut_slice();
    for (item, passes) in items {
        room[count] = item;
        count += usize::from(passes);
    }
    passed.truncate(count);
}

/// Reads `values` and does nothing with them. A loop this short has many reads from memory under way
/// at once, so the real work that follows finds them in the cache.
#[inline(always)]
pub fn warm(values: impl Iterator<Item = u32>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value));
}

/// Makes room in a list that has an entry for each body or contact. It keeps an eighth spare, where a `Vec` left
/// to itself could keep as much again.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, length: usize) {
    if length > list.capacity() {
        list.reserve_exact(length + length / 8 - list.len());
    }
}
