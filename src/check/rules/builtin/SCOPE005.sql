-- id: SCOPE005
-- severity: warning
-- agents: claude
-- summary: A rule that is scoped with another key than `paths`, so that it loads always
-- mechanic: Only the key `paths`, in lower case, scopes a rule. Cursor's `globs`, Copilot's `applyTo`
--   and misspellings are ignored.
-- fix: Rename the key to `paths`.
-- limits: Silent where the key asks for every file, or `alwaysApply` is true. A rule that is linked
--   from another tool's folder is not fixed for you.
-- evidence: Recording paths/other-keys.
-- before .claude/rules/python.md:
--   ---
--   globs: "*.py"
--   ---
--   Annotate public functions.
-- before app.py:
-- after .claude/rules/python.md:
--   ---
--   paths: "*.py"
--   ---
--   Annotate public functions.
SELECT l.path, min(k.line) AS line, k.key || ':' AS subject,
       l.name || ' loads always, because Claude Code ignores `' || k.key || '`' AS message,
       iif(l.path = l.found_as AND count(*) = 1, 'paths:', NULL) AS replacement, l.path AS whole_file
FROM loads l JOIN frontmatter k USING (file_id)
WHERE l.agent = 'claude' AND l.role = 'rule' AND l.arrival <> 'never' AND NOT l.scoped
  AND (lower(replace(replace(k.key, '_', ''), '-', '')) IN (
           'globs', 'glob', 'applyto', 'appliesto', 'paths', 'path', 'pathes', 'pahts', 'patsh', 'ptahs', 'apths',
           'pats', 'pahs', 'pths', 'pathss', 'patths', 'filepatterns', 'filepattern', 'filematchpattern')
       OR (lower(k.key) IN ('files', 'include', 'includes', 'pattern', 'patterns', 'match', 'scope') AND k.value LIKE '%*%'))
  AND trim(k.value, '[]"''- ') NOT IN ('', '*', '**', '**/*', 'null')
  AND NOT EXISTS (SELECT 1 FROM frontmatter o WHERE o.file_id = l.file_id
                    AND (o.key = 'paths' OR (o.key LIKE 'always%' AND ltrim(o.value, '"''') LIKE 'true%')))
GROUP BY l.file_id
