-- id: SKILL003
-- severity: warning
-- agents: claude
-- summary: A frontmatter key of a skill or subagent that is nearly right
-- mechanic: Keys are exact, and Claude Code ignores any that it does not know. A skill spells `when_to_use` with
--   underscores and the others with hyphens. A subagent's tools are under `tools`; without that key it has them all.
-- fix: Correct the key.
-- limits: Only keys that differ from a known one in case, hyphens or underscores, and a skill's keys in a subagent.
--   Silent where the value is the default anyway.
-- evidence: Recordings front/invocation-flags, front/fields and front/no-description, and Claude Code's reference of both kinds of frontmatter.
-- before .claude/skills/deploy/SKILL.md:
--   ---
--   description: Deploys the site.
--   disable_model_invocation: true
--   ---
--   Build first.
-- after .claude/skills/deploy/SKILL.md:
--   ---
--   description: Deploys the site.
--   disable-model-invocation: true
--   ---
--   Build first.
WITH keys AS (
    SELECT s.file_id, s.path, s.kind, k.line, k.key, k.value, lower(replace(replace(k.key, '-', ''), '_', '')) AS bare
    FROM skills s JOIN files f USING (file_id) JOIN frontmatter k USING (file_id)
    WHERE s.agent = 'claude' AND s.arrival <> 'never' AND f.frontmatter IN ('valid', 'repaired')
), meant AS (
    SELECT *, iif(kind = 'subagent',
        CASE bare WHEN 'allowedtools' THEN 'tools' WHEN 'tools' THEN 'tools' WHEN 'disallowedtools' THEN 'disallowedTools'
                  WHEN 'omitclaudemd' THEN 'omitClaudeMd' WHEN 'skills' THEN 'skills' WHEN 'memory' THEN 'memory' END,
        CASE bare WHEN 'description' THEN 'description' WHEN 'whentouse' THEN 'when_to_use' WHEN 'paths' THEN 'paths'
                  WHEN 'disablemodelinvocation' THEN 'disable-model-invocation' WHEN 'userinvocable' THEN 'user-invocable'
                  WHEN 'userinvokable' THEN 'user-invocable' WHEN 'allowedtools' THEN 'allowed-tools' END) AS known
    FROM keys
)
SELECT path, line, key AS subject, format('`%s` has no effect in a %s; the key is `%s`', key, kind, known) AS message,
       format('Write `%s`.', known) AS fix
FROM meant m
WHERE key <> known AND known || ' ' || coalesce(value, '') NOT IN ('user-invocable true', 'disable-model-invocation false')
  AND NOT EXISTS (SELECT 1 FROM frontmatter o WHERE o.file_id = m.file_id AND o.key = known)
