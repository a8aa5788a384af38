//! The annotations of GitHub Actions, and GitLab's Code Quality report.

use std::path::Path;

use serde_json::{Value, json};

use super::relative;
use crate::engine::Report;
use crate::model::Severity;
use crate::text::terminal::escape;

/// One workflow command for each finding, with paths relative to `base`.
pub fn github(report: &Report, base: &Path) -> String {
    // The runner also obeys `##[name]` anywhere in a line.
    let data = |text: &str| escape(text).replace('%', "%25").replace("##[", "## [");
    let lines = report.findings.iter().map(|finding| {
        let level =
            if finding.severity == Severity::Note { "notice" } else { finding.severity.as_str() };
        let file = data(&relative(&finding.path, base)).replace(':', "%3A").replace(',', "%2C");
        let (line, rule) = (finding.line, &finding.rule);
        format!(
            "::{level} file={file},line={line},title={rule}::{}%0AFix: {}\n",
            data(&finding.message),
            data(&finding.fix)
        )
    });
    lines.collect()
}

/// One issue for each finding, with paths relative to `base`.
pub fn gitlab(report: &Report, base: &Path) -> Value {
    let issues = report.findings.iter().zip(report.fingerprints()).map(|(finding, fingerprint)| {
        let severity = match finding.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Note => "info",
        };
        json!({
            "description": format!("{} Fix: {}", finding.message, finding.fix),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": severity,
            "location": { "path": relative(&finding.path, base), "lines": { "begin": finding.line } },
        })
    });
    issues.collect()
}
