-- id: ENFORCE001
-- severity: note
-- agents: claude
-- verdict: not_guaranteed
-- summary: A step is promised at a fixed point, which only a hook can guarantee
-- mechanic: A memory file is context, not configuration. The model usually remembers such a step and
--   sometimes does not, while a hook runs every time.
-- fix: Make the instruction a guard with `whyrule enforce`.
-- evidence: Claude Code's memory and hooks documentation.
-- limits: It is silent where a guard has the step, or a hook for that event runs the command, or runs a script,
--   which it cannot see into. Git's own hooks are not looked at. Each fixed point is reported once in a file.
-- before CLAUDE.md:
--   - Run `go vet` before committing.
-- after .whyrule/guards.toml:
--   [[guard]]
--   path = "CLAUDE.md"
--   instruction = "Run `go vet` before committing."
--   check.requires = [{ kind = "step", before = "commit", any_of = ["go vet"] }]
WITH unkept AS (
    SELECT c.path, c.name, min(c.line) AS line, c.subject, m.*
    FROM cues c JOIN moments m USING (label)
    WHERE c.kind = 'promise' AND c.agent = 'claude' AND c.arrival <> 'never'
      -- In a scoped file, "after editing" means only the files that it covers.
      AND (c.label <> 'edit' OR c.arrival = 'launch')
      AND NOT EXISTS (
          SELECT 1 FROM hooks h
          WHERE (h.event = m.event OR h.event = 'Stop' AND m.label = 'edit')
            AND (h.event = 'Stop' OR h.matcher IN ('', '*', '.*') OR instr(h.matcher, substr(m.tool, 1, 4)))
            AND (h.is_script OR instr(h.command, c.subject) AND h.command NOT LIKE '%whyrule hook%' OR instr(h.command, m.trigger)))
    GROUP BY c.path, c.label
    HAVING NOT max(EXISTS (SELECT 1 FROM guards g WHERE g.path = c.path AND c.line BETWEEN g.line AND g.end_line))
), moments (label, phrase, event, tool, trigger) AS (
    VALUES ('commit', 'before each commit', 'PreToolUse', 'Bash', 'git commit'),
           ('push', 'before each push', 'PreToolUse', 'Bash', 'git push'),
           ('pull_request', 'before each pull request', 'PreToolUse', 'Bash', 'gh pr create'),
           ('edit', 'after each edit', 'PostToolUse', 'Edit|Write', NULL),
           ('finish', 'before the work ends', 'Stop', NULL, NULL)
)
SELECT path, line, format('nothing makes this happen %s', phrase) AS message,
       format('%s `whyrule enforce %s:%d`, which refuses a %s until the step has run.',
              iif(subject = '', 'Name the command in it, then run', 'Run'), name, line,
              iif(trigger IS NULL, 'commit', replace(label, '_', ' '))) AS fix,
       'In a shared memory file, word it as plainly as "Run `make lint` before '
           || CASE label WHEN 'push' THEN 'pushing' WHEN 'pull_request' THEN 'opening a pull request' ELSE 'committing' END
           || '". Then `whyrule enforce` can make it a guard.' AS fix_without_guard
FROM unkept
