-- id: ENFORCE002
-- severity: warning
-- agents: claude
-- verdict: not_guaranteed
-- summary: An action with consequences is banned, but nothing stops it
-- mechanic: A memory file is context, not configuration, so the model can still make the call. A guard
--   or a permission rule applies whatever the model decides.
-- fix: Make the instruction a guard with `whyrule enforce`.
-- evidence: Claude Code's memory and permissions documentation.
-- limits: Only bans without a condition count, and only on what a rule or hook can stop: git commands that
--   publish or destroy, destructive commands, `.env` files and paths that must not be edited. It is silent where
--   a guard or rule covers the call, or a PreToolUse hook might. Each action is reported once, and fifty at most. A `Bash` rule matches
--   the command as written, so another spelling can pass it.
-- before CLAUDE.md:
--   - Never force-push.
-- after .claude/settings.json:
--   {"permissions": {"deny": ["Bash(git push *--force*)", "Bash(git push -f*)"]}}
WITH bans AS (
    SELECT *, substr(subject, 1, 4) AS tool, substr(subject, 6, length(subject) - 6) AS call
    FROM cues WHERE kind IN ('ban', 'gate') AND agent = 'claude' AND arrival <> 'never' AND aside IS NULL
      -- In "`.env`: never commit" and "Never commit: logs", the ban is on what stands beside it.
      AND NOT (label IN ('committing', 'pushing')
               AND (ltrim(text, '|* ') GLOB '`*' AND ltrim(text, '|* ') NOT GLOB '`git *' OR replace(text, '*', '') LIKE '%commit:%'))
), rules AS MATERIALIZED (
    SELECT substr(value, 1, 4) AS tool,
           -- What the rule matches as a GLOB, erring on the wide side.
           rtrim(ltrim(replace(replace(substr(value, 6, max(0, length(value) - 6)), ':*', '*'), '**/', '*'), './'), ' */') AS pattern
    FROM settings
    WHERE agent = 'claude' AND effective AND key IN ('permissions.deny', 'permissions.ask') AND substr(value, 5, 1) IN ('', '(')
), open AS (
    SELECT min(position * 1e6 + line), * FROM bans b
    WHERE NOT EXISTS (
          SELECT 1 FROM rules r
          WHERE r.tool = b.tool AND (b.call GLOB iif(r.tool = 'Bash', '', '*') || r.pattern || '*' OR instr(r.pattern, rtrim(b.call, '*'))))
      AND NOT EXISTS (
          SELECT 1 FROM hooks h
          WHERE h.event = 'PreToolUse' AND (h.matcher IN ('', '*', '.*') OR instr(h.matcher, b.tool))
            AND (h.is_script OR h.command LIKE '%exit 2%' OR h.command LIKE '%deny%' OR h.command LIKE '%block%'))
    GROUP BY label
    HAVING NOT max(EXISTS (SELECT 1 FROM guards g WHERE g.path = b.path AND b.line BETWEEN g.line AND g.end_line))
    LIMIT 50
), lines AS (
    -- All the paths that one file protects make one finding.
    SELECT file AS path, name, min(line) AS line, kind, group_concat(DISTINCT label) AS labels,
           json_group_array(DISTINCT rule.value) FILTER (WHERE rule.value IS NOT NULL) AS rules
    FROM (SELECT path AS file, name, line, kind, tool, label, rules FROM open) LEFT JOIN json_each(rules) rule
    GROUP BY file, kind, iif(tool = 'Edit', 0, line), rules = '[]'
), settled AS (
    SELECT *, iif(rules = '[]', 'Protect the branch on the server, or in a pre-commit hook.',
                  'Add to .claude/settings.json: '
                  || json_object('permissions', json_object(iif(kind = 'ban', 'deny', 'ask'), json(rules)))) AS fix_without_guard
    FROM lines
)
SELECT path, line,
       format('nothing %s %s', iif(kind = 'ban', 'stops the agent from', 'makes the agent ask before'), replace(labels, ',', ' or ')) AS message,
       -- A guard cannot know what the user has agreed to.
       iif(kind = 'ban', format('Run `whyrule enforce %s:%d`.', name, line), fix_without_guard) AS fix, fix_without_guard
FROM settled
