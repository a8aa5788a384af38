-- id: SCOPE007
-- severity: error
-- agents: claude
-- summary: A `paths` pattern that looks right and cannot match: `./src/**`, `[id]`, or a list without quotes
-- mechanic: Patterns are not normalised, so `./` never matches. `[id]` is a class of two letters. A
--   bracketed list that is not valid YAML becomes one string, brackets included.
-- fix: Write the pattern relative to the project, in quotes, with `[[]` for a literal bracket.
-- evidence: Recordings globs/dot-slash, globs/literal-brackets and paths/unquoted-flow-list.
-- before .claude/rules/api.md:
--   ---
--   paths: ./src/*.ts
--   ---
--   Validate each request.
-- before src/users.ts:
-- after .claude/rules/api.md:
--   ---
--   paths: src/*.ts
--   ---
--   Validate each request.
WITH flawed AS (
    SELECT *, CASE
        WHEN flaw = 'unquoted_list' THEN '"' || replace(replace(substr(pattern, 2, length(pattern) - 2), '"', ''), '''', '') || '"'
        WHEN flaw = 'literal_brackets' OR ltrim(suggestion, '/') = substr(pattern, 3) THEN suggestion END AS mended
    FROM scopes
    WHERE agent = 'claude' AND flaw IN ('dot_slash', 'literal_brackets', 'unquoted_list') AND coalesce(cause, 'no_match') = 'no_match'
)
SELECT path, line, pattern AS subject,
       '`' || pattern || '` ' || CASE flaw
           WHEN 'dot_slash' THEN 'matches nothing, because no path starts with `./`'
           WHEN 'literal_brackets' THEN 'matches nothing, because its brackets are read as a class of characters'
           ELSE 'is not a valid YAML list, so its brackets become part of the patterns' END AS message,
       'Write `' || coalesce(mended, suggestion) || '`.' AS fix,
       -- Without quotes, YAML would misread a pattern that starts with one of these.
       iif(substr(mended, 1, 1) IN ('*', '[', '{'), NULL, mended) AS replacement,
       iif(arrival = 'never', path, NULL) AS whole_file
FROM flawed
