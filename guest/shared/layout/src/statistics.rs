//! Measures of a set of values that a few stray ones do not disturb.

/// The value that `share` of the values lie below.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let values = values.into_iter();
    let most = values.size_hint().1.unwrap_or(0);
    let mut values = values.fold(Vec::with_capacity(most), |mut all, value| {
        all.push(value);
        all
    });
    let index = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

/// The share of the items that pass a test; 0 if there are none.
pub(crate) fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    let tally = |(passed, all), item| (passed + u32::from(test(item)), all + 1);
    let (passed, all) = items.into_iter().fold((0, 0_u32), tally);
    passed as f32 / all.max(1) as f32
}
