-- id: LOAD016
-- severity: warning
-- tags: loss, quotes_nothing
-- summary: A setting that has no effect
-- mechanic: No agent objects to a key that it does not know, so one that is misspelt, in the wrong case or
--   at the wrong depth does nothing. Codex counts only top-level keys, so a line added below a `[table]` header does nothing. It
--   ignores a fallback name with a slash, root markers in a project's file, and that whole file until
--   you trust the project. Gemini CLI ignores the old `contextFileName`, and reads a project's settings
--   only in the start folder. opencode passes over an entry of `instructions` that names no file, and
--   looks for one from the start folder upwards, not beside the configuration. Claude Code ignores a
--   relative `autoMemoryDirectory`.
-- fix: Move the key above the first `[table]` header.
-- limits: Trust is each user's own, so a project's file that you have not trusted is only a note.
-- evidence: Codex recordings config/key-under-table, fallback/paths-ignored, markers/project-config-ignored
--   and trust/unlisted-project-config-ignored. Gemini CLI recordings settings/old-key-ignored and
--   settings/only-in-start-folder. opencode recordings config/unknown-key and instructions/not-beside-the-file.
-- before .gemini/settings.json:
--   { "contextFileName": "AGENTS.md" }
-- after .gemini/settings.json:
--   { "context": { "fileName": "AGENTS.md" } }
WITH judged AS (
    SELECT s.*, a.title, CASE
        WHEN s.key = 'near_miss' THEN 'slip'
        WHEN s.agent = 'claude' THEN iif(s.value LIKE '/%' OR s.value LIKE '~/%' OR s.value LIKE '_:%', NULL, 'relative')
        WHEN s.agent = 'opencode' THEN CASE WHEN NOT f.is_read THEN NULL WHEN NOT s.effective THEN 'replaced'
            WHEN s.matches = 0 THEN 'dead' END
        WHEN s.key = 'contextFileName' THEN 'old'
        WHEN s.agent = 'gemini' THEN iif(f.is_read, NULL, 'above')
        WHEN s.key LIKE '%.%' THEN 'table'
        WHEN s.key = 'project_root_markers' AND s.layer = 'project' THEN 'markers'
        WHEN s.key = 'project_doc_fallback_filenames' AND s.value LIKE '%/%' THEN 'slash'
        WHEN NOT f.is_read THEN 'trust' END AS fault
    FROM settings s JOIN settings_files f USING (repo, agent, path) JOIN agents a USING (repo, agent)
    WHERE (s.agent IN ('codex', 'gemini', 'opencode') OR s.key IN ('near_miss', 'autoMemoryDirectory'))
      AND NOT (s.key = 'contextFileName' AND (s.value = 'GEMINI.md' OR EXISTS (
          -- The old key is often kept beside the new one, for older versions.
          SELECT 1 FROM settings n WHERE n.path = s.path AND n.key = 'context.fileName')))
)
SELECT path, min(line) AS line, iif(fault = 'trust', 'note', 'warning') AS severity,
       CASE fault
           WHEN 'slip' THEN title || ' ignores `' || value || '`; the key is `' || matcher || '`'
           WHEN 'relative' THEN 'Claude Code ignores `autoMemoryDirectory`, because `' || value || '` is a relative path'
           WHEN 'replaced' THEN 'another configuration file in this folder replaces these `instructions`'
           WHEN 'dead' THEN '`' || value || '` in `instructions` names no file, so opencode passes over it'
           WHEN 'old' THEN 'Gemini CLI no longer reads `contextFileName`, so ' || value || ' does not load'
           WHEN 'above' THEN 'Gemini CLI reads settings only in the start folder, so `' || key || '` has no effect from here'
           WHEN 'table' THEN 'this key stands under a table, as `' || key || '`, so Codex ignores it'
           WHEN 'markers' THEN 'Codex ignores `project_root_markers` in a project''s configuration'
           WHEN 'slash' THEN 'Codex ignores the fallback name `' || value || '`, because it has a `/`'
           ELSE 'Codex ignores `' || key || '` until you trust this project' END AS message,
       CASE fault
           WHEN 'slip' THEN 'Write `' || matcher || '`' || iif(matcher LIKE '%.%', ', where each dot stands for a nested object.', ' at the top level.')
           WHEN 'relative' THEN 'Write an absolute path, or one that starts with `~/`.'
           WHEN 'replaced' THEN 'Keep all entries in one file.'
           WHEN 'dead' THEN 'Write the path from the project''s root, or an absolute one; or remove it.'
           WHEN 'old' THEN 'Write `"context": { "fileName": ... }`.'
           WHEN 'above' THEN 'Start Gemini CLI in the root, or set it in ~/.gemini/settings.json.'
           WHEN 'markers' THEN 'Set it in ~/.codex/config.toml.'
           WHEN 'slash' THEN 'Make AGENTS.md a link to that file.'
           WHEN 'trust' THEN 'Trust the project when Codex asks.' END AS fix
FROM judged WHERE fault IS NOT NULL
GROUP BY path, fault, CASE WHEN fault IN ('trust', 'above') THEN '' WHEN fault IN ('slip', 'dead') THEN value ELSE key END
