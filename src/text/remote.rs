//! One name for a repository, however its remote is spelt.

/// These hosts take a repository's path in any case.
const CASELESS_HOSTS: &[&str] = &["github.com", "gitlab.com", "bitbucket.org"];

/// `host/path`, without scheme, credentials, port or `.git`. `None` for a folder, which means
/// nothing on another machine.
pub fn key(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let rest = rest.rsplit('@').next()?.split(['?', '#']).next()?;
    let (host, path) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
    let host = host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or(host, |split| split.0);
    // One letter is a drive.
    if scheme == "file" || host.len() < 2 || host.contains('/') {
        return None;
    }
    let (host, path) = (host.to_lowercase(), path.trim_matches('/').trim_end_matches(".git"));
    let path = if CASELESS_HOSTS.contains(&&*host) { path.to_lowercase() } else { path.into() };
    Some(super::secrets::redact(&format!("{host}/{path}")).into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn spellings_of_one_remote_agree_and_folders_are_none() {
        for address in [
            "https://me:pass@GitHub.com/Acme/api.git/",
            "git@github.com:acme/api.git",
            "ssh://git@github.com:22/acme/api#token",
        ] {
            assert_eq!(super::key(address).as_deref(), Some("github.com/acme/api"));
        }
        for address in ["/srv/api.git", "../api", "file:///srv/api", "C:/code/api"] {
            assert_eq!(super::key(address), None);
        }
    }
}
