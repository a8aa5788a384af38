-- id: WEIGHT003
-- severity: note
-- agents: claude
-- tags: length
-- summary: 100 or more of the launch lines come from imports
-- mechanic: An import is loaded at launch along with the file that holds it, so splitting a file into imports saves no context.
-- fix: Drop the `@` where the agent can read the file when it needs to, or make it a rule with `paths`.
-- limits: AGENTS.md does not count, because importing it is the way to share it.
-- evidence: Recording imports/order.
-- before CLAUDE.md:
--   The design is in @docs/design.md
-- before docs/design.md: repeated 100 times
--   One of many lines.
-- after CLAUDE.md:
--   The design is in docs/design.md
SELECT imported_by AS path, 1 AS line,
       sum(sent_lines) || ' of the lines at launch come from imports, ' || max(sent_lines) || ' of them from ' || name AS message,
       imported_by AS whole_file
FROM loads
WHERE agent = 'claude' AND arrival = 'launch' AND role = 'import' AND path NOT LIKE '%/AGENTS.md'
GROUP BY repo HAVING sum(sent_lines) >= 100
