//! Hints for misspelt words.

/// The known word that an unknown one is most likely a slip for, in any letter case.
pub fn nearest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let unknown = unknown.to_lowercase();
    let likeness = |word: &&str| strsim::jaro_winkler(&unknown, word);
    known.filter(|word| likeness(word) > 0.8).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
