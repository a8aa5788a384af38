//! Findings, and text that never arrives, as an editor shows them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::position::Range;
use crate::check::analysis::Analysis;
use crate::files::Workspace;
use crate::model::{Cause, Finding, Load, Severity, Snapshot, Tag};
use crate::report::sarif::file_uri;
use crate::text::terminal::escape;

const WARNING: u8 = 2;
const HINT: u8 = 4;
/// The tag that makes an editor grey text out.
const UNNECESSARY: u8 = 1;
const MOST_GREYED: usize = 200;

/// Each finding in its file, and a contradiction on both sides.
pub fn of_findings(analysis: &Analysis, workspace: &Workspace) -> BTreeMap<PathBuf, Vec<Value>> {
    let mut all: BTreeMap<PathBuf, Vec<Value>> = BTreeMap::new();
    for finding in &analysis.findings {
        let diagnostic = of_finding(finding, workspace);
        for side in finding.related.iter().filter(|_| finding.is(Tag::TwoSided)) {
            let (mut mirrored, name) = (diagnostic.clone(), workspace.name(&finding.path));
            let message = format!("at {name}:{}, {}", finding.line, finding.message);
            mirrored["message"] = json!(escape(&message));
            mirrored["range"] = json!(Range::of_line(side.line));
            mirrored["relatedInformation"] = json!([other_place(&finding.path, finding.line)]);
            all.entry(side.path.clone()).or_default().push(mirrored);
        }
        all.entry(finding.path.clone()).or_default().push(diagnostic);
    }
    for problem in analysis.problems.iter().filter(|it| workspace.probe(&it.path).is_file()) {
        let (range, message) = (Range::of_line(1), escape(&problem.message));
        all.entry(problem.path.clone()).or_default().push(
            json!({ "range": range, "severity": WARNING, "source": "whyrule", "message": message }),
        );
    }
    all
}

pub fn of_finding(finding: &Finding, workspace: &Workspace) -> Value {
    let related = finding.related.iter().map(|place| other_place(&place.path, place.line));
    json!({
        "range": range_of(finding, workspace),
        "severity": match finding.severity {
            Severity::Error => 1,
            Severity::Warning => WARNING,
            Severity::Note => 3,
        },
        "code": finding.rule,
        "source": "whyrule",
        "message": format!("{}\n{}", escape(&finding.message), escape(&finding.fix)),
        "relatedInformation": Vec::from_iter(related),
    })
}

pub fn range_of(finding: &Finding, workspace: &Workspace) -> Range {
    let exact = |span| Some(Range::of(&*workspace.source(&finding.path).ok()?, span));
    finding.span.as_ref().and_then(exact).unwrap_or(Range::of_line(finding.line))
}

fn other_place(path: &Path, line: u32) -> Value {
    let location = json!({ "uri": file_uri(path), "range": Range::of_line(line) });
    json!({ "location": location, "message": "it also concerns this line" })
}

/// The text of the file at `path` that no agent gets.
pub fn of_lost_text(snapshot: &Snapshot, path: &Path) -> Vec<Value> {
    let loads: Vec<&Load> = snapshot.loads().filter(|load| load.path == path).collect();
    let Some(source) = loads.iter().find_map(|load| load.source.as_ref()) else {
        return Vec::new();
    };
    let mut arriving = loads.iter().filter(|load| load.can_arrive());
    let mut lost = Vec::new();
    match arriving.next() {
        Some(first) => {
            let losses = first.losses.iter().filter(|loss| loss.cause != Cause::Frontmatter);
            lost.extend(losses.take(MOST_GREYED).map(|loss| (loss.span.clone(), &*loss.reason)));
        }
        None => {
            let refusals = loads.iter().filter_map(|load| load.refusal());
            let own = refusals.min_by_key(|refusal| refusal.cause == Cause::Foreign);
            lost.extend(own.map(|refusal| (0..source.text.len(), &*refusal.reason)));
        }
    }
    for other in arriving {
        let shared = lost.iter().flat_map(|(span, reason)| {
            let both = other
                .losses
                .iter()
                .map(|it| span.start.max(it.span.start)..span.end.min(it.span.end));
            both.filter(|both| !both.is_empty()).map(|both| (both, *reason))
        });
        lost = shared.collect();
    }
    // A suppression is not meant for the model.
    lost.retain(|(span, _)| !source.text[span.clone()].trim_start().starts_with("<!-- whyrule-"));
    let greyed = lost.iter().map(|(span, reason)| {
        json!({
            "range": Range::of(source, span),
            "severity": HINT,
            "tags": [UNNECESSARY],
            "source": "whyrule",
            "message": format!("This never reaches the model: {}", escape(reason)),
        })
    });
    greyed.collect()
}
