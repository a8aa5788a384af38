-- id: ORG003
-- severity: error
-- summary: An instruction names a host or service that has been retired
-- mechanic: The agent follows the instruction, and fails against something that no longer answers.
-- limits: Only text that reaches an agent counts. `whyrule --fix` writes the successor.
-- before CLAUDE.md:
--   Publish packages to artifacts.old.example.com.
-- after CLAUDE.md:
--   Publish packages to packages.example.com.
WITH retired (old, successor) AS (
    VALUES ('artifacts.old.example.com', 'packages.example.com'),
           ('jenkins.example.com', 'ci.example.com')
)
SELECT DISTINCT path, line, old AS subject, successor AS replacement,
       old || ' has been retired' AS message, 'Use ' || successor || '.' AS fix
FROM arrivals JOIN retired ON instr(text, old)
WHERE arrival <> 'never'
