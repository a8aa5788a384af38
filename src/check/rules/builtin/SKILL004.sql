-- id: SKILL004
-- severity: error
-- tags: loss
-- summary: A skill that an agent drops for what its file holds or lacks
-- mechanic: Codex needs valid frontmatter at the first byte, a description, and a name of at most 64 characters.
--   Gemini CLI needs frontmatter with a name and a description. Claude Code drops a file of over 1 MB.
-- fix: Start the file with frontmatter that has a `name` and a `description`, and quote any value that holds a colon.
-- limits: Silent for a plain document that an instruction points the model to.
-- evidence: Recordings header/rejected, yaml/required and edges/sizes-and-hidden-namesakes.
-- before .agents/skills/deploy/SKILL.md:
--   Build first.
-- after .agents/skills/deploy/SKILL.md:
--   ---
--   name: deploy
--   description: Deploys the site.
--   ---
--   Build first.
SELECT s.path, s.culprit_line AS line,
       format('the %s `%s` is dropped by %s, because %s', s.kind, s.skill, group_concat(a.title, ' and '), s.detail) AS message,
       iif(s.agent = 'claude', 'Move most of the text to files beside it, and point to those.', NULL) AS fix, s.path AS whole_file
FROM skills s JOIN agents a USING (repo, agent) JOIN files f USING (file_id)
WHERE s.cause = 'malformed' AND s.kind <> 'subagent' AND s.plugin IS NULL AND f.instructions > 0
  AND NOT (coalesce(f.frontmatter, 'prose') = 'prose' AND s.agent <> 'claude' AND EXISTS (
      SELECT 1 FROM paths p WHERE p.arrives AND p.target = s.name AND p.file_id <> s.file_id))
  -- Frontmatter that is broken for Claude Code too is SKILL002's.
  AND NOT (coalesce(f.frontmatter, 'prose') NOT IN ('valid', 'repaired', 'prose') AND EXISTS (
      SELECT 1 FROM skills c WHERE c.file_id = s.file_id AND c.agent = 'claude' AND c.arrival <> 'never'))
GROUP BY s.file_id, s.detail
