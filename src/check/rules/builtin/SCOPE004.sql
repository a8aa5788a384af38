-- id: SCOPE004
-- severity: warning
-- agents: claude
-- summary: A rule whose `paths` is not understood, so that it loads always
-- mechanic: If the frontmatter is not valid YAML, does not start on the first line, is never closed or
--   has a lone CR for a line end, the rule has no `paths` and loads in every conversation.
--   A list item that starts with `*` or `{` needs quotes.
-- fix: Mend the frontmatter, and put each pattern in quotes.
-- evidence: Recordings paths/unquoted-star-item, paths/other-line-invalid and paths/not-first-line.
-- before .claude/rules/python.md:
--   ---
--   paths:
--     - **/*.py
--   ---
--   Annotate public functions.
-- before app.py:
-- after .claude/rules/python.md:
--   ---
--   paths:
--     - "**/*.py"
--   ---
--   Annotate public functions.
SELECT l.path, iif(f.frontmatter IN ('valid', 'repaired'), k.line, f.frontmatter_line) AS line, f.unquoted AS subject,
       l.name || ' loads always, because ' || CASE f.frontmatter
           WHEN 'invalid' THEN 'its frontmatter is not valid YAML (' || iif(f.unquoted IS NULL, f.frontmatter_error, 'this pattern needs quotes') || ')'
           WHEN 'misplaced' THEN 'its frontmatter does not start on the first line'
           WHEN 'unclosed' THEN 'its frontmatter has no closing `---`'
           WHEN 'carriage_returns' THEN 'its lines end in a lone CR, which hides its frontmatter'
           ELSE 'its `paths` is neither a string nor a list of strings' END AS message,
       CASE WHEN f.unquoted IS NOT NULL THEN 'Write `"' || f.unquoted || '"`.'
            WHEN f.frontmatter = 'misplaced' THEN 'Remove everything above the opening `---`.'
            WHEN f.frontmatter = 'carriage_returns' THEN 'Save the file with LF or CRLF line ends.'
            WHEN f.frontmatter = 'unclosed' THEN 'Add a line with `---` after the last key.' END AS fix,
       '"' || f.unquoted || '"' AS replacement, l.path AS whole_file
FROM loads l JOIN files f USING (file_id) JOIN frontmatter k USING (file_id)
WHERE l.agent = 'claude' AND l.role = 'rule' AND l.arrival <> 'never' AND NOT l.scoped AND k.key = 'paths'
  AND f.frontmatter <> 'prose' AND k.value GLOB '*[a-zA-Z]*' AND k.value NOT IN ('null', 'Null') AND k.value NOT LIKE '#%'
  AND (f.frontmatter NOT IN ('valid', 'repaired') OR k.value NOT LIKE '%#%')
