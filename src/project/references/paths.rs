//! Finds what a mentioned path means, the way a reader would.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::tree::{Tree, Walk, is_under, join, split, split_top, stem, upwards};
use crate::files::{PACKAGE_MANIFESTS, aside};
use crate::model::{Anchor, Markup, Mention, Resolution, Shape, Suggestion, Whereabouts};
use crate::parse::mentions::source_extension;
use crate::text::{WordList, closest, is_among};

/// Folders that people leave out when they shorten a path.
static SKIPPED: WordList =
    WordList::new("src lib source sources Sources main java kotlin packages crates apps");
/// Folders that tools make, and that are rarely committed.
static ARTIFACT_FOLDERS: WordList = WordList::new(
    "dist build out output outputs target obj coverage htmlcov node_modules vendor venv .venv env \
     __pycache__ .git .next .nuxt .output .svelte-kit .turbo .cache cache tmp temp .tmp logs log \
     generated __generated__ _generated gen _build _site artifacts test-results playwright-report \
     storybook-static worktrees .worktrees site-packages DerivedData Pods .idea .terraform",
);
static ARTIFACT_ENDINGS: WordList =
    WordList::new("env local override log db sqlite lock wasm min gen generated pb");
/// Names that say nothing without their folder.
static COMMON_NAMES: WordList = WordList::new(
    "index page layout route mod main lib build __init__ README SKILL CLAUDE AGENTS package Cargo src test tests",
);
/// The extensions that an import or a reader leaves off, or that a compiler changes.
const MODULE_EXTENSIONS: [&str; 14] =
    ["ts", "tsx", "js", "jsx", "mjs", "py", "rs", "go", "rb", "vue", "svelte", "md", "mdx", "sh"];

/// Of the files that share a name, only the shallowest are considered.
const MOST_CANDIDATES: usize = 500;
/// A suggestion compares names with a whole folder or manifest, so a project gets only so many.
const MOST_SUGGESTIONS: usize = 500;

pub struct Query<'a> {
    pub path: &'a str,
    pub shape: Shape,
    pub at: &'a Mention,
    /// The folders that it may be relative to, nearest first.
    pub homes: &'a [String],
}

/// Resolves the paths of one project.
pub struct Paths<'a> {
    pub tree: Tree<'a>,
    suggestions: Cell<usize>,
    ignore_files: RefCell<FxHashMap<String, Vec<String>>>,
}

fn whereabouts(resolution: Resolution, target: String) -> Whereabouts {
    Whereabouts { resolution, target, ..Whereabouts::default() }
}

impl<'a> Paths<'a> {
    pub fn new(tree: Tree<'a>) -> Self {
        Self { tree, suggestions: Cell::default(), ignore_files: RefCell::default() }
    }

    pub fn may_suggest(&self) -> bool {
        self.suggestions.replace(self.suggestions.get() + 1) < MOST_SUGGESTIONS
    }

    pub fn resolve(&self, query: &Query) -> Whereabouts {
        let tree = self.tree;
        let path = query.path.trim_start_matches('/');
        let mut is_unknown = false;
        let mut look = |folders: &[String]| {
            let mut places = folders.iter().filter_map(|folder| join(folder, path));
            places.find(|place| {
                let walk = tree.walk(place);
                is_unknown |= walk == Walk::Unknown;
                walk == Walk::Found
            })
        };
        if let Some(target) = look(query.homes) {
            return whereabouts(Resolution::Exact, target);
        }
        // `src/utils` is spelt from the same place as a `src/lib` in its heading, and is not inside it.
        let is_apart =
            |base: &&String| !path.contains('/') || split_top(base).0 != split_top(path).0;
        let steps =
            query.at.moves.iter().rev().take(1).chain(query.at.bases.iter().filter(is_apart));
        let bases: Vec<_> =
            steps.map(|base| (base, tree.find_folders(query.homes, base))).collect();
        if let Some(target) = bases.iter().find_map(|(_, folders)| look(folders)) {
            return whereabouts(Resolution::Exact, target);
        }
        let is_link = query.at.markup == Markup::Link;
        let tail = join("", path.trim_start_matches("../")).unwrap_or_default();
        let mut base = bases.iter().map(|(_, folders)| &folders[..]);
        let base = base.find(|folders| !folders.is_empty()).unwrap_or_default();
        if let Some(found) = self.shortened(&tail, query, base).filter(|_| !is_link) {
            return found;
        }
        let (top, inside) = split_top(&tail);
        if !inside.is_empty() && tree.is_called(top) && tree.has(inside) {
            return whereabouts(Resolution::Exact, inside.to_owned());
        }
        let is_bare = matches!(query.shape, Shape::FileName | Shape::FolderName);
        let is_lost =
            |(base, folders): &&(&String, Vec<_>)| folders.is_empty() && base.ends_with('/');
        if let Some((base, _)) = bases.first().filter(|_| is_bare).filter(is_lost) {
            let (path, shape) = (format!("{base}{tail}"), query.shape.in_folder());
            let at = Mention { bases: Vec::new(), moves: Vec::new(), ..query.at.clone() };
            let found = self.resolve(&Query { path: &path, shape, at: &at, homes: query.homes });
            if found.anchor == Some(Anchor::Ancestor) {
                return found;
            }
        }
        // A name is no more in the project than the folder that it is said to be in.
        let has_lost_base = bases.first().is_some_and(|(name, folders)| {
            let is_listed = folders.iter().any(|folder| tree.inventory().folder(folder).is_some());
            !is_listed
                && (is_bare && name.ends_with('/')
                    || name.starts_with(['~', '/'])
                    || !query.at.moves.is_empty())
        });
        let is_absolute = query.path.starts_with('/') && {
            // A slash may stand for the project's root, but more often starts a route or a system path.
            let is_source =
                source_extension(&tail).is_some() && !is_among(top, "app bin lib etc opt tmp usr");
            !(tree.has(top)
                && (is_link || is_source || tail.ends_with(".md") || is_among(top, "src packages")))
        };
        let is_beside_project = !is_link && path.starts_with("../") && {
            let top = &path[..path.len() - split_top(path.trim_start_matches("../")).1.len()];
            !tail.contains('/') || tree.enter(query.homes, top).is_empty()
        };
        let leaves = join(&query.homes[0], path).is_none() || is_beside_project;
        if is_unknown || has_lost_base || is_absolute || leaves {
            return whereabouts(Resolution::Unknown, query.path.to_owned());
        }
        self.missing(path, &tail, query, base)
    }

    /// The longer path that `tail` is short for.
    fn shortened(&self, tail: &str, query: &Query, base: &[String]) -> Option<Whereabouts> {
        let tree = self.tree;
        let (folders, name) = split(tail);
        let first = split_top(tail).0;
        let has_first = |home: &String| tree.has_in(home, first);
        // In a package's own file, `src/…` is that package's.
        let is_package = |home: &&String| !home.is_empty() && first == "src" && has_first(home);
        // So is the argument of a command, which no shell looks for in another.
        let runs_in = |home: &&String| {
            query.at.markup == Markup::Argument
                && query.at.moves.is_empty()
                && !home.is_empty()
                && PACKAGE_MANIFESTS.iter().any(|manifest| tree.has_in(home, manifest))
        };
        let package = query.homes.first().filter(|home| is_package(home) || runs_in(home));
        let scope = if base.is_empty() { package.map_or(base, std::slice::from_ref) } else { base };
        let pick = |resolution, paths: &mut dyn Iterator<Item = String>| {
            let mut paths = paths.take(MOST_CANDIDATES).peekable();
            let path = paths.peek()?.clone();
            let is_in_scope = |path: &String| scope.iter().any(|folder| is_under(path, folder));
            if let Some(target) = paths.find(|path| scope.is_empty() || is_in_scope(path)) {
                return Some(whereabouts(resolution, target));
            }
            let displaced = whereabouts(Resolution::Displaced, join(&scope[0], tail)?);
            // Every package has a `src` or `tests`, and none is the other's.
            let suggestion = (!COMMON_NAMES.has(tail)).then_some(Suggestion { path, moved: true });
            Some(Whereabouts { suggestion, ..displaced })
        };
        if let Some(found) = pick(Resolution::Suffix, &mut tree.ending_in(tail)) {
            return Some(found);
        }
        let module = match name.rsplit_once('.') {
            Some((module, "js" | "mjs" | "jsx")) if query.at.written.starts_with('.') => {
                Some(module)
            }
            Some((module, _)) if query.shape == Shape::Slug && !module.is_empty() => Some(module),
            _ => (query.shape == Shape::Slug).then_some(name),
        };
        let spellings = module.into_iter().flat_map(|module| {
            let spell = move |end| [format!("{module}.{end}"), format!("{name}.{end}")];
            MODULE_EXTENSIONS.iter().flat_map(spell).chain([module.to_owned()])
        });
        let is_rooted = query.at.markup == Markup::Tree && query.homes.iter().any(has_first)
            || [query.homes.first(), query.homes.last()].into_iter().flatten().any(has_first);
        std::iter::once(name.to_owned()).chain(spellings).find_map(|name| {
            let named = tree.inventory().named(&name);
            let fitting = named.filter(|(it, _)| leaves_out(folders, &it.relative, is_rooted));
            pick(Resolution::Abbreviated, &mut fitting.map(|(it, entry)| it.relative_of(entry)))
        })
    }

    fn missing(&self, path: &str, tail: &str, query: &Query, base: &[String]) -> Whereabouts {
        let (tree, starts) = (self.tree, [base, query.homes].concat());
        let is_bare = matches!(split(path).0, "" | ".");
        let unanchored = if is_bare && !base.is_empty() { Anchor::Parent } else { Anchor::Nothing };
        // A rule is about the project that holds its `.claude/rules`, not about that folder.
        let is_subject = |start: &&String| {
            query.at.markup == Markup::Link
                || !base.is_empty()
                || !start.split('/').any(|it| it.starts_with('.'))
        };
        let start = starts.iter().find(is_subject).unwrap_or(&starts[0]);
        let (anchor, folder, rest) =
            self.anchor(path, &starts).unwrap_or_else(|| (unanchored, start.clone(), tail));
        let target = join(&folder, rest).unwrap_or_default();
        let mut places: Vec<_> = starts.iter().filter_map(|start| join(start, path)).collect();
        places.push(target.clone());
        // What fits no folder here may be short for a path in one that is not checked out.
        let may_be_short =
            anchor >= Anchor::Distant && query.at.markup != Markup::Link && !path.starts_with("./");
        if places.iter().any(|place| tree.is_left_out(place))
            || may_be_short
                && tree.workspace.unknown_folders().any(|top| aside(top.as_ref()).is_none())
        {
            return whereabouts(Resolution::Unknown, query.path.to_owned());
        }
        let is_folder = !matches!(query.shape, Shape::File | Shape::FileName);
        let ignored = places.iter().any(|place| tree.is_ignored(place, is_folder))
            || query.homes.iter().any(|home| self.is_named_in_ignore_file(home, tail, anchor));
        let name = split(tail).1;
        let is_template = name.ends_with(".example") || name.ends_with(".sample");
        let is_state = query.shape == Shape::FolderName
            && name.starts_with('.')
            && !is_among(name, ".github .claude .cursor .husky .changeset");
        let artifact = is_state
            || tail.starts_with('.') && name == "settings.json"
            || rest.split('/').any(|part| ARTIFACT_FOLDERS.has(part))
            || !is_template && name.split('.').skip(1).any(|part| ARTIFACT_ENDINGS.has(part));
        let may_suggest =
            !ignored && !artifact && query.at.markup != Markup::Prose && self.may_suggest();
        let suggestion = may_suggest.then(|| self.suggest(&folder, rest, &target)).flatten();
        let (resolution, anchor) = (Resolution::Missing, Some(anchor));
        Whereabouts { resolution, target, anchor, ignored, artifact, suggestion }
    }

    /// The deepest folder of `path` that exists, and the rest of the path.
    fn anchor<'p>(&self, path: &'p str, starts: &[String]) -> Option<(Anchor, String, &'p str)> {
        let (tree, parent) = (self.tree, split(path).0);
        for above in upwards(parent).filter(|above| !matches!(*above, "" | ".")) {
            let rest = &path[above.len() + 1..];
            let anchor = if above == parent { Anchor::Parent } else { Anchor::Ancestor };
            if let Some(folder) = tree.enter(starts, above).into_iter().next() {
                return Some((anchor, folder, rest));
            }
            let above = above.trim_start_matches("./");
            let far = tree.own_ending_in(above).filter(|path| tree.is_folder(path));
            let is_near = |path: &str| is_under(path, &starts[0]);
            if let Some(folder) = far.take(MOST_CANDIDATES).min_by_key(|path| !is_near(path)) {
                let is_telling = above.contains('/') || above == parent && is_near(&folder);
                return Some((if is_telling { anchor } else { Anchor::Distant }, folder, rest));
            }
        }
        None
    }

    /// Whether a `.gitignore` has a line about `tail`, be it for another folder or for its contents.
    fn is_named_in_ignore_file(&self, folder: &str, tail: &str, anchor: Anchor) -> bool {
        let mut files = self.ignore_files.borrow_mut();
        let lines = files.entry(folder.to_owned()).or_insert_with(|| {
            let file = join(folder, ".gitignore").filter(|file| self.tree.has(file));
            let workspace = self.tree.workspace;
            let text = file.and_then(|file| workspace.text(&workspace.root().join(file)));
            let lines = text.iter().flat_map(|text| text.lines());
            let lines = lines.filter(|line| !line.starts_with(['#', '!']));
            lines.map(|line| format!("/{}/", line.trim())).collect()
        });
        let (whole, top) = (format!("/{tail}/"), format!("/{}/", split_top(tail).0));
        lines.iter().any(|line| {
            line.contains(&whole)
                || anchor >= Anchor::Distant
                    && line.trim_end_matches(['/', '*']).ends_with(top.trim_end_matches('/'))
        })
    }

    /// What may be meant by `rest`, which is missing from `folder`.
    fn suggest(&self, folder: &str, rest: &str, target: &str) -> Option<Suggestion> {
        let tree = self.tree;
        let (first, below) = split_top(rest);
        let beside = |name: &str| {
            let path = join(&join(folder, name)?, below).filter(|path| tree.has(path))?;
            Some(Suggestion { path, moved: false })
        };
        let is_twin = |name: &&str| stem(name).eq_ignore_ascii_case(stem(first));
        let twin = tree.names_in(folder).find(is_twin).filter(|_| !stem(first).is_empty());
        let similar = || {
            let name = closest(first, tree.names_in(folder))?;
            (strsim::osa_distance(first, name) <= (stem(first).len() / 5).max(1)).then_some(name)
        };
        let moved = || {
            let is_test = |path: &str| path.contains("test");
            let shared = |path: &String| {
                path.split('/').filter(|part| target.split('/').any(|own| own == *part)).count()
            };
            let named = tree.own_ending_in(split(rest).1).take(MOST_CANDIDATES);
            let alike = named.filter(|path| is_test(path) == is_test(target));
            let mut paths: Vec<_> = alike.map(|path| (shared(&path), path)).collect();
            paths.sort();
            let (best, path) = paths.pop()?;
            let is_clear = paths.last().is_none_or(|(next, _)| *next < best && paths.len() < 4)
                && !(COMMON_NAMES.has(stem(split(rest).1))
                    && split(split(&path).0).1 != split(split(target).0).1)
                // Folders of one name are everywhere, so one has to have more in common.
                && (!tree.is_folder(&path) || best > 1 || !path.contains('/'));
            is_clear.then_some(Suggestion { path, moved: true })
        };
        // A module that grew is often a folder of the same name.
        let grown = || {
            let mut folders = tree.own_ending_in(stem(rest)).filter(|path| tree.is_folder(path));
            let path = folders.next().filter(|_| folders.next().is_none())?;
            let is_near = rest.contains('/') || is_under(&path, folder);
            source_extension(rest).filter(|_| is_near).map(|_| Suggestion { path, moved: false })
        };
        twin.and_then(beside).or_else(moved).or_else(grown).or_else(|| similar().and_then(beside))
    }
}

/// Whether the folders in `short` are those at the end of `long`, with some left out. A path that
/// is spelt from the top may leave out only those that say nothing.
fn leaves_out(short: &str, long: &str, is_rooted: bool) -> bool {
    let mut wanted = short.rsplit('/').filter(|part| !part.is_empty()).peekable();
    for part in long.rsplit('/') {
        if wanted.peek().is_none() {
            break;
        }
        // `Shop.Tests` is short for `Acme.Shop.Tests`.
        let fits = |wanted: &&str| {
            let front = part.strip_suffix(*wanted);
            front.is_some_and(|front| front.is_empty() || front.len() > 1 && front.ends_with('.'))
        };
        let is_match = wanted.next_if(fits).is_some();
        // `ranker/acme_ranker` names one package twice.
        let repeats =
            wanted.peek().is_some_and(|wanted| *wanted != "src" && part.ends_with(wanted));
        if !is_match && is_rooted && !SKIPPED.has(part) && !part.starts_with('(') && !repeats {
            return false;
        }
    }
    wanted.peek().is_none()
}
