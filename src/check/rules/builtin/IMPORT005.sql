-- id: IMPORT005
-- severity: note
-- agents: claude
-- summary: An import from outside the start folder, which needs approval
-- mechanic: A project's file may import from outside the start folder only after each user has approved
--   that once, and even then only at launch.
-- fix: Approve it when Claude Code asks, or copy the text into the project.
-- limits: Silent once you have approved. A target inside the repository is LOAD013.
-- evidence: Recordings imports/external-from-project, imports/external-approved and on-demand/external-import.
-- before CLAUDE.md:
--   @~/notes/style.md
-- after CLAUDE.md:
--   Indent with tabs.
SELECT path, line, written AS subject,
       '`' || written || '` lies outside the start folder' || CASE
           WHEN outcome = 'missing' THEN ', needs approval, and does not exist on this machine'
           WHEN arrival = 'on_demand' THEN ', and a file that loads on demand can never import from there'
           ELSE ', and loads only after approval' END AS message,
       iif(outcome = 'missing', NULL, target) AS whole_file
FROM imports
WHERE agent = 'claude' AND external AND level <> 'user' AND arrival <> 'never'
  AND ((cause = 'external' AND (instr(target, repo || '/') <> 1 OR arrival = 'on_demand'))
       OR (outcome = 'missing' AND written LIKE '@~/%' AND NOT in_code))
