//! The queries that a report or an export streams from a copy of the store.

/// The store's id, a new id for the copy, and the time.
pub const STAMP: &str = "SELECT id, lower(hex(randomblob(8))), strftime('%FT%TZ') FROM store";

/// Each repository's id, root and remote.
pub const CHECKOUTS: &str = "SELECT id, root, remote FROM repo";

/// Each file's id and repository, and its text's id and hash.
pub const FILE_KEYS: &str =
    "SELECT file_id, repo, text_id, hash FROM files LEFT JOIN text ON text.id = text_id";

/// Each text's hash, and its instructions as JSON.
pub const TEXTS: &str =
    "SELECT hash, (SELECT json_group_array(json_array(line, end_line, kind, text))
                                       FROM item WHERE text_id = t.id) FROM text t";

/// The totals of the repository at `?1`.
pub const SUMMARY: &str = "
    SELECT name, indexed_at, files, errors, warnings, notes,
           (SELECT json_group_array(DISTINCT agent) FROM loads WHERE repo = ?1 AND arrival <> 'never') AS agents,
           (SELECT json_group_object(rule, n) FROM
               (SELECT rule, count(*) AS n FROM findings WHERE repo = ?1 GROUP BY rule)) AS rules,
           (SELECT coalesce(max(n), 0) FROM
               (SELECT sum(sent_bytes) AS n FROM loads WHERE repo = ?1 AND arrival = 'launch' GROUP BY agent)) AS launch,
           (SELECT json_group_array(DISTINCT lower(hex(hash))) FROM files JOIN text ON text.id = text_id WHERE repo = ?1) AS texts
    FROM repos WHERE repo = ?1";

/// The lists on the page of the repository at `?1`, by name.
pub const DETAILS: &[(&str, &str)] = &[
    ("agents", "SELECT agent, title FROM agents WHERE repo = ?1 ORDER BY position"),
    (
        "loads",
        "SELECT agent, path, text_id, arrival, reason, hops, sent_lines, sent_bytes FROM loads WHERE repo = ?1 ORDER BY position",
    ),
    ("losses", "SELECT agent, path, line, end_line, reason FROM losses WHERE repo = ?1 ORDER BY line"),
    (
        "imports",
        "SELECT agent, path, line, written, target, outcome, coalesce(explanation, cause) AS why, arrival FROM imports
         WHERE repo = ?1 AND (path_like OR outcome <> 'missing') AND obstacle IS NOT 'quoted' ORDER BY path, line",
    ),
    (
        "lost",
        "SELECT g.agent, path, ordinal FROM files JOIN lost_item g USING (file_id) WHERE repo = ?1",
    ),
    ("findings", "SELECT rule, severity, path, line, message, fix FROM findings WHERE repo = ?1"),
];
