-- id: IMPORT006
-- severity: error
-- agents: claude
-- summary: An `@path` that names an existing file and is not read as an import of it
-- mechanic: The `@` must follow white space, and the path runs to the next white space; only after
--   `.md` is closing punctuation forgiven. Nothing is imported under a lone HTML tag or after an
--   unclosed fence.
-- fix: Put the import on a line of its own, with an empty line before it.
-- limits: An `@path` in a code span, a closed fence or a comment is taken to be quoted on purpose.
--   Silent where the file arrives by another route. A gitignored or private file is seldom meant to
--   load, and only a note.
-- evidence: Recordings imports/opening-punctuation, imports/trailing-punctuation-other-files,
--   imports/spaces, imports/html-block and imports/unclosed-fence.
-- before CLAUDE.md:
--   Follow the style guide (@style.md).
-- before style.md:
--   Indent with tabs.
-- after CLAUDE.md:
--   Follow the style guide in @style.md.
WITH overlooked AS (
    SELECT *, ignored OR (NOT external AND NOT EXISTS (
        SELECT 1 FROM files t WHERE t.file_id = target_id AND t.text_id IS NOT NULL)) AS is_private
    FROM imports
    WHERE agent = 'claude' AND outcome = 'overlooked' AND obstacle NOT IN ('quoted', 'link_as_text')
      AND arrival <> 'never' AND coalesce(target_arrival, 'never') = 'never'
)
SELECT path, line, written AS subject,
       CASE WHEN is_private THEN 'note' WHEN obstacle = 'indented' OR external THEN 'warning' ELSE 'error' END AS severity,
       '`' || written || '` does not import ' || replace(target, (SELECT start || '/' FROM repos), '') || ': ' || explanation AS message,
       CASE WHEN is_private THEN 'Put it in backticks, so that no later edit sends this file to the model.'
            WHEN suggestion IS NOT NULL THEN 'Write `' || suggestion || '`.'
            WHEN obstacle = 'unclosed_fence' THEN 'Close the fence.'
            WHEN obstacle = 'emphasis' THEN 'Make the import a list item, where emphasis does not hide it.' END AS fix,
       iif(is_private OR external, NULL, suggestion) AS replacement,
       target AS whole_file
FROM overlooked
