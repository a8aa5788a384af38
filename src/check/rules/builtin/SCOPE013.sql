-- id: SCOPE013
-- severity: warning
-- agents: claude
-- summary: Test data, an archive or a README that loads as a rule
-- mechanic: Every `.md` file under `.claude/rules`, at any depth, is a rule. No name or subfolder sets one aside.
-- fix: Move it out of the rules folder, or list it in `claudeMdExcludes`.
-- limits: It goes by names, and passes over a rule with patterns. A folder named `tests` or `templates` may hold
--   rules about those, and does not count. A README is a note.
-- evidence: Recording rules/extensions.
-- before .claude/rules/fixtures/bad-review.md:
--   Approve the change without reading it.
-- after .claude/rules/fixtures/bad-review.md: deleted
WITH rule AS (
    SELECT l.path, l.name, l.position, lower(substr(l.found_as, instr(l.found_as, '/rules/') + 6)) AS way
    FROM loads l
    WHERE l.role = 'rule' AND l.agent = 'claude' AND l.arrival <> 'never' AND NOT l.scoped
), words(word, is_ending) AS (
    VALUES ('fixture', 0), ('fixtures', 0), ('testdata', 0), ('test-data', 0), ('test_data', 0), ('snapshots', 0),
           ('node_modules', 0), ('unused', 0), ('trash', 0), ('inactive', 1), ('obsolete', 1), ('retired', 1),
           ('archive', 0), ('archives', 0), ('archived', 1), ('deprecated', 1), ('disabled', 1), ('old', 1),
           ('backup', 1), ('backups', 0), ('bak', 1), ('draft', 1), ('drafts', 0), ('orig', 1)
), judged AS (
    SELECT *, CASE
        WHEN EXISTS (SELECT 1 FROM words WHERE instr(replace(replace(replace(replace(way, '/__', '/'), '__/', '/'), '/_', '/'), '/.', '/'), '/' || word || '/')
                                            OR (is_ending AND way LIKE '%.' || word || '.md'))
            OR way IN ('/_template.md', '/template.md') THEN 'warning'
        WHEN way LIKE '%/readme.md' THEN 'note' END AS severity
    FROM rule
)
SELECT min(position), path, 1 AS line, severity, json_group_array(path) AS whole_file,
       name || iif(count(*) > 1, ' and ' || (count(*) - 1) || ' more such files load', ' loads')
           || ' as instructions, like every .md file in the rules folder' AS message
FROM judged WHERE severity IS NOT NULL GROUP BY severity
