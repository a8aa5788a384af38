-- id: IMPORT009
-- severity: warning
-- agents: codex, pi, opencode, copilot-cli
-- summary: An `@path` that an agent never expands
-- mechanic: Codex, pi and opencode have no imports, and Copilot CLI has none in GEMINI.md and
--   in rules. The model gets the path as text, and the file only if it
--   chooses to read it.
-- fix: Put the text itself here; or drop the `@`, and say in words when to read the file.
-- limits: One finding for each file. Only an `@path` that names an existing file counts, and not one
--   whose target arrives anyway.
-- evidence: Codex and pi recordings text/sent-literally; Copilot CLI recording import/holders.
-- before AGENTS.md:
--   @docs/style.md
-- before docs/style.md:
--   Indent with tabs.
-- after AGENTS.md:
--   Before you write code, read docs/style.md.
SELECT i.path, min(i.line) AS line, i.written AS subject,
       '`' || i.written || '`' || iif(count(DISTINCT i.target) > 1, ' and ' || (count(DISTINCT i.target) - 1) || ' more like it are', ' is')
           || ' only text to ' || replace(group_concat(DISTINCT a.title), ',', ' and ') || iif(min(i.agent = 'copilot-cli'), ' in a file of this kind', ', where nothing is imported') AS message,
       json_group_array(DISTINCT i.target) AS whole_file
FROM imports i JOIN agents a USING (repo, agent) JOIN loads t ON t.file_id = i.target_id AND t.agent = i.agent
WHERE i.obstacle = 'unsupported' AND t.arrival = 'never' AND t.cause <> 'other_start'
GROUP BY i.file_id
