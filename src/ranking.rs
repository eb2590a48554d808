//! Sorting, said once.

/// The items in the order of their keys, least first. Equal ones keep their order.
pub fn ranked<T>(keyed: Vec<(f64, T)>) -> Vec<T> {
    let (keys, mut items): (Vec<f64>, Vec<Option<T>>) =
        keyed.into_iter().map(|(key, item)| (key, Some(item))).unzip();
    order(&keys).into_iter().filter_map(|place| items[place].take()).collect()
}

/// Not generic, so that the browser loads one sort for all kinds of item.
fn order(keys: &[f64]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..keys.len()).collect();
    places.sort_unstable_by(|a, b| keys[*a].total_cmp(&keys[*b]).then(a.cmp(b)));
    places
}
