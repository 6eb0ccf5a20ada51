//! Names that can be said aloud.

const ONSETS: [&str; 16] =
    ["b", "d", "f", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "sh", "j", "y"];
const VOWELS: [&str; 5] = ["a", "e", "i", "o", "u"];
const SYLLABLES: u64 = (ONSETS.len() * VOWELS.len()) as u64;
/// Shares no factor with any power of [`SYLLABLES`], so its multiples go through every name once.
const STRIDE: u128 = 2_654_435_761;

/// A different name for each `number`: two syllables while those last, then three, and so on.
pub fn name_for(mut number: u64, seed: u64) -> String {
    let mut length = 2;
    while let Some(rest) = SYLLABLES.checked_pow(length).and_then(|names| number.checked_sub(names))
    {
        (number, length) = (rest, length + 1);
    }
    let mut code = (u128::from(number) + u128::from(seed) * 977 + 1) * STRIDE;
    let mut name = String::new();
    for _ in 0..length {
        let syllable = (code % u128::from(SYLLABLES)) as usize;
        name.extend([ONSETS[syllable % ONSETS.len()], VOWELS[syllable / ONSETS.len()]]);
        code /= u128::from(SYLLABLES);
    }
    name[..1].make_ascii_uppercase();
    name
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_two_cells_share_a_name() {
        assert!((0..20_000).map(|number| name_for(number, 7)).all_unique());
    }
}
