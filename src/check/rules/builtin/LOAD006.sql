-- id: LOAD006
-- severity: error
-- tags: loss, quotes_nothing
-- summary: A `Read` deny rule that blocks instructions
-- mechanic: A deny rule for `Read` also stops Claude Code from loading the project's own memory files,
--   rules and imports.
-- fix: Narrow the deny rule so that it no longer covers the file.
-- limits: A nested file is only a warning, since the folder around it may be off limits on purpose.
-- evidence: Recordings deny/project-files, deny/imports and deny/whole-tool.
-- before CLAUDE.md:
--   @docs/style.md
-- before docs/style.md:
--   Indent with tabs.
-- before .claude/settings.json:
--   { "permissions": { "deny": ["Read(docs/**)"] } }
-- after .claude/settings.json:
--   { "permissions": { "deny": ["Read(docs/private/**)"] } }
SELECT path, 1 AS line, name || ' is left out: ' || reason AS message, path AS whole_file,
       iif(level = 'nested' AND role <> 'import', 'warning', 'error') AS severity,
       json_array(culprit || ':' || culprit_line,
                  (SELECT i.path || ':' || i.line FROM imports i WHERE i.target_id = loads.file_id)) AS related
FROM loads
WHERE cause = 'denied'
