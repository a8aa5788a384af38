-- id: SCOPE002
-- severity: error
-- agents: claude
-- summary: A `paths` pattern over the brace budget
-- mechanic: The braces in one rule may expand to 1,000 patterns in all. A pattern that would exceed what
--   is left is not expanded, and so matches nothing.
-- fix: Use wildcards in place of some braces, or split the rule.
-- evidence: Recording globs/brace-budget.
-- before .claude/rules/data.md:
--   ---
--   paths: "{a,b,c,d,e,f}{a,b,c,d,e,f}{a,b,c,d,e,f}{a,b,c,d,e,f}.csv"
--   ---
--   Keep the header row.
-- before abcd.csv:
-- after .claude/rules/data.md:
--   ---
--   paths: "[a-f][a-f][a-f][a-f].csv"
--   ---
--   Keep the header row.
SELECT path, line, pattern AS subject,
       'the braces of this pattern exceed the rule''s budget of 1,000, so it matches nothing' AS message,
       iif(arrival = 'never', path, NULL) AS whole_file
FROM scopes
WHERE agent = 'claude' AND flaw = 'over_budget' AND coalesce(cause, 'no_match') = 'no_match'
