-- id: IMPORT008
-- severity: warning
-- agents: claude
-- summary: A list item's code span that imports a file by accident
-- mechanic: A list item is also searched as raw text, so backticks there do not hide an `@` that has
--   white space before it. The whole file is sent.
-- fix: Move the command into a fenced block.
-- evidence: Recording imports/list-item-raw-text.
-- before CLAUDE.md:
--   - Seed with `curl -d @seed.json localhost:3000`
-- before seed.json:
--   {}
-- after CLAUDE.md:
--   Seed with `curl -d @seed.json localhost:3000`
SELECT path, line, written AS subject,
       '`' || written || '` is quoted, but in a list item it is imported all the same' AS message
FROM imports
WHERE agent = 'claude' AND in_code AND outcome = 'loaded' AND arrival <> 'never'
  AND target NOT IN (SELECT target FROM imports WHERE agent = 'claude' AND outcome = 'loaded' AND NOT in_code)
  AND EXISTS (SELECT 1 FROM loads t WHERE t.file_id = target_id AND t.agent = 'claude' AND t.role = 'import')
