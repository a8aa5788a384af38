//! What each file is: whose it is, and whether only the repository leads to it.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::audience::Audience;
use crate::agents::{Denials, is_instruction_path};
use crate::files::Workspace;
use crate::model::{Agent, Layer, Level, Load, Privacy, PrivateFiles, Role, Survey};
use crate::text::file_names::is_md_or_mdc;
use crate::text::is_among;

/// The settings with which a repository can make any file pass for the user's.
const LOCATING_KEYS: &[&str] =
    &["autoMemoryDirectory", "context.fileName", "context.includeDirectories"];

type Paths<'a> = FxHashSet<&'a Path>;

/// What the user has said about a run.
#[derive(Default)]
pub struct Choices {
    /// They named the agents, and so really run them.
    pub is_asked: bool,
    /// A local file that git does not ignore counts as the repository's.
    pub shares_local: bool,
}

impl Choices {
    pub const ASKED: Self = Self { is_asked: true, shares_local: false };
}

/// The instruction and settings files of `surveys` that are not simply the repository's.
pub fn classify(
    workspace: &Workspace,
    start: &Path,
    surveys: &[Survey],
    Choices { is_asked, shares_local }: Choices,
) -> PrivateFiles {
    let root = workspace.root();
    let graph = Graph::of(surveys);
    let settings = || surveys.iter().flat_map(|survey| &survey.settings);
    // Claude Code's survey, if it is among them, shows when there is no deny rule to compile.
    let may_deny = surveys.iter().all(|survey| survey.agent != Agent::Claude)
        || settings()
            .any(|entry| entry.key == "permissions.deny" && entry.value.starts_with("Read"));
    let denials = may_deny.then(|| Denials::new(workspace, start));
    let is_denied = |path: &Path| denials.as_ref().is_some_and(|denials| denials.covers(path));

    let is_redirected = settings().any(|entry| {
        let is_plain_name = entry.value.ends_with(".md") && !entry.value.contains(['/', '\\']);
        LOCATING_KEYS.contains(&&*entry.key) && entry.path.starts_with(root) && !is_plain_name
    });
    let is_users = |(_, load): &(_, &Load)| is_put_there_by_user(workspace, load, is_redirected);
    let users = graph.files(|routes| routes.iter().any(is_users));
    let users = graph.reach(&users, |path| !path.starts_with(root) || users.contains(path));

    let mut private = PrivateFiles::default();
    for (&path, routes) in &graph.routes {
        let loads = || routes.iter().map(|(_, load)| load);
        let is_inside = path.starts_with(root);
        let is_ignored = is_inside && workspace.is_ignored(path, false);
        let senders = || routes.iter().filter(|(_, load)| load.can_arrive());
        let claude_sends = senders().any(|(agent, _)| *agent == Agent::Claude);
        let is_sent = claude_sends || ((is_asked || is_inside) && senders().next().is_some());
        let is_named = is_instruction_file(routes);
        let is_denied =
            !claude_sends && (is_denied(path) || loads().any(|load| is_denied(&load.found_as)));
        let is_own_note = is_named || (claude_sends && is_md_or_mdc(path));
        let is_outside = !users.contains(path) && (!is_inside || (is_ignored && !is_own_note));
        let is_credential = holds_credentials(root, path)
            || loads().any(|load| holds_credentials(root, &load.found_as));
        let privacy = Privacy {
            is_personal: !is_inside
                || is_ignored
                || is_credential
                || loads().any(|load| is_one_persons(load, shares_local)),
            is_denied,
            is_outside,
            is_credential,
            is_unrelated: (is_outside && !is_sent) || (is_denied && !is_named),
        };
        private.add(path, privacy);
    }

    // That a file is imported is a part of the text that imports it.
    let tops = graph.files(stands_alone);
    let personal = Privacy { is_personal: true, ..Privacy::default() };
    for (audience, inherited) in [
        (Audience::Store, Privacy { is_unrelated: true, ..personal }),
        (Audience::Model, Privacy { is_outside: true, ..personal }),
        (Audience::Public, personal),
    ] {
        let reached = graph.reach(&tops, |path| audience.may_see(private.get(path)));
        let rest = graph.routes.keys().filter(|path| !reached.contains(*path));
        rest.for_each(|path| private.add(path, inherited));
    }

    for file in surveys.iter().flat_map(|survey| &survey.settings_files) {
        let real = workspace.probe(&file.path).real;
        let travels = real.starts_with(root)
            && !workspace.is_ignored(&real, false)
            && !holds_credentials(root, &real);
        let privacy = Privacy {
            is_personal: file.layer != Layer::Project || !travels,
            is_denied: is_denied(&file.path) || is_denied(&real),
            is_outside: file.path.starts_with(root) && real != file.path && !travels,
            ..Privacy::default()
        };
        private.add(&file.path, privacy);
    }
    private
}

/// What a file is that no survey knows, as in an ignored folder. Nothing shows that it is the user's.
pub fn of_unknown_file(workspace: &Workspace, denials: &Denials, path: &Path) -> Privacy {
    let is_inside = path.starts_with(workspace.root());
    let is_ignored = is_inside && workspace.is_ignored(path, false);
    Privacy {
        is_personal: !is_inside || is_ignored,
        is_denied: denials.covers(path),
        is_outside: !is_inside
            || (is_ignored && !(is_md_or_mdc(path) && is_instruction_path(path))),
        is_credential: holds_credentials(workspace.root(), path),
        is_unrelated: false,
    }
}

/// Whether the manifest or configuration at `path` in the repository is a link to a private file.
pub fn leads_to_private(workspace: &Workspace, path: &Path) -> bool {
    let real = workspace.probe(path).real;
    let file = || of_unknown_file(workspace, &Denials::new(workspace, workspace.root()), &real);
    real != path && !Audience::Public.may_see(file())
}

/// Whether the name or place of a file in or around `root` is one where credentials are kept.
pub fn holds_credentials(root: &Path, path: &Path) -> bool {
    const FOLDERS: &str = ".ssh .aws .azure .gnupg .kube .docker .secrets secrets .credentials";
    const NAMES: &str = "netrc _netrc npmrc pypirc pgpass htpasswd git-credentials vault-token \
                         kubeconfig dev.vars my.cnf auth.json claude.json oauth_creds.json token \
                         token.txt token.json s3cfg boto dockercfg terraformrc yarnrc.yml";
    const STARTS: &str = "env. env- env_ envrc id_rsa id_dsa id_ecdsa id_ed25519";
    const EXTENSIONS: &str = "env pem key p8 p12 pfx ppk jks keystore kdbx tfvars tfstate";
    const WORDS: &str = "credential secret password service-account service_account apikey api_key";
    const DATA: &str = "json yaml yml toml ini cfg conf txt csv xml properties";
    const TEMPLATES: &str = "md mdc example sample template dist";

    let path = path.trim_prefix(root).to_string_lossy().to_lowercase();
    let mut parts = path.rsplit(std::path::is_separator);
    let name = parts.clone().next().unwrap_or_default();
    let bare = name.trim_start_matches('.');
    let extension = bare.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_data = extension.is_empty() || is_among(extension, DATA);
    let is_named_so = name == ".env"
        || is_among(bare, NAMES)
        || is_among(extension, EXTENSIONS)
        || ((is_data || name != bare || bare.starts_with("id_"))
            && STARTS.split(' ').any(|start| bare.starts_with(start)))
        || (is_data && WORDS.split(' ').any(|word| bare.contains(word)))
        || parts.clone().any(|folder| is_among(folder, FOLDERS));
    (is_named_so && !is_among(extension, TEMPLATES)) || parts.any(|folder| folder == ".git")
}

type Routes<'a> = [(Agent, &'a Load)];

/// Each file with the ways in which agents come to it, and with what it imports.
#[derive(Default)]
struct Graph<'a> {
    routes: FxHashMap<&'a Path, Vec<(Agent, &'a Load)>>,
    targets: FxHashMap<&'a Path, Vec<&'a Path>>,
}

impl<'a> Graph<'a> {
    fn of(surveys: &'a [Survey]) -> Self {
        let mut graph = Self::default();
        for survey in surveys {
            for load in &survey.loads {
                graph.routes.entry(&load.path).or_default().push((survey.agent, load));
                if let Some(importer) = &load.importer {
                    graph.targets.entry(&importer.path).or_default().push(&load.path);
                }
            }
            for import in &survey.imports {
                graph.targets.entry(&import.file).or_default().push(&import.target);
            }
        }
        graph
    }

    fn files(&self, is_wanted: impl Fn(&Routes) -> bool) -> Paths<'a> {
        self.routes.iter().filter(|(_, routes)| is_wanted(routes)).map(|(&path, _)| path).collect()
    }

    /// `starts`, and what they import through the files that `passes` accepts.
    fn reach(&self, starts: &Paths<'a>, passes: impl Fn(&Path) -> bool) -> Paths<'a> {
        let (mut reached, mut pending) = (starts.clone(), Vec::from_iter(starts.iter().copied()));
        while let Some(path) = pending.pop() {
            let targets = self.targets.get(path).filter(|_| passes(path)).into_iter().flatten();
            pending.extend(targets.filter(|target| reached.insert(target)));
        }
        reached
    }
}

fn is_found(load: &Load) -> bool {
    load.importer.is_none() && !matches!(load.role, Role::Foreign | Role::Import)
}

/// Whether some agent would know the file even if nothing imported it.
fn stands_alone(routes: &Routes) -> bool {
    routes.iter().any(|(_, load)| is_found(load))
        || routes.iter().all(|(_, load)| load.importer.is_none())
}

/// Whether the file holds instructions by its own name, and not because something points to it.
fn is_instruction_file(routes: &Routes) -> bool {
    routes.iter().any(|(_, load)| {
        let is_found = is_found(load) && load.path == load.found_as;
        let (has_name, is_markdown) = (is_instruction_path(&load.path), is_md_or_mdc(&load.path));
        (is_found && (has_name || is_markdown)) || (has_name && is_markdown)
    })
}

/// Whether the agent finds the file among the user's own or above the repository, by no doing of that.
fn is_put_there_by_user(workspace: &Workspace, load: &Load, is_redirected: bool) -> bool {
    let (root, found) = (workspace.root(), &load.found_as);
    let is_usual = || {
        let mut above = found.ancestors().skip(1);
        let base = above.find(|f| root.starts_with(f) || Some(*f) == workspace.home());
        let top = base.and_then(|base| found.strip_prefix(base).ok()?.iter().next());
        let is_placed = found.parent() == base
            || top.is_some_and(|folder| folder.as_encoded_bytes().starts_with(b"."));
        is_placed && is_instruction_path(found) && !found.ends_with("MEMORY.md")
    };
    load.importer.is_none()
        && match load.level {
            Level::Managed => true,
            Level::User => !is_redirected || is_usual(),
            Level::Ancestor => !found.starts_with(root) && is_usual(),
            Level::Project | Level::Nested => false,
        }
}

/// Whether its level, role or name marks a file as one person's or one machine's.
fn is_one_persons(load: &Load, shares_local: bool) -> bool {
    let name = load.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_local = load.role == Role::Local
        || name.contains(".local.")
        || ["_local.md", "-local.md"].iter().any(|end| name.ends_with(end));
    matches!(load.level, Level::User | Level::Managed)
        || load.role == Role::AutoMemory
        || (is_local && !shares_local)
}
