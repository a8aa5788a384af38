-- id: SKILL001
-- severity: error
-- tags: loss, quotes_nothing
-- summary: A skill, command or subagent whose name or place is nearly right
-- mechanic: A skill is a file named `SKILL.md` in a folder of its own, and each agent looks only so deep.
--   Commands and subagents need the agent's own folder and extension. Anything else is passed over in silence.
-- fix: Rename or move the file.
-- limits: Silent where the file or a copy of it arrives, or where an instruction points the model to it.
--   Only a warning for a file without a `description`, which may be a plain document.
-- evidence: Recordings files/skills, files/commands-and-agents, roots/depth and folders/depth.
-- before .claude/skills/deploy.md:
--   ---
--   description: Deploys the site.
--   ---
--   Build first.
-- after .claude/skills/deploy.md: deleted
-- after .claude/skills/deploy/SKILL.md:
--   ---
--   description: Deploys the site.
--   ---
--   Build first.
WITH lost AS (
    SELECT s.*, EXISTS (SELECT 1 FROM frontmatter k WHERE k.file_id = s.file_id AND k.key = 'description') AS is_described
    FROM skills s JOIN files f USING (file_id)
    WHERE s.cause = 'misplaced' AND f.instructions > 0 AND f.aside IS NULL
      AND NOT EXISTS (SELECT 1 FROM loads o WHERE o.text_id = s.text_id AND o.arrival <> 'never')
)
SELECT found_as AS path, 1 AS line, iif(is_described, 'error', 'warning') AS severity,
       name || ' is never offered, because ' || min(reason) AS message,
       'Move it to ' || detail || '.' AS fix, json_array(path, found_as) AS whole_file
FROM lost l
WHERE NOT EXISTS (SELECT 1 FROM paths p WHERE p.arrives AND p.target = l.name)
  AND (is_described OR NOT EXISTS (
      SELECT 1 FROM instructions i WHERE i.file_id <> l.file_id AND instr(i.text, '/' || l.skill || '.md')))
GROUP BY file_id
