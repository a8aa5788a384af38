//! Keeps a repository's text from acting on a terminal or hiding from a reader.

use std::borrow::Cow;

/// Whether `character` takes no room on screen, or reorders what is around it.
pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}'
            | '\u{FEFF}'
            | '\u{E0000}'..='\u{E007F}'
            | '\u{E0100}'..='\u{E01EF}'
    )
}

/// Whether a terminal could obey `character`, or hide it. The two joiners are left
/// alone, because emoji and several scripts need them.
pub fn is_unsafe(character: char) -> bool {
    (character.is_control() && character != '\t')
        || (is_invisible(character) && !matches!(character, '\u{200C}' | '\u{200D}'))
}

/// `text` for one line of output: each unsafe character, line ends too, is spelt out.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unsafe(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// Like [`escape`], but the lines stay lines.
pub fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_spelt_out() {
        assert_eq!(escape("a\x1b[2Jb\u{202E}\n"), r"a\u{1b}[2Jb\u{202e}\n");
        assert_eq!(escape("naïve 👩‍💻"), "naïve 👩‍💻");
    }
}
