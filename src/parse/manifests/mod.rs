//! What the files of package managers and task runners define. Nothing in them is evaluated.

mod just;
pub mod make;
mod manifest;
mod structured;

pub use manifest::{Include, Manifest};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    /// For npm, pnpm, yarn and bun.
    Package,
    /// The list of a pnpm workspace's packages.
    PnpmWorkspace,
    Composer,
    Make,
    Just,
    Task,
    /// A crate or a cargo workspace.
    Crate,
    /// Cargo's lockfile, for the indirect dependencies.
    CargoLock,
    /// Cargo's configuration, for its aliases.
    CargoConfig,
    /// For uv and poetry.
    Python,
    /// The tasks of poethepoet.
    Poe,
    /// The tasks in mise's configuration.
    Mise,
}

impl Format {
    /// The names that its runner looks for, in order.
    pub fn file_names(self) -> &'static [&'static str] {
        match self {
            Self::Package => &["package.json", "package.yaml", "package.json5"],
            Self::PnpmWorkspace => &["pnpm-workspace.yaml"],
            Self::CargoLock => &["Cargo.lock"],
            Self::Composer => &["composer.json"],
            Self::Make => &["GNUmakefile", "makefile", "Makefile"],
            Self::Just => &["justfile", "Justfile", ".justfile", "JUSTFILE"],
            Self::Task => &[
                "Taskfile.yml",
                "taskfile.yml",
                "Taskfile.yaml",
                "taskfile.yaml",
                "Taskfile.dist.yml",
                "taskfile.dist.yml",
                "Taskfile.dist.yaml",
                "taskfile.dist.yaml",
            ],
            Self::Crate => &["Cargo.toml"],
            Self::CargoConfig => &[".cargo/config.toml", ".cargo/config"],
            Self::Python | Self::Poe => &["pyproject.toml"],
            Self::Mise => &["mise.toml", ".mise.toml"],
        }
    }

    /// What `text` defines, or why it is no manifest. A section of the wrong type defines nothing.
    pub fn parse(self, text: &str) -> Result<Manifest, String> {
        match self {
            Self::Package => structured::package(text),
            Self::Composer => structured::composer(text),
            Self::Make => make::parse(text),
            Self::Just => Ok(just::parse(text)),
            Self::Task => structured::taskfile(text),
            Self::PnpmWorkspace => structured::pnpm_workspace(text),
            Self::CargoLock => structured::cargo_lock(text),
            Self::Crate => structured::cargo(text),
            Self::CargoConfig => structured::cargo_config(text),
            Self::Python => structured::pyproject(text),
            Self::Poe => structured::tasks(text, "/tool/poe/tasks"),
            Self::Mise => structured::tasks(text, "/tasks"),
        }
    }
}

/// Whether `name` fits a `pattern` in which `*` matches any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inside = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    inside.is_some_and(|inside| {
        middle.split('*').try_fold(inside, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_matches_any_text() {
        assert!(fits("test-*", "test-unit") && fits("*a*b*", "xaybz") && fits("*", ""));
        assert!(!fits("test-*", "lint") && !fits("ab*ba", "aba") && !fits("a", "ab"));
    }
}
