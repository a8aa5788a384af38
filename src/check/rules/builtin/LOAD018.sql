-- id: LOAD018
-- severity: error
-- tags: loss, quotes_nothing
-- agents: codex, gemini, pi, cursor, copilot, copilot-cli, opencode
-- summary: A file whose name or place is nearly right for another agent than Claude Code
-- mechanic: Codex and Gemini CLI read exact names, and none inside a project's `.codex` or `.gemini`.
--   Cursor ignores a plain `.md` in `.cursor/rules`. Copilot needs the suffix `.instructions.md` in
--   `.github/instructions`. Codex, Gemini CLI and opencode have no folder of Markdown rules.
-- fix: Rename or move the file.
-- limits: A warning for an agent that is only documented, and where the right file exists too. Silent for
--   a README, where the same text arrives, where a file that arrives points to this one or the other way round, and where Claude
--   Code's LOAD009 reports it.
-- evidence: Codex and Gemini CLI recordings names/others-not-read; the documentation of Cursor and Copilot.
-- before .cursor/rules/style.md:
--   Indent with tabs.
-- after .cursor/rules/style.md: deleted
-- after .cursor/rules/style.mdc:
--   ---
--   alwaysApply: true
--   ---
--   Indent with tabs.
WITH miss AS (
    SELECT l.*, a.title, a.recorded, l.repo || '/' || l.detail IN (SELECT found_as FROM loads) OR l.detail IN (SELECT name FROM files) AS is_taken,
           substr(l.found_as, length(rtrim(l.found_as, replace(l.found_as, '/', ''))) + 1) AS base
    FROM loads l JOIN files f USING (file_id) JOIN agents a ON a.agent = l.agent
    WHERE l.agent <> 'claude' AND l.cause = 'misnamed' AND f.instructions > 0
      AND NOT EXISTS (SELECT 1 FROM loads o WHERE o.text_id = l.text_id AND (
          (o.arrival <> 'never' AND (o.agent = l.agent OR (o.file_id = l.file_id AND (o.role <> 'agents_md' OR o.arrival = 'launch')))) OR (o.agent = 'claude' AND o.cause = 'misnamed')))
), unread AS (
    SELECT * FROM miss m
    WHERE base NOT LIKE 'readme.%' AND NOT (is_taken AND (
        SELECT count(*) <= 4 AND max(kind <> 'heading' AND instr(text, m.detail)) FROM instructions i WHERE i.file_id = m.file_id
    )) AND NOT EXISTS (
        SELECT 1 FROM arrivals p
        WHERE p.agent = m.agent AND p.arrival <> 'never' AND (instr(p.text, iif(base = detail, m.name, base))
            OR (m.name LIKE '.%/rules/%' AND detail NOT LIKE '%/%' AND instr(p.text, substr(m.name, 1, instr(m.name, '/rules/') + 5)))))
)
SELECT min(found_as) AS path, 1 AS line, iif(is_taken OR NOT recorded, 'warning', 'error') AS severity,
       title || iif(recorded, '', ', by its documentation,') || ' never reads ' || name || '; the name that loads is ' || detail AS message,
       iif(is_taken, 'Move its text to ' || detail || '.', 'Rename it to ' || detail || '.') AS fix,
       json_array(path, found_as) AS whole_file
FROM unread GROUP BY file_id
