-- id: LOAD021
-- severity: warning
-- agents: claude
-- tags: loss, quotes_nothing
-- summary: A file around a worktree, which has no copy of its own
-- mechanic: Claude Code reads the folders above the start folder, but not the main checkout or the folder
--   of the bare repository around a worktree. A file there that is not committed never reaches the worktree.
-- fix: Commit the file, link it into the worktree, or rename it to CLAUDE.local.md, which does load from there.
-- limits: Silent where the worktree has a file at the same path.
-- evidence: Recording discovery/worktree-inside-main.
-- before .git:
--   gitdir: ../.git/worktrees/feature
-- before ../.git/worktrees/feature/commondir:
--   ../..
-- before ../CLAUDE.md:
--   Indent with tabs.
-- after CLAUDE.md:
--   Indent with tabs.
SELECT min(path) AS path, 1 AS line, json_group_array(path) AS whole_file,
       substr(found_as, length(detail) + 2) || iif(count(*) > 1, ' and ' || (count(*) - 1) || ' more never reach', ' never reaches')
           || ' Claude Code here: ' || reason AS message
FROM loads l
WHERE l.agent = 'claude' AND l.cause = 'main_checkout'
  AND l.repo || substr(l.found_as, length(l.detail) + 1) NOT IN (SELECT found_as FROM loads)
  AND NOT EXISTS (SELECT 1 FROM loads o WHERE o.text_id = l.text_id AND o.agent = 'claude' AND o.level <> 'ancestor')
GROUP BY detail
