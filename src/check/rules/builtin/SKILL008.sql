-- id: SKILL008
-- severity: error
-- tags: loss
-- summary: A subagent that is dropped
-- mechanic: Claude Code needs valid frontmatter with a `name` and a `description`. Codex needs `name`, `description` and
--   `developer_instructions`. Codex and Gemini CLI also drop a subagent for a key or a tool that they do not know.
-- fix: Give it a `name` and a `description`, and quote a description that holds a colon or runs over several lines.
-- limits: A file with no frontmatter may be a plain document. It is reported, as a warning, only if it lies directly in the folder,
--   no instruction points to it, and its name is not in capitals.
-- evidence: Recordings front/agents, roles/files and agents/strict.
-- before .claude/agents/reviewer.md:
--   ---
--   description: Reviews a change.
--   ---
--   Look at the tests.
-- after .claude/agents/reviewer.md:
--   ---
--   name: reviewer
--   description: Reviews a change.
--   ---
--   Look at the tests.
WITH dropped AS (
    SELECT s.*, coalesce(f.frontmatter, 'prose') = 'prose' AND s.path NOT LIKE '%.toml' AS is_plain
    FROM skills s JOIN files f USING (file_id)
    WHERE s.cause = 'malformed' AND s.kind = 'subagent' AND s.plugin IS NULL AND f.instructions > 0
)
SELECT d.path, culprit_line AS line, iif(is_plain, 'warning', 'error') AS severity,
       format('%s drops the subagent `%s`, because %s', a.title, skill, detail) AS message,
       CASE WHEN detail LIKE '%key `%' OR detail LIKE '%tool%' THEN 'Remove it, or write it as ' || a.title || ' does.'
            WHEN agent = 'codex' THEN 'Give it `name`, `description` and `developer_instructions`, in valid TOML.' END AS fix,
       d.path AS whole_file
FROM dropped d JOIN agents a USING (repo, agent)
WHERE NOT is_plain OR skill <> upper(skill) AND lower(skill) NOT IN ('readme', 'index') AND found_as LIKE '%/agents/' || skill || '.md'
  AND NOT EXISTS (SELECT 1 FROM instructions i WHERE i.file_id <> d.file_id AND instr(i.text, d.skill || '.md'))
  AND NOT EXISTS (SELECT 1 FROM skill_links k WHERE k.written = '@' || d.name)
