-- id: LOAD010
-- severity: error
-- tags: loss, quotes_nothing
-- summary: A memory file that is a broken link
-- mechanic: Claude Code skips a link that leads nowhere, or into a loop, and says nothing.
-- fix: Point the link at an existing file, or remove it.
-- limits: A link into an absent submodule, or out of a sparse checkout, is only a note. More than three in
--   one folder are one finding.
-- evidence: Recording symlinks/broken.
-- before CLAUDE.md: a link to docs/agents.md
-- after docs/agents.md:
--   Indent with tabs.
WITH broken AS (
    SELECT DISTINCT path, name, cause, rtrim(name, replace(name, '/', '')) AS folder
    FROM loads
    WHERE cause IN ('broken_link', 'not_checked_out') AND path NOT IN (SELECT culprit FROM loads WHERE cause = 'aborted')
), counted AS (
    SELECT *, count(*) OVER (PARTITION BY folder, cause) AS links FROM broken
)
SELECT min(path) AS path, 1 AS line, json_group_array(path) AS whole_file, iif(cause = 'broken_link', 'error', 'note') AS severity,
       name || ' is a link ' || iif(cause = 'broken_link', 'that leads nowhere', 'to a file that is not checked out')
           || iif(links > 3, format(', and so are %d more beside it', links - 1), '') AS message
FROM counted GROUP BY folder, cause, iif(links > 3, '', path)
