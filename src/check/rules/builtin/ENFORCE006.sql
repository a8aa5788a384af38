-- id: ENFORCE006
-- severity: warning
-- verdict: stale
-- summary: A name that the code no longer has
-- mechanic: The agent takes a function, type, constant, variable or flag in its instructions as fact. It
--   calls what is gone, searches for it, or writes it again beside its successor.
-- fix: Name what the code has now, or drop the instruction.
-- evidence: Git's history. The code defined the name when the instruction was written, and no tracked file
--   has it now outside comments and documents; or the module or file that the text gives for it has not.
-- limits: Silent without history, as in a shallow clone, and until the removal is staged. A name that the
--   project only used, such as a library's, is left alone, and so is one that the text bans, calls gone or
--   gives as an example.
-- before CLAUDE.md:
--   Add up a cart with `cartTotal()`.
-- before src/cart.ts: as first committed
--   export function cartTotal(cart: Cart) {}
-- before src/cart.ts: as committed later
--   export function cartSum(cart: Cart) {}
-- after CLAUDE.md:
--   Add up a cart with `cartSum()`.
SELECT path, line, written AS subject, removed_by,
       format(iif(kind = 'name', '`%s` is no longer in the code; it was in %s (%s)', '`%s` is no longer in %s (%s)'),
              written, place, story) AS message,
       'Write `' || successor || '` in its place, or drop the instruction.' AS fix
FROM vanished v
WHERE kind IN ('name', 'member') AND arrives AND cue IS NULL AND NOT noted
  -- Any program may be meant by these.
  AND written NOT IN ('--verbose', '--debug', '--quiet', '--force', '--json', '--output', '--config', '--watch', '--version', '--help')
  -- A field or a string may be a library's, but a dotted key in quotes is the project's own setting.
  AND (usage = 'defined' OR markup = 'span' AND usage = 'quoted' AND written GLOB '*.*')
  AND (kind = 'name' OR NOT EXISTS (
      SELECT 1 FROM vanished_mention o
      WHERE o.file_id = v.file_id AND o.kind = 'name' AND o.line = v.line AND v.written GLOB '*' || o.written))
