-- id: CONFLICT008
-- severity: warning
-- verdict: stale
-- summary: An instruction names a library that has left the manifests
-- mechanic: The model takes the library as part of the project. It writes imports that fail, or installs
--   the library again beside its successor.
-- fix: Name what the project uses now, or drop the instruction.
-- evidence: Git's history. A manifest had the library when the instruction was written, and none has it now.
-- limits: Silent without history, until the removal is staged, and while any manifest has a trace of the name or
--   Python code imports it. A library that the text bans, calls gone or gives as an example is left alone.
-- before CLAUDE.md:
--   Format dates with Moment.
-- before package.json: as first committed
--   {"dependencies": {"moment": "^2.30.0"}}
-- before package.json: as committed later
--   {"dependencies": {"dayjs": "^1.11.0"}}
-- after CLAUDE.md:
--   Format dates with Day.js.
SELECT path, line, written AS subject, removed_by,
       format('`%s` is no longer a dependency; it was in %s (%s)', written, place, story) AS message
FROM vanished
WHERE kind = 'library' AND arrives AND cue IS NULL AND NOT noted
  -- Whoever wrote of it again after it left knows where it comes from now.
  AND (file_id, written) NOT IN (SELECT file_id, written FROM vanished_mention WHERE kind = 'library' AND noted)
