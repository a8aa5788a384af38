-- id: IMPORT002
-- severity: error
-- agents: claude
-- summary: An import that is more than four hops away by every route
-- mechanic: Claude Code follows imports four levels deep. A file counts at the depth where it is first met.
-- fix: Import the file from nearer the top.
-- evidence: Recordings imports/depth and imports/depth-first-visit-counts.
-- before CLAUDE.md:
--   @1.md
-- before 1.md:
--   @2.md
-- before 2.md:
--   @3.md
-- before 3.md:
--   @4.md
-- before 4.md:
--   @5.md
-- before 5.md:
--   Indent with tabs.
-- after CLAUDE.md:
--   @1.md @5.md
SELECT path, line, written AS subject, '`' || written || '` is the fifth import in a chain, and is not followed' AS message,
       target AS whole_file
FROM imports
WHERE agent = 'claude' AND cause = 'too_deep' AND arrival <> 'never'
