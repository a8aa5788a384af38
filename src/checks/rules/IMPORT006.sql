-- id: IMPORT006
-- severity: error
-- summary: An `@path` that names an existing file and is not read as an import of it
-- mechanic: The `@` must follow white space, and the path runs to the next white space; only after
--   `.md` is closing punctuation forgiven. Nothing is imported under a lone HTML tag or after an
--   unclosed fence.
-- fix: Put the import on a line of its own, with an empty line before it.
-- limits: An `@path` in a code span, a closed fence or a comment is taken to be quoted on purpose.
--   Silent where the file arrives by another route.
-- evidence: Recordings imports/opening-punctuation, imports/trailing-punctuation-other-files,
--   imports/spaces, imports/html-block and imports/unclosed-fence.
-- needs: import WHERE obstacle <> 'quoted'
-- before CLAUDE.md:
--   Follow the style guide (@style.md).
-- before style.md:
--   Indent with tabs.
-- after CLAUDE.md:
--   Follow the style guide in @style.md.
SELECT path, line, written AS subject, iif(obstacle = 'indented' OR external, 'warning', 'error') AS severity,
       '`' || written || '` does not import ' || replace(target, (SELECT start || '/' FROM repos), '') || ': ' || explanation AS message,
       CASE WHEN suggestion IS NOT NULL THEN 'Write `' || suggestion || '`.'
            WHEN obstacle = 'unclosed_fence' THEN 'Close the fence.'
            WHEN obstacle = 'emphasis' THEN 'Make the import a list item, where emphasis does not hide it.' END AS fix,
       -- Making a private file load is no safe fix.
       iif(EXISTS (SELECT 1 FROM files t WHERE t.file_id = target_id AND t.text_id IS NOT NULL) AND NOT ignored AND NOT external,
           suggestion, NULL) AS replacement,
       target AS whole_file
FROM imports
WHERE agent = 'claude' AND outcome = 'overlooked' AND obstacle NOT IN ('quoted', 'link_as_text')
  AND arrival <> 'never' AND coalesce(target_arrival, 'never') = 'never'
