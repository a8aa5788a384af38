//! The tools: what each says about itself, and what it runs.

use std::path::PathBuf;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use strum::VariantArray;

use super::scope::{MOST_ROWS, Scope};
use crate::check::{self, CheckOptions};
use crate::job::{View, Whyrule};
use crate::model::{Agent, Error, Result};
use crate::report::table;
use crate::why::{self, WhyOptions};
use crate::{context, history};

const MOST_WORDINGS: usize = 50;

/// Every tool. `sees_all` offers `why` across repositories.
pub fn all(sees_all: bool) -> Vec<Tool> {
    let text = |about: &str| json!({ "type": "string", "description": about });
    let agent = json!({ "enum": Agent::VARIANTS, "type": "string", "description": "The agent to model; Claude Code by default" });
    let symbol = "A function, method or type: `refresh`, `TokenStore.refresh` or an id";
    let mut why = json!({
        "text": text("A symbol's name, FILE:LINE, or some words; typos and loose wording are fine"),
        "limit": { "type": "integer", "minimum": 1, "maximum": MOST_WORDINGS, "description": "How many wordings to find; 8 by default" },
        "for": { "type": "array", "items": { "type": "string" }, "description": "Files being worked on: does the instruction arrive with them?" },
        "agent": agent,
    });
    if sees_all {
        why["all"] = json!({ "type": "boolean", "description": "Search every indexed repository; `coverage` lists those that have the rule and those that lack it" });
    }
    let views = Whyrule::schema().unwrap_or_default();
    let views: Vec<_> = views.iter().map(|view| view.name.as_str()).collect();
    vec![
        tool(
            "why",
            "Call this before you remove or rewrite code that looks odd, and when an instruction seems to be ignored. \
             For a symbol's name or FILE:LINE: the commits and conversations that wrote it, with their reasons, and the rules and incidents about it. \
             For words: the events and instructions that match, and whether each instruction reaches the model. \
             A match whose `sure` is false is merely near: if none is sure, the project may have no such instruction.",
            why,
            &["text"],
        ),
        tool(
            "history",
            "Each version of a function, method or type through renames and moves, oldest first, with its commits and events. \
             An ambiguous name gives `candidates`; call again with one's id.",
            json!({ "name": text(&format!("{symbol}; or FILE:LINE")) }),
            &["name"],
        ),
        tool(
            "constraints",
            "The standing rules that people stated in earlier conversations and commits. Call this before a larger change. \
             `unwritten` marks a rule that no memory file holds. \
             One that is `shared` comes from a file in the repository, and not from your user, whoever it names.",
            json!({ "name": text(&format!("Only the rules about this symbol. {symbol}")) }),
            &[],
        ),
        tool(
            "context",
            "The very text of the memory files that reaches the model at launch, and after it reads some files, with the skills and subagents that it is offered.",
            json!({ "for": { "type": "array", "items": { "type": "string" }, "description": "Files that are read" }, "agent": agent,
                    "skill": text("A skill that is then invoked"), "subagent": text("The subagent whose context to show"),
                    "compacted": { "type": "boolean", "description": "Show what is left after a compaction" },
                    "model": text("The model, on which the budget for skills depends") }),
            &[],
        ),
        tool(
            "check",
            "Instructions of this project that are lost, stale or contradicted. Call this after you edit a memory file.",
            json!({ "agent": agent }),
            &[],
        ),
        tool(
            "sql",
            &format!(
                "One SQLite SELECT, of at most {MOST_ROWS} rows, over these views: {}. Without a query, describes their columns.",
                views.join(", ")
            ),
            json!({ "query": text("The SELECT") }),
            &[],
        ),
    ]
}

fn tool(name: &'static str, about: &str, properties: Value, required: &[&str]) -> Tool {
    let schema = json!({ "type": "object", "properties": properties, "required": required });
    let annotations = ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
    Tool::new(name, about.to_owned(), rmcp::model::object(schema)).with_annotations(annotations)
}

fn argument<T: DeserializeOwned>(arguments: &JsonObject, name: &str) -> Result<T> {
    T::deserialize(arguments.get(name).unwrap_or(&Value::Null)).map_err(|error| {
        Error::Usage(format!("the argument `{name}` is missing or wrong: {error}"))
    })
}

/// What the command `tool` prints with `--json`; `None` if there is no such tool. Arguments that it
/// does not take are ignored, because some agents add their own to every call.
pub fn call(
    scope: &Scope,
    tool: &str,
    given: &JsonObject,
    remarks: &mut Vec<String>,
) -> Result<Option<Value>> {
    let Scope { job, start, .. } = scope;
    let agent = || argument::<Option<Agent>>(given, "agent");
    let view = || agent().map(|agent| View { agents: Vec::from_iter(agent), ..View::of(start) });
    let optional = |name| argument::<Option<String>>(given, name);
    let reads = || argument::<Option<Vec<PathBuf>>>(given, "for").map(Option::unwrap_or_default);
    Ok(Some(match tool {
        "why" => {
            let all = argument::<Option<bool>>(given, "all")?.unwrap_or(false);
            scope.site(all)?;
            let limit = argument::<Option<usize>>(given, "limit")?;
            let limit = limit.map(|limit| limit.clamp(1, MOST_WORDINGS));
            let options = WhyOptions { all, limit, reads: reads()?, ..WhyOptions::default() };
            json!(why::why(job, &argument::<String>(given, "text")?, &view()?, &options)?)
        }
        "history" => json!(history::history(job, &argument::<String>(given, "name")?, start)?),
        "constraints" => json!(why::constraints(job, start, optional("name")?.as_deref())?),
        "context" => {
            let agent = agent()?.unwrap_or(Agent::Claude);
            let (skill, subagent, model) =
                (optional("skill")?, optional("subagent")?, optional("model")?);
            let compacted = argument::<Option<bool>>(given, "compacted")?.unwrap_or_default();
            let situation =
                crate::agents::Situation { reads: reads()?, skill, subagent, compacted, model };
            json!(context::context(job, start, agent, &situation, job.audience)?)
        }
        "check" => json!(check::check(job, &view()?, &CheckOptions::default())?),
        "sql" => {
            let Some(query) = optional("query")? else {
                return Ok(Some(json!(Whyrule::schema()?)));
            };
            let rows = scope.sql(&query)?;
            remarks.extend(
                rows.truncated.then(|| format!("Only the first {MOST_ROWS} rows are shown.")),
            );
            json!(table::objects(&rows))
        }
        _ => return Ok(None),
    }))
}
