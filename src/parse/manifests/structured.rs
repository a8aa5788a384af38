//! Manifests in JSON, TOML and YAML.

use serde_json::Value;

use super::manifest::{Include, Manifest};

pub fn package(text: &str) -> Result<Manifest, String> {
    let sections = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    let (mut manifest, root) = common(text, &sections)?;
    let own = manifest.name.iter().filter(|_| root["bin"].is_string());
    let own = own.filter_map(|name| name.rsplit('/').next()).map(str::to_owned);
    manifest.products = keys(&root["bin"]).chain(own).map(|name| ("bin", name)).collect();
    let members = strings(&root["workspaces"]).chain(strings(&root["workspaces"]["packages"]));
    manifest.members = members.collect();
    Ok(manifest)
}

pub fn composer(text: &str) -> Result<Manifest, String> {
    let (mut manifest, root) = common(text, &["require", "require-dev"])?;
    manifest
        .commands
        .extend(entries(&root["scripts-aliases"]).flat_map(|(_, names)| strings(names)));
    Ok(manifest)
}

fn common(text: &str, dependencies: &[&str]) -> Result<(Manifest, Value), String> {
    let root: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if !root.is_object() || !(root["scripts"].is_object() || root["scripts"].is_null()) {
        return Err("it must be an object, and so must its `scripts`".into());
    }
    let manifest = Manifest {
        name: string(&root["name"]),
        commands: keys(&root["scripts"]).collect(),
        dependencies: dependencies.iter().flat_map(|section| keys(&root[section])).collect(),
        ..Manifest::default()
    };
    Ok((manifest, root))
}

fn keys(mapping: &Value) -> impl Iterator<Item = String> {
    entries(mapping).map(|(key, _)| key.clone())
}

fn strings(list: &Value) -> impl Iterator<Item = String> {
    items(list).filter_map(string)
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn entries(mapping: &Value) -> impl Iterator<Item = (&String, &Value)> {
    mapping.as_object().into_iter().flatten()
}

fn table(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|error| error.message().to_owned())
}

pub fn cargo(text: &str) -> Result<Manifest, String> {
    let root = table(text)?;
    let named = |kind| items(&root[kind]).filter_map(move |it| Some((kind, string(&it["name"])?)));
    let products = ["bin", "example", "test", "bench"].into_iter().flat_map(named);
    let platforms = entries(&root["target"]).map(|(_, table)| table);
    let tables = [&root, &root["workspace"]].into_iter().chain(platforms);
    let sections = tables.flat_map(|table| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|section| &table[section])
    });
    Ok(Manifest {
        name: string(&root["package"]["name"]),
        products: products.collect(),
        dependencies: sections.flat_map(keys).collect(),
        members: strings(&root["workspace"]["members"]).collect(),
        ..Manifest::default()
    })
}

pub fn cargo_lock(text: &str) -> Result<Manifest, String> {
    let root = table(text)?;
    // A package without a source is the workspace's own, or was when the lockfile was written.
    let fetched = items(&root["package"]).filter(|it| it["source"].is_string());
    let dependencies = fetched.filter_map(|it| string(&it["name"])).collect();
    Ok(Manifest { dependencies, ..Manifest::default() })
}

pub fn cargo_config(text: &str) -> Result<Manifest, String> {
    let root = table(text)?;
    let computed = Vec::from_iter(root.get("include").map(|_| "*".to_owned()));
    Ok(Manifest { commands: keys(&root["alias"]).collect(), computed, ..Manifest::default() })
}

pub fn pyproject(text: &str) -> Result<Manifest, String> {
    let root = table(text)?;
    let (project, poetry) = (&root["project"], &root["tool"]["poetry"]);
    let groups =
        entries(&project["optional-dependencies"]).chain(entries(&root["dependency-groups"]));
    let lists = [&project["dependencies"], &root["tool"]["uv"]["dev-dependencies"]];
    let requirements = lists.into_iter().chain(groups.map(|(_, list)| list)).flat_map(strings);
    let is_mark = |c: char| !c.is_alphanumeric() && !"-_.".contains(c);
    let names = requirements.filter_map(|line| line.split(is_mark).next().map(str::to_owned));
    let groups = entries(&poetry["group"]).map(|(_, group)| &group["dependencies"]);
    let tables = [&poetry["dependencies"], &poetry["dev-dependencies"]].into_iter().chain(groups);
    let scripts = [
        &project["scripts"],
        &project["gui-scripts"],
        &project["entry-points"]["console_scripts"],
        &poetry["scripts"],
        &poetry["plugins"]["console_scripts"],
    ];
    let is_dynamic = strings(&project["dynamic"]).any(|field| field == "scripts");
    Ok(Manifest {
        name: string(&project["name"]).or_else(|| string(&poetry["name"])),
        commands: scripts.into_iter().flat_map(keys).collect(),
        members: strings(&root["tool"]["uv"]["workspace"]["members"]).collect(),
        computed: is_dynamic.then(|| "*".to_owned()).into_iter().collect(),
        dependencies: names.chain(tables.flat_map(keys)).collect(),
        ..Manifest::default()
    })
}

/// The keys of the TOML table at the JSON pointer `place`.
pub fn tasks(text: &str, place: &str) -> Result<Manifest, String> {
    let commands = table(text)?.pointer(place).into_iter().flat_map(keys).collect();
    Ok(Manifest { commands, ..Manifest::default() })
}

fn document(text: &str) -> Result<Value, String> {
    serde_yaml::from_str(text).map_err(|error| error.to_string())
}

pub fn pnpm_workspace(text: &str) -> Result<Manifest, String> {
    let members = strings(&document(text)?["packages"]).collect();
    Ok(Manifest { members, ..Manifest::default() })
}

pub fn taskfile(text: &str) -> Result<Manifest, String> {
    let root = document(text)?;
    if !root.is_object() || !(root["tasks"].is_object() || root["tasks"].is_null()) {
        return Err("it must be a mapping, and so must its `tasks`".into());
    }
    let mut manifest = Manifest::default();
    // A merge key brings in the tasks of another mapping.
    let tasks = entries(&root["tasks"]).chain(entries(&root["tasks"]["<<"]));
    manifest.commands.extend(tasks.flat_map(|(name, task)| with_aliases(name, task)));
    for (name, include) in entries(&root["includes"]) {
        let path = include.as_str().or(include["taskfile"].as_str()).unwrap_or_default();
        for namespace in with_aliases(name, include) {
            let prefix =
                if include["flatten"] == true { String::new() } else { format!("{namespace}:") };
            // A namespace alone runs its default task.
            manifest.computed.push(namespace);
            manifest.includes.push(Include { path: path.to_owned(), prefix, optional: false });
        }
    }
    Ok(manifest)
}

fn with_aliases(name: &str, value: &Value) -> impl Iterator<Item = String> {
    std::iter::once(name.to_owned()).chain(strings(&value["aliases"]))
}
