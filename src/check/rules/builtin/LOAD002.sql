-- id: LOAD002
-- severity: error
-- tags: loss, quotes_nothing
-- summary: A file that a `claudeMdExcludes` pattern drops
-- mechanic: The patterns of all settings layers are joined and matched against each file's absolute
--   path. A match removes the file without a word.
-- fix: Remove or narrow the pattern. If the file is meant to stay out, list it under `exclude` in .whyrule.toml.
-- limits: A negated pattern is reported once, as LOAD007. A file outside the repository that the
--   project's settings exclude is only a warning, as that is what the setting is for.
-- evidence: Recordings excludes/layers-merge, excludes/double-star and excludes/imports.
-- before CLAUDE.md:
--   Indent with tabs.
-- before .claude/settings.json:
--   { "claudeMdExcludes": ["**/CLAUDE.md"] }
-- after .claude/settings.json:
--   { "claudeMdExcludes": [] }
SELECT path, 1 AS line, name || ' is left out: ' || reason AS message, path AS whole_file,
       iif(level = 'ancestor' AND instr(path, repo || '/') <> 1, 'warning', 'error') AS severity,
       culprit || ':' || culprit_line AS related
FROM loads
WHERE cause = 'excluded' AND detail NOT LIKE '!%'
