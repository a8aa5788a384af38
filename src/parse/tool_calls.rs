//! The files that a shell command names. Nothing is expanded or run.

use std::path::{Path, PathBuf};

use super::invocations::{Invocation, invocations, program};

const LONGEST_PATH: usize = 4_096;
const MOST_WORDS: usize = 1_000;
/// The programs whose plain use on a file Claude Code takes for a read.
const VIEWERS: [&str; 7] = ["cat", "head", "tail", "sed", "grep", "rg", "nl"];

/// A word that may be a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Named {
    /// Where the `cd`s before it lead, from the folder that the command starts in.
    pub folder: PathBuf,
    /// The word without its quotes.
    pub word: String,
    pub usage: Usage,
}

/// What a command does with a file that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// Anything but the following.
    Mentioned,
    /// Changes it in place, if it exists.
    Edited,
    /// Creates or extends it.
    Written,
}

/// What a shell command names.
#[derive(Debug, Default)]
pub struct Script {
    /// Every word that may be a path, in order.
    pub named: Vec<Named>,
    /// How many commands it has, if all are viewers with no pipe or redirection.
    pub plain_viewers: Option<usize>,
}

/// A word that only running the command would tell is left out, and so is a command in such a folder.
pub fn script(text: &str) -> Script {
    let (calls, mut named) = (invocations(text, Path::new("")), Vec::new());
    for call in &calls {
        let usage = match program(&call.words[0]) {
            "tee" => Usage::Written,
            _ if call.edits_in_place() => Usage::Edited,
            _ => Usage::Mentioned,
        };
        let own =
            call.words[..1].iter().filter(|name| name.contains('/') && usage == Usage::Mentioned);
        let words = (call.words[1..].iter().chain(own).map(|word| (word, usage)))
            .chain(call.read.iter().map(|word| (word, Usage::Mentioned)))
            .chain(call.written.iter().map(|word| (word, Usage::Written)));
        let is_path = |word: &str| {
            (1..=LONGEST_PATH).contains(&word.len())
                && !word.starts_with('-')
                && !word.contains(['$', '`'])
        };
        named.extend(words.filter(|it| is_path(it.0)).filter_map(|(word, usage)| {
            Some(Named { folder: call.folder.clone()?, word: word.clone(), usage })
        }));
    }
    named.truncate(MOST_WORDS);
    let is_viewer = |call: &Invocation| {
        VIEWERS.contains(&program(&call.words[0]))
            && !(call.is_piped || call.is_redirected)
            && call.wrappers.is_empty()
            && call.folder.as_deref() == Some(Path::new(""))
    };
    Script { named, plain_viewers: calls.iter().all(is_viewer).then_some(calls.len()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(text: &str, usage: Usage) -> Vec<String> {
        let named = script(text).named.into_iter().filter(|named| named.usage == usage);
        named.map(|named| named.folder.join(named.word).display().to_string()).collect()
    }

    #[test]
    fn words_follow_cd_until_their_subshell_ends() {
        let text = r#"(cd a&&cat 'b c' $X); wc -l <d "e"/f\ g 2>&1"#;
        assert_eq!(named(text, Usage::Mentioned)[..2], ["a/b c", "d"]);
        assert_eq!(named(r#"cat "e"/f\ g"#, Usage::Mentioned), ["e/f g"]);
    }

    #[test]
    fn a_heredoc_is_no_command() {
        assert_eq!(
            named("cd s && cat >a <<E\necho >b\nE\necho|tee -a c", Usage::Written),
            ["s/a", "s/c"]
        );
        assert_eq!(named("cat <<'E' >>a\nx\nE\nls 2>&1 >&2", Usage::Written), ["a"]);
    }

    #[test]
    fn only_viewers_without_plumbing_are_plain() {
        let counts = ["cat a; head b", "cat a | head", "cat a 2>/dev/null", "cat a && ls"]
            .map(|text| script(text).plain_viewers);
        assert_eq!(counts, [Some(2), None, None, None]);
    }
}
