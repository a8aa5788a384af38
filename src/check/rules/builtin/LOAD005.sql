-- id: LOAD005
-- severity: error
-- tags: loss, quotes_nothing
-- summary: A settings file that is void as a whole
-- mechanic: A settings file that is not strict JSON, or that gives a known key the wrong type, is
--   ignored entirely, with its excludes, deny rules and hooks. Broken managed settings stop Claude
--   Code from starting.
-- fix: Mend the fault. Comments and trailing commas are not allowed.
-- limits: Only the keys that were seen to void a file are checked. A slip in the name, such as
--   `settings.jsonc`, counts where the right file is absent.
-- evidence: Recordings settings/invalid-json, settings/wrong-type, types/01 to types/20, and settings/excludes-as-string.
-- before .claude/settings.json:
--   { "permissions": { "deny": ["Read(.env)",] } }
-- after .claude/settings.json:
--   { "permissions": { "deny": ["Read(.env)"] } }
SELECT path, fault_line AS line, 'this whole file of ' || layer || ' settings is ignored, because ' || fault AS message
FROM settings_files
WHERE agent = 'claude' AND fault IS NOT NULL AND is_read
