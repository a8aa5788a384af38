-- id: IMPORT001
-- severity: error
-- verdict: stale from warning
-- summary: An import whose target does not exist
-- mechanic: An `@path` is resolved against the folder of the file that holds it. If nothing is there,
--   nothing is loaded: Claude Code leaves the text as it is, and Gemini CLI puts an error in its place.
-- fix: Correct the path, or remove the import.
-- limits: A gitignored target is personal and optional, and only a note. So is one in an absent submodule or
--   outside a sparse checkout. One in the home folder is IMPORT005.
-- evidence: Recordings imports/path-forms and imports/not-a-file.
-- before CLAUDE.md:
--   Follow @docs/style.md in all code.
-- before guides/style.md:
--   Indent with tabs.
-- after CLAUDE.md:
--   Follow @guides/style.md in all code.
SELECT path, line, written AS subject, target,
       CASE WHEN ignored OR cause = 'not_checked_out' OR target LIKE '%.local.md' THEN 'note'
            WHEN written LIKE '%/' THEN 'warning'  -- a folder holds no text that could be lost
            ELSE 'error' END AS severity,
       '`' || written || '` imports nothing, because ' || CASE
           WHEN written LIKE '%*%' THEN 'an import cannot be a glob'
           WHEN cause = 'not_checked_out' THEN 'that part of the repository is not checked out'
           WHEN ignored THEN 'the gitignored file is not there'
           ELSE 'there is no ' || replace(target, (SELECT start || '/' FROM repos), '') END AS message,
       CASE WHEN ignored THEN 'Create the file if you want it; others may have their own.'
            WHEN cause = 'not_checked_out' THEN 'Check out the submodule or folder wherever an agent works.'
            WHEN candidates = 1 THEN 'The file is now elsewhere: write `' || suggestion || '`.'
            WHEN suggestion LIKE '@../%' THEN 'An import starts at the file that holds it. Did you mean `' || suggestion || '`?'
            ELSE 'Did you mean `' || suggestion || '`?' END AS fix,
       iif(candidates = 1 AND NOT ignored, suggestion, NULL) AS replacement
FROM imports
WHERE outcome = 'missing' AND path_like AND NOT in_code AND arrival <> 'never'
  AND (written NOT LIKE '@~/%' OR level = 'user')
GROUP BY path, line, rtrim(target, '.,;:!?)')
