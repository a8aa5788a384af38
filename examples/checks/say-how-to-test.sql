-- id: ORG002
-- severity: warning
-- summary: Nothing at launch tells the agent how to run the tests
-- mechanic: An agent that does not know the test command guesses one, or skips the tests.
-- fix: Add the command, as in "Run `make test` before you push."
-- limits: Any code span or fenced command with "test" in it counts.
-- before CLAUDE.md:
--   Indent with tabs.
--   <!-- Run `make test` before you push. -->
-- after CLAUDE.md:
--   Indent with tabs.
--   Run `make test` before you push.
WITH shared AS (
    SELECT * FROM loads WHERE arrival = 'launch' AND level = 'project' AND role <> 'local'
)
SELECT path, 1 AS line, min(position) AS first,
       'no instruction that ' || agent || ' gets at launch gives the test command' AS message,
       path AS whole_file
FROM shared
WHERE agent NOT IN (
    SELECT agent FROM shared JOIN arrivals a USING (file_id, agent)
    WHERE a.arrival = 'launch' AND (text LIKE '%`%test%`%' OR (kind = 'code' AND text LIKE '%test%'))
)
GROUP BY agent
