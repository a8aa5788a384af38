-- id: LOAD013
-- severity: note
-- agents: claude
-- tags: loss, quotes_nothing
-- summary: What is lost when the agent starts in a package folder of a monorepo
-- mechanic: From a subfolder Claude Code still reads the root's memory files, but their imports and
--   linked rules now lie outside the start folder and are dropped, and the root's
--   .claude/settings.json is not read at all.
-- fix: Start the agent in the root, or put what every package needs into the root's CLAUDE.md or .claude/rules itself.
-- limits: A note from the root, and an error when the subfolder is the start folder.
-- evidence: Recordings imports/external-from-subfolder, symlinks/rule-from-subfolder and settings/from-subfolder.
-- before CLAUDE.md:
--   @docs/style.md
-- before docs/style.md:
--   Indent with tabs.
-- before packages/api/package.json:
--   {}
-- after CLAUDE.md:
--   Indent with tabs.
WITH site AS (
    SELECT repo, start <> repo AS is_started_below, iif(start <> repo, substr(start, length(repo) + 2), package) AS folder
    FROM repos WHERE start <> repo OR package IS NOT NULL
),
lost AS (
    SELECT 1 AS rank, i.path, i.line, i.written AS subject, i.target, 'the import ' || i.written AS what
    FROM site, imports i
    WHERE i.agent = 'claude' AND i.arrival = 'launch' AND i.level IN ('project', 'ancestor')
      AND instr(i.target, i.repo || '/') = 1
      AND iif(is_started_below, i.external AND i.target_arrival = 'never' AND i.outcome = 'refused',
              i.outcome = 'loaded' AND instr(i.target, i.repo || '/' || folder || '/') <> 1
              AND EXISTS (SELECT 1 FROM loads t WHERE t.file_id = i.target_id AND t.agent = 'claude' AND t.role = 'import' AND t.hops = 1))
    UNION ALL
    SELECT 2, l.found_as, 1, NULL, l.path, 'the linked rule ' || l.name
    FROM site, loads l
    WHERE l.agent = 'claude' AND l.role = 'rule' AND l.found_as <> l.path AND instr(l.path, l.repo || '/') = 1
      AND iif(is_started_below, l.cause = 'linked_outside', l.level = 'project' AND l.arrival <> 'never')
    UNION ALL
    SELECT 3, s.path, min(s.line), NULL, s.path,
           'the ' || CASE max(s.key = 'claudeMdExcludes') || max(s.key = 'permissions.deny') || max(s.key LIKE 'hooks.%')
               WHEN '100' THEN 'excludes' WHEN '010' THEN 'deny rules' WHEN '001' THEN 'hooks'
               WHEN '110' THEN 'excludes and deny rules' WHEN '101' THEN 'excludes and hooks'
               WHEN '011' THEN 'deny rules and hooks' ELSE 'excludes, deny rules and hooks' END || ' of .claude/settings.json'
    FROM site, settings s JOIN settings_files f USING (repo, agent, path)
    WHERE s.agent = 'claude' AND s.layer = 'project' AND f.is_read <> is_started_below
      AND (s.key IN ('claudeMdExcludes', 'permissions.deny') OR s.key LIKE 'hooks.%') AND s.value NOT LIKE '%whyrule hook%'
    GROUP BY s.path
)
SELECT path, line, subject, iif(is_started_below, 'error', 'note') AS severity,
       'an agent started in ' || folder || ' loses '
           || (SELECT group_concat(what, ' and ') FROM (SELECT DISTINCT what FROM lost ORDER BY rank, line LIMIT 4))
           || iif((SELECT count(DISTINCT what) FROM lost) > 4, ', and more', '') AS message,
       CASE WHEN rank = 3 THEN 'Start the agent in the root, or repeat these settings in ' || folder || '/.claude/settings.json.'
            WHEN 3 IN (SELECT rank FROM lost) THEN 'Start the agent in the root. Or put the text into the root''s CLAUDE.md, and repeat the settings in '
                || folder || '/.claude/settings.json.' END AS fix,
       iif(is_started_below, (SELECT json_group_array(target) FROM lost WHERE rank < 3), NULL) AS whole_file
FROM site, (SELECT * FROM lost ORDER BY rank, path, line LIMIT 1)
