//! The HTML report. A repository's text is in it only as JSON, which the script turns into text nodes.

use std::io::Write;

use serde_json::{Map, Value, json};

use super::unwritten;
use crate::check::rules::Rule;
use crate::fleet::Extract;
use crate::model::Result;

/// The script's modules. They share one scope on the page, so their imports, each of one line, are dropped.
const MODULES: &[&str] = &[
    include_str!("data.js"),
    include_str!("address.js"),
    include_str!("filters.js"),
    include_str!("search.js"),
    include_str!("elements.js"),
    include_str!("findings.js"),
    include_str!("matches.js"),
    include_str!("imports.js"),
    include_str!("agent.js"),
    include_str!("file.js"),
    include_str!("repository.js"),
    include_str!("overview.js"),
    include_str!("list.js"),
    include_str!("navigation.js"),
    include_str!("main.js"),
];

/// Whether a file that begins with `opening` is such a page.
pub fn is_page(opening: &str) -> bool {
    opening.contains("<title>whyrule report</title>")
}

/// Writes the page. Each repository and text is a block of its own, parsed only when it is shown.
pub fn page<'a>(
    extract: &Extract,
    rules: impl Iterator<Item = &'a Rule>,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let head = include_str!("page.html").replace("NONCE", &extract.shard);
    let head = head.replace("/* page.css */", include_str!("page.css"));
    out.write_all(head.as_bytes()).map_err(unwritten)?;
    let mut block = |id: &str, value: Value| {
        // Without a `<`, nothing can end the element or open a comment in it.
        let json = value.to_string().replace('<', "\\u003c");
        writeln!(out, r#"<script type="application/json" id="{id}">{json}</script>"#)
            .map_err(unwritten)
    };
    let rules = Vec::from_iter(rules);
    let repos = extract.overview(&rules, &mut block)?;
    let rules = Map::from_iter(rules.iter().map(|rule| (rule.id.clone(), json!(rule.summary))));
    let (made_at, private) = (&extract.made_at, extract.is_private);
    let fleet = json!({ "made_at": made_at, "private": private, "rules": rules, "repos": repos });
    block("fleet", fleet)?;
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let nonce = &extract.shard;
    writeln!(out, "<script type=\"module\" nonce=\"{nonce}\">\n{script}</script>\n</body>\n</html>")
        .map_err(unwritten)
}
