-- id: SKILL010
-- severity: warning
-- verdict: stale from warning
-- summary: A skill or subagent that is named but does not exist
-- mechanic: The model is told to use something that it is not offered, and goes on without it. A subagent starts without
--   the skills under its `skills` key that are not there.
-- fix: Correct the name, or add the skill to the project.
-- limits: Reads only a name in a code span, as in "use the `deploy` skill", and only in a project that has skills or subagents
--   of its own. A plugin's name, an example and a name that any file or folder of the project has are left alone. So is a
--   name that is near none of the project's, and that its history never had.
-- evidence: Recording subagent/preload, and the project's own files.
-- before CLAUDE.md:
--   Use the `deploy-site` skill for each release.
-- before .claude/skills/deploy/SKILL.md:
--   ---
--   description: Deploys the site.
--   ---
--   Build first.
-- after CLAUDE.md:
--   Use the `deploy` skill for each release.
SELECT path, min(line) AS line, written AS subject,
       format('the project has no %s `%s`%s', iif(kind = 'subagent', kind, 'skill'), written, iif(kind = 'preload', ' to preload', '')) AS message,
       'Did you mean `' || suggestion || '`?' AS fix
FROM skill_links
WHERE kind <> 'attachment' AND NOT found
GROUP BY file_id, written
