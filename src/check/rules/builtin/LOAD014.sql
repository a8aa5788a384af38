-- id: LOAD014
-- severity: warning
-- tags: loss, quotes_nothing
-- summary: A project's setting that turns instruction files off
-- mechanic: `CLAUDE_CODE_DISABLE_CLAUDE_MDS` in the `env` block turns off every instruction file, and
--   disabling the AGENTS.md plugin turns off every AGENTS.md, for all who use these settings.
--   Copilot has such switches in .vscode/settings.json.
-- fix: Remove the setting, or the files that it makes pointless.
-- limits: The user's own settings and environment are LOAD020's.
-- evidence: Recordings discovery/disabled-by-environment, memory/disabled-by-env-setting and agents-md/plugin-disabled.
-- before AGENTS.md:
--   Indent with tabs.
-- before .claude/settings.json:
--   { "enabledPlugins": { "agents-md@builtin": false } }
-- after .claude/settings.json: deleted
SELECT l.culprit AS path, l.culprit_line AS line,
       '`' || l.detail || '` keeps ' || min(l.name) || iif(count(*) > 1, ' and ' || (count(*) - 1) || ' more', '')
           || ' from loading' AS message,
       json_group_array(l.path) AS whole_file
FROM loads l JOIN settings_files s ON s.path = l.culprit AND s.agent = l.agent
WHERE l.cause = 'disabled' AND l.role NOT IN ('auto_memory', 'skill', 'command', 'subagent') AND s.layer IN ('project', 'local')
GROUP BY l.culprit, l.culprit_line
