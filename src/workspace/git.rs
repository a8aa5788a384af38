//! The little that loading depends on in git: roots, worktrees and the remote. Git is never run.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::Workspace;

/// A git working tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// The folder with the `.git` entry.
    pub root: PathBuf,
    /// The root of the main checkout: another folder only for a linked worktree.
    pub main_root: PathBuf,
    /// The git folder that all worktrees share.
    common_folder: PathBuf,
}

impl Checkout {
    /// The checkout that `folder` lies in.
    pub fn around(workspace: &Workspace, folder: &Path) -> Option<Self> {
        let root =
            folder.ancestors().find(|folder| workspace.probe(&folder.join(".git")).exists())?;
        let mut git_folder = root.join(".git");
        let pointed_to = |file: &Path, prefix: &str, base: &Path| {
            let text = workspace.probe(file).is_file().then(|| workspace.text(file))??;
            Some(workspace.probe(&base.join(text.strip_prefix(prefix)?.trim()).clean()).real)
        };
        git_folder = pointed_to(&git_folder, "gitdir:", root).unwrap_or(git_folder);
        let shared = pointed_to(&git_folder.join("commondir"), "", &git_folder);
        let main_root = match &shared {
            Some(shared) if shared.ends_with(".git") => shared.parent()?,
            Some(bare) => bare,
            None => root,
        };
        Some(Self {
            root: root.into(),
            main_root: main_root.into(),
            common_folder: shared.unwrap_or(git_folder),
        })
    }

    /// The address of `origin`, or else of the only remote, without a user name or password.
    pub fn remote(&self, workspace: &Workspace) -> Option<String> {
        let config = workspace.text(&self.common_folder.join("config"))?;
        let address = main_address(&config)?;
        let address = address.split('?').next()?;
        Some(match address.split_once("://") {
            Some((scheme, rest)) => format!("{scheme}://{}", rest.rsplit('@').next()?),
            None => address.to_owned(),
        })
    }
}

fn main_address(config: &str) -> Option<&str> {
    let (mut remote, mut addresses) = (None, Vec::new());
    for mut line in config.lines().map(str::trim) {
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            let section = header.split_once([' ', '\t', '.']);
            remote = section
                .filter(|(section, _)| section.eq_ignore_ascii_case("remote"))
                .map(|(_, name)| name.trim().trim_matches('"'));
            line = rest;
        }
        if let Some((name, (key, value))) = remote.zip(line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            let address = match value.trim().strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                // Ending at a `#` inside a password would leave the start of that as the host.
                None => value.split(" #").next().and_then(|value| value.split(" ;").next()),
            };
            addresses.extend(address.map(|address| (name, address.trim())));
        }
    }
    let only = addresses.first().filter(|first| addresses.iter().all(|other| other.0 == first.0));
    addresses.iter().find(|(name, _)| *name == "origin").or(only).map(|(_, address)| *address)
}

#[cfg(test)]
mod tests {
    use super::main_address;

    #[test]
    fn the_remote_is_found_however_git_allows_it_to_be_written() {
        for (config, expected) in [
            ("[remote \"origin\"] # c\n\turl = a:b ; c\n", Some("a:b")),
            ("[Remote \"origin\"]\r\n\tURL = \"a:b#c\"\r\n", Some("a:b#c")),
            ("[remote.origin] url=a:b\n", Some("a:b")),
            ("[remote \"upstream\"]\nurl = a:b\n[submodule \"c\"]\nurl = c:d\n", Some("a:b")),
            ("[remote \"fork\"]\nurl = c:d\n[remote \"origin\"]\nurl = a:b\n", Some("a:b")),
            ("[remote \"fork\"]\nurl = c:d\n[remote \"upstream\"]\nurl = a:b\n", None),
            ("[remote \"origin\"]\n# url = a:b\n", None),
            ("[remote \"origin\"]\nurl = https://me:a#b@c/d\n", Some("https://me:a#b@c/d")),
        ] {
            assert_eq!(main_address(config), expected, "{config}");
        }
    }
}
