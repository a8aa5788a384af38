-- id: IMPORT007
-- severity: error
-- agents: claude
-- summary: An import of a folder, or of a file whose extension is skipped
-- mechanic: Only files with no extension or a known text extension are imported. `.mdx`, `.mdc`,
--   `.markdown`, `.jsonc`, `.prisma` and `.tf` are not among those, and a folder is never expanded.
-- fix: Rename the file to .md or .txt, or import a link to it that has such a name.
-- limits: A folder is only a warning, since it may be meant as a pointer. Within a sentence it is a note.
-- evidence: Recordings imports/extensions-skipped, imports/link-extension and imports/not-a-file.
-- before CLAUDE.md:
--   @docs/style.mdx
-- before docs/style.mdx:
--   Indent with tabs.
-- after CLAUDE.md:
--   @docs/style.md
-- after docs/style.md: a link to style.mdx
SELECT path, line, written AS subject, CASE WHEN outcome <> 'folder' THEN 'error'
            WHEN EXISTS (SELECT 1 FROM instructions s WHERE s.file_id = i.file_id AND i.line BETWEEN s.line AND s.end_line
                         AND length(s.text) > length(i.written) + 40) THEN 'note'
            ELSE 'warning' END AS severity,
       '`' || written || '` imports nothing, because '
           || iif(outcome = 'folder', 'it is a folder', 'files with this extension are skipped') AS message,
       iif(outcome = 'folder', 'Import the files one by one, or drop the `@` if the folder is only pointed to.', NULL) AS fix,
       iif(outcome = 'folder', NULL, target) AS whole_file
FROM imports i
WHERE agent = 'claude' AND arrival <> 'never' AND NOT in_code
  AND (cause = 'extension' OR (outcome = 'folder' AND path_like))
