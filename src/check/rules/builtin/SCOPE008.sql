-- id: SCOPE008
-- severity: note
-- agents: claude
-- summary: One dead `paths` pattern among live ones
-- mechanic: The rule still loads for its other patterns, but not for the files that this one was written for.
-- fix: Correct the pattern, or remove it.
-- evidence: Recording paths/list.
-- before .claude/rules/api.md:
--   ---
--   paths: ["src/*.ts", "handlers/*.ts"]
--   ---
--   Validate each request.
-- before src/users.ts:
-- after .claude/rules/api.md:
--   ---
--   paths: ["src/*.ts"]
--   ---
--   Validate each request.
SELECT path, line, pattern AS subject, '`' || pattern || '` matches no file' AS message,
       'This would match: `' || suggestion || '`.' AS fix
FROM scopes
WHERE agent = 'claude' AND matches = 0 AND flaw IS NULL AND NOT negated AND arrival <> 'never'
  AND level NOT IN ('user', 'managed') AND instr(path, repo || '/') = 1
