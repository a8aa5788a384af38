-- id: WEIGHT001
-- severity: warning
-- agents: claude
-- tags: length
-- summary: A file over 200 lines
-- mechanic: The vendor advises under 200 lines for each file: a longer one takes more context and is followed less well.
-- fix: Move what concerns only some files to rules with `paths`, and cut what the code already shows.
-- limits: Only the lines that are sent count. Imported source code and data are left to WEIGHT003.
-- evidence: Claude Code's documentation of memory.
-- before CLAUDE.md: repeated 201 times
--   One of many lines.
-- after CLAUDE.md: repeated 200 times
--   One of many lines.
SELECT path, 1 AS line, name || ' sends ' || sent_lines || ' lines, and the advised limit is 200' AS message,
       path AS whole_file
FROM loads
WHERE agent = 'claude' AND sent_lines > 200 AND role NOT IN ('skill', 'command', 'subagent')
  AND (role <> 'import' OR path LIKE '%.md')
