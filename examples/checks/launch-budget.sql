-- id: ORG001
-- severity: warning
-- summary: A repository sends an agent more than 12,000 bytes at launch
-- mechanic: Launch text is paid for in every conversation, whatever the task.
-- fix: Move what concerns only some files to scoped rules or to nested files.
-- limits: Personal files do not count.
-- before CLAUDE.md: repeated 150 times
--   A line that is long enough for a hundred and fifty of them to go over the agreed budget.
-- after CLAUDE.md:
--   Run `make test` before you push.
SELECT path, 1 AS line, max(sent_bytes) AS largest,
       agent || ' gets ' || sum(sent_bytes) || ' bytes at launch, and the budget is 12000; '
           || name || ' is the largest part' AS message,
       path AS whole_file
FROM loads
WHERE arrival = 'launch' AND level = 'project' AND role <> 'local'
GROUP BY agent
HAVING sum(sent_bytes) > 12000
