-- The rules that `--checks` or `--trust-checks` brought to a stored result, as they read then.
CREATE TABLE kept_rule (
    repo_id  INTEGER NOT NULL REFERENCES repo ON DELETE CASCADE,
    position INTEGER NOT NULL,
    file     TEXT NOT NULL,
    is_own   INTEGER NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (repo_id, position)
) WITHOUT ROWID;

-- One row for each of Claude Code's permission rules.
--   layer: user, project, local or managed
--   decision: allow, ask or deny
--   rule: as written, such as Bash(git push:*)
--   tool: the part before the brackets
--   pattern: the part in the brackets; null if the rule covers the whole tool
--   effective: 0 if Claude Code does not read the file, or ignores all of it for a fault
CREATE VIEW permissions AS
SELECT repo, agent, path, layer, line, substr(key, 13) AS decision, value AS rule,
       substr(value, 1, instr(value || '(', '(') - 1) AS tool,
       iif(value GLOB '*(*)', substr(value, instr(value, '(') + 1, length(value) - instr(value, '(') - 1), NULL) AS pattern,
       effective
FROM settings WHERE key IN ('permissions.allow', 'permissions.ask', 'permissions.deny');

-- One row for each agent and each file of a subagent. The columns up to memory are those of skills.
--   subagent: the name that it is invoked by
--   tools, model, permission_mode: as its frontmatter has them; null if it does not
CREATE VIEW subagents AS
SELECT file_id, repo, path, name, level, agent, arrival, cause, reason, skill AS subagent, plugin, description, memory,
       (SELECT value FROM field WHERE text_id = s.text_id AND key = 'tools') AS tools,
       (SELECT value FROM field WHERE text_id = s.text_id AND key = 'model') AS model,
       (SELECT value FROM field WHERE text_id = s.text_id AND key = 'permissionMode') AS permission_mode
FROM skills s WHERE kind = 'subagent';
