-- id: SCOPE001
-- severity: error
-- agents: claude
-- summary: A rule none of whose `paths` patterns matches a file
-- mechanic: A rule with `paths` loads only when the model reads a matching file. Patterns follow
--   gitignore rules, relative to the folder that holds `.claude`.
-- fix: Correct the pattern, or remove `paths` to load the rule always.
-- limits: A pattern aimed at gitignored files counts as live. Rules outside the repository, such as the
--   user's own, are not reported.
-- evidence: Recordings paths/list, globs/slash-anchors and globs/base-nested.
-- before .claude/rules/api.md:
--   ---
--   paths: src/handlers/*.ts
--   ---
--   Validate each request.
-- before src/api/handlers/users.ts:
-- after .claude/rules/api.md:
--   ---
--   paths: src/api/handlers/*.ts
--   ---
--   Validate each request.
SELECT path, min(line) AS line, pattern AS subject,
       name || ' never loads, because ' || iif(count(*) = 1, '`' || pattern || '` matches no file',
                                               'none of its ' || count(*) || ' patterns matches a file') AS message,
       -- A suggestion that keeps none of the pattern's folders is only a guess.
       (SELECT iif(near GLOB '*/[*][*]/*' AND near NOT GLOB '*/*/*/*' AND instr(dead, top) = 0,
                   'Files of this kind are under ' || top || '. If the rule is about those, write `', 'This would match: `') || near || '`.'
        FROM (SELECT pattern AS dead, suggestion AS near, substr(suggestion, 1, instr(suggestion, '/')) AS top
              FROM scopes o WHERE o.file_id = s.file_id AND suggestion IS NOT NULL)) AS fix,
       path AS whole_file
FROM scopes s
WHERE agent = 'claude' AND cause = 'no_match' AND level NOT IN ('user', 'managed') AND instr(path, repo || '/') = 1
GROUP BY file_id, agent
HAVING count(flaw) = 0 AND (total(matches * NOT negated) = 0 OR level = 'project')
