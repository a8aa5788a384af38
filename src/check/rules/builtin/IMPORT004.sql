-- id: IMPORT004
-- severity: note
-- summary: A package scope or handle that is parsed as an import
-- mechanic: Any `@name` after white space is tried as a file. In Claude Code that is harmless until a
--   file of that name appears. Gemini CLI replaces the name with an error comment, which is a warning.
-- fix: Put it in backticks.
-- limits: `@scope/name.js` and `@scope/name.css` count as packages unless `scope` is a folder.
-- evidence: Recording imports/blocks; Gemini CLI recording import/mention-is-rewritten.
-- before CLAUDE.md:
--   Keep @types/node at the version of the runtime.
-- after CLAUDE.md:
--   Keep `@types/node` at the version of the runtime.
SELECT i.path, min(i.line) AS line, i.written AS subject, iif(i.agent = 'gemini', 'warning', 'note') AS severity,
       '`' || i.written || iif(i.agent = 'gemini', '` reaches Gemini CLI''s model as a failed import', '` is taken for the import of a file')
           || iif(count(*) > 1, '; this file has ' || count(*) || ' such names', '') AS message
FROM imports i
WHERE i.outcome IN ('missing', 'folder') AND i.arrival <> 'never'
  AND iif(i.agent = 'gemini', NOT i.path_like OR i.in_code, NOT i.path_like AND NOT i.in_code)
  -- In imported source code, such names are decorators.
  AND (i.path LIKE '%.md' OR i.path LIKE '%.txt')
GROUP BY i.file_id, i.agent
HAVING i.agent = 'gemini' OR NOT EXISTS (
    SELECT 1 FROM loads g WHERE g.file_id = i.file_id AND g.agent = 'gemini' AND g.arrival <> 'never')
