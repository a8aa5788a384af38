-- id: SCOPE006
-- severity: warning
-- agents: claude
-- summary: A scoped rule's import that loads without the rule
-- mechanic: `paths` is judged file by file. What a scoped rule imports is not scoped along with it, and
--   loads at launch unless it has `paths` of its own.
-- fix: Give the imported file the same `paths`, or put its text into the rule.
-- evidence: Recordings imports/from-scoped-rule and imports/from-nested-scoped-rule.
-- before .claude/rules/python.md:
--   ---
--   paths: "*.py"
--   ---
--   @../../docs/python.md
-- before docs/python.md:
--   Annotate public functions.
-- before app.py:
-- after .claude/rules/python.md:
--   ---
--   paths: "*.py"
--   ---
--   Annotate public functions.
SELECT i.path, i.line, i.written AS subject,
       t.name || ' loads ' || iif(t.arrival = 'launch', 'at launch', 'on every read in this folder')
           || ', although the rule that imports it is scoped' AS message
FROM imports i JOIN loads r USING (file_id, agent) JOIN loads t ON t.file_id = i.target_id AND t.agent = i.agent
WHERE i.agent = 'claude' AND r.scoped AND NOT t.scoped AND t.arrival <> 'never' AND t.imported_by = i.path
  AND i.outcome = 'loaded' AND NOT i.in_code
