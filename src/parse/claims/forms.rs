//! Word forms. A search stemmer will not do here: the grammar needs to know which ending a word
//! had, and must keep `except` apart from `exception`.

use crate::text::words::unaccented;

/// A language with a vocabulary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Language {
    En,
    De,
    Es,
    Fr,
    Pt,
    Ru,
    Zh,
    Ja,
    Ko,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    None,
    S,
    Ing,
    Ed,
}

/// Appends `word` in lower case, without accents or apostrophes.
pub fn plain_letters(word: &str, key: &mut String) {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return key.push_str(word);
    }
    if word.bytes().all(|byte| byte.is_ascii() && byte != b'\'') {
        let start = key.len();
        key.push_str(word);
        return key[start..].make_ascii_lowercase();
    }
    for letter in word.chars().filter(|letter| !matches!(letter, '\'' | '’')) {
        match letter {
            _ if letter.is_ascii() => key.push(letter.to_ascii_lowercase()),
            ..'\u{2000}' => key.extend(unaccented(letter)),
            _ => key.push(letter),
        }
    }
}

/// What all forms of the English `word` share.
pub fn plain_base(word: &str) -> String {
    let mut key = String::new();
    plain_letters(word, &mut key);
    base_form(&mut key, 0);
    key
}

/// Cuts the English word at `key[start..]` down to what all its forms share.
pub fn base_form(key: &mut String, start: usize) -> Ending {
    let word = &key.as_bytes()[start..];
    let may_change = matches!(word, [_, _, _, .., b's' | b'g' | b'd' | b'e']);
    if !may_change || !word.iter().all(u8::is_ascii_lowercase) {
        return Ending::None;
    }
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let (kept, added, ending) = match word {
        [stem @ .., b'i', b'e', b's'] if stem.len() > 1 => (stem.len(), "y", Ending::S),
        [stem @ .., b'i', b'e', b'd'] if stem.len() > 1 => (stem.len(), "y", Ending::Ed),
        [.., b's' | b'u', b's'] | [.., b's', b'i', b's'] | [.., b'e', b'e', b'd'] => {
            return Ending::None;
        }
        [.., b'x', b'e', b's'] => (word.len() - 2, "", Ending::S),
        [stem @ .., b's'] => (stem.len(), "", Ending::S),
        [stem @ .., b'i', b'n', b'g'] | [stem @ .., b'e', b'd'] if stem.iter().any(is_vowel) => {
            let ending = if word.ends_with(b"g") { Ending::Ing } else { Ending::Ed };
            match stem {
                [_, _, .., a, b] if a == b && !b"lsfz".contains(b) => (stem.len() - 1, "", ending),
                [a, b] | [_, a, b] if is_vowel(a) && !b"aeiouwxy".contains(b) => {
                    (stem.len(), "e", ending)
                }
                _ => (stem.len(), "", ending),
            }
        }
        _ => (word.len(), "", Ending::None),
    };
    key.truncate(start + kept);
    key.push_str(added);
    if key.len() - start > 4 && key.ends_with('e') {
        key.pop();
    }
    ending
}

/// Cuts a word of another European language down to its first letters, less any ending.
pub fn foreign_stem(key: &mut String, start: usize, language: Language) {
    const LETTERS: usize = 7;
    if key[start..].chars().count() < 5 || !key[start..].chars().all(char::is_alphabetic) {
        return;
    }
    let endings: &[&str] = match language {
        Language::De => &["est", "en", "et", "st", "e", "t", "n", "s"],
        Language::Fr => &["ees", "er", "ez", "es", "ee", "e", "s"],
        Language::Ru => {
            &["аите", "уите", "ите", "ать", "ить", "ами", "ов", "аи", "уи", "ы", "и", "а", "е", "у"]
        }
        _ => &[
            "ados", "adas", "ado", "ada", "ar", "er", "ir", "as", "es", "os", "an", "en", "a", "e",
            "o", "s",
        ],
    };
    let is_participle = key[start..].starts_with("ge") && key.ends_with('t');
    if language == Language::De && is_participle && key.len() - start > 6 {
        key.replace_range(start..start + 2, "");
    }
    let word = &key[start..];
    let stem = endings.iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    // German compounds differ at their ends.
    let cut = stem.char_indices().nth(LETTERS).filter(|_| language != Language::De);
    key.truncate(start + cut.map_or(stem.len(), |(at, _)| at));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_meet_and_other_words_do_not() {
        for forms in [
            "use uses used using",
            "wrap wraps wrapped wrapping",
            "retry retries retried",
            "add added adding",
            "fix fixes fixed",
            "cache caches cached caching",
            "class classes",
        ] {
            let bases: Vec<_> = forms.split(' ').map(plain_base).collect();
            assert!(bases.iter().all(|base| *base == bases[0]), "{bases:?}");
        }
        for (one, other) in [("note", "not"), ("exception", "except"), ("string", "str")] {
            assert_ne!(plain_base(one), plain_base(other));
        }
    }
}
