-- id: SCOPE003
-- severity: error
-- agents: claude
-- summary: A `paths` pattern with an unclosed `[`
-- mechanic: A `[` opens a class of characters. Without its `]` the pattern matches nothing.
-- fix: Close the bracket, or write `[[]` for a literal one.
-- evidence: Recording globs/brackets.
-- before .claude/rules/scans.md:
--   ---
--   paths: "scans [raw/**"
--   ---
--   Do not resize these.
-- before scans [raw/1.png:
-- after .claude/rules/scans.md:
--   ---
--   paths: "scans [[]raw/**"
--   ---
--   Do not resize these.
SELECT path, line, pattern AS subject, '`' || pattern || '` has a `[` that is never closed, so it matches nothing' AS message,
       iif(arrival = 'never', path, NULL) AS whole_file
FROM scopes
WHERE agent = 'claude' AND flaw = 'unclosed_bracket' AND coalesce(cause, 'no_match') = 'no_match'
