-- id: LOAD009
-- severity: error
-- agents: claude
-- tags: loss, quotes_nothing
-- summary: A file whose name or place is nearly right
-- mechanic: Names are exact, in their case too, and rules must end in `.md`. A file with a wrong case
--   loads on macOS and Windows by luck of the file system, and not on Linux.
-- fix: Rename or move the file.
-- limits: Only a warning where the right file exists too, and silent where the same text arrives, where a
--   launch file names this one, or where this one only points to the right file.
--   A lower-case `claude.md` or `agents.md` counts only at the top of a project or package. A guess
--   such as `.claude/instructions.md` does not count if an instruction names it, or a hook could send it.
-- evidence: Recordings discovery/wrong-case, discovery/local-inside-dot-claude and rules/extensions.
-- before .claude/rules/style.mdc:
--   Indent with tabs.
-- after .claude/rules/style.mdc: deleted
-- after .claude/rules/style.md:
--   Indent with tabs.
WITH miss AS (
    SELECT l.*, l.detail IN (SELECT name FROM files) AS is_taken
    FROM loads l JOIN files f USING (file_id)
    WHERE l.agent = 'claude' AND l.cause = 'misnamed' AND coalesce(f.instructions, 1) > 0
      -- A page of a manual about agents.
      AND l.name NOT IN ('docs/agents.md', 'docs/claude.md', 'doc/agents.md', 'doc/claude.md')
      AND NOT EXISTS (SELECT 1 FROM loads o WHERE o.text_id = l.text_id AND o.agent = l.agent AND o.arrival <> 'never')
      -- A file that another sends the model to is read, and one that only points to the right name need not be.
      AND NOT EXISTS (SELECT 1 FROM arrivals p WHERE p.agent = 'claude' AND p.arrival = 'launch' AND instr(p.text, '`' || l.name || '`'))
      AND NOT (l.detail IN (SELECT name FROM files) AND coalesce(f.instructions, 9) <= 4
               AND EXISTS (SELECT 1 FROM instructions i WHERE i.file_id = l.file_id AND kind <> 'heading' AND instr(i.text, l.detail)))
      -- A file of such a name may be meant to be read only when another says so.
      AND NOT ((l.name LIKE '%.claude/instruction%' OR l.name LIKE '%.claude/rules.%' OR l.name LIKE '%.claude/memory%')
          AND (EXISTS (SELECT 1 FROM settings WHERE key = 'hooks.SessionStart' AND value NOT LIKE '%whyrule%')
               OR EXISTS (SELECT 1 FROM arrivals p WHERE p.agent = 'claude' AND p.arrival <> 'never'
                   AND (instr(p.text, substr(l.name, instr(l.name, '.claude/') + 8)) OR (l.name LIKE '%/memory/%' AND instr(p.text, '.claude/memory'))))))
)
SELECT found_as AS path, 1 AS line, iif(is_taken, 'warning', 'error') AS severity,
       name || ' is never read; the name that loads is ' || detail AS message,
       iif(is_taken, 'Move its text to ' || detail || ', or import it from there.', 'Rename it to ' || detail || '.') AS fix,
       json_array(path, found_as) AS whole_file
FROM miss
