//! Which parts of a benchmark its command line asks for.

/// The arguments that are not options.
pub fn words() -> Vec<String> {
    std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect()
}

/// The parts that are named, or all of them if none is.
pub fn chosen<T>(parts: impl IntoIterator<Item = (&'static str, T)>) -> impl Iterator<Item = T> {
    let words = words();
    let wanted = move |name: &str| words.is_empty() || words.iter().any(|word| word == name);
    parts.into_iter().filter_map(move |(name, part)| wanted(name).then_some(part))
}
