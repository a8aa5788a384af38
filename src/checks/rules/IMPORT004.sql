-- id: IMPORT004
-- severity: note
-- summary: A package scope or handle that is parsed as an import
-- mechanic: Any `@name` after white space is tried as a file. In Claude Code that is harmless until a
--   file of that name appears.
-- fix: Put it in backticks.
-- evidence: Recording imports/blocks.
-- before CLAUDE.md:
--   Keep @types/node at the version of the runtime.
-- after CLAUDE.md:
--   Keep `@types/node` at the version of the runtime.
SELECT i.path, min(i.line) AS line, i.written AS subject,
       '`' || i.written || '` is tried as an import'
           || iif(count(*) > 1, ', as are ' || (count(*) - 1) || ' more such names in this file', '') AS message
FROM imports i
WHERE i.agent = 'claude' AND i.outcome IN ('missing', 'folder') AND NOT i.path_like AND NOT i.in_code AND i.arrival <> 'never'
  -- In imported source code, such names are decorators.
  AND (i.path LIKE '%.md' OR i.path LIKE '%.txt')
GROUP BY i.file_id
