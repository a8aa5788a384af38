-- id: LOAD003
-- severity: warning
-- agents: claude
-- tags: loss, quotes_nothing
-- summary: An instruction file that Claude Code does not read
-- mechanic: Claude Code reads AGENTS.md only as a fallback. Once a CLAUDE.md or CLAUDE.local.md loads
--   from the start folder or above, every AGENTS.md is off, nested ones too. Other tools' files are
--   never read.
-- fix: Import the file from CLAUDE.md, with `@AGENTS.md` on a line of its own.
-- limits: An error where the shadowing looks accidental. Silent where nine tenths of the text arrives
--   anyway, or the file only points to CLAUDE.md. Other tools' files get one note, and only in a
--   project that gives Claude Code nothing.
-- evidence: Recordings agents-md/shadowed, agents-md/shadowed-by-local, agents-md/shadowed-by-ancestor
--   and discovery/other-tools.
-- before AGENTS.md:
--   Indent with tabs.
-- before CLAUDE.md:
--   See AGENTS.md.
-- after CLAUDE.md:
--   @AGENTS.md
WITH unread AS (
    SELECT * FROM loads WHERE agent = 'claude' AND cause IN ('shadowed', 'foreign') AND file_id NOT IN (SELECT file_id FROM skills)
), links AS (
    SELECT path FROM imports WHERE obstacle = 'link_as_text'
), arriving AS (
    SELECT lower(text) FROM arrivals WHERE agent = 'claude' AND arrival <> 'never'
),
-- Shadowed files whose text would make a difference.
lost AS (
    SELECT l.* FROM unread l JOIN files f USING (file_id)
    WHERE l.cause = 'shadowed' AND f.aside IS NULL AND instr(l.found_as, l.repo || '/') = 1
      AND (SELECT avg(lower(text) NOT IN arriving) > 0.1
                  AND NOT (count(*) <= 4 AND max(instr(text, 'CLAUDE.md')) > 0)
           FROM instructions i WHERE i.file_id = l.file_id AND kind NOT IN ('heading', 'frontmatter'))
      -- A link that was checked out as text is LOAD012's.
      AND l.culprit NOT IN links AND l.path NOT IN links
      -- So is a failed import IMPORT006's, and one from outside the start folder LOAD013's.
      AND l.file_id NOT IN (SELECT target_id FROM imports WHERE agent = 'claude' AND target_id AND arrival <> 'never' AND obstacle IS NOT 'quoted')
),
by_shadow AS (
    SELECT file_id, path, name, level, culprit, detail, min(position), count(*) AS files,
           json_group_array(path) AS paths
    FROM lost GROUP BY culprit
),
judged AS (
    SELECT b.*, CASE
        WHEN s.role = 'local' THEN 'is personal, so others get what you do not'
        WHEN s.level = 'ancestor' AND (b.level = 'project' OR instr(s.path, s.repo || '/') <> 1)
            THEN 'lies above the start folder'
        WHEN b.level <> 'nested' OR s.level = 'nested' THEN (
            SELECT 'only mentions AGENTS.md without importing it' FROM instructions i
            WHERE i.file_id = s.file_id AND kind <> 'heading'
            GROUP BY i.file_id HAVING count(*) <= 4 AND max(instr(text, 'AGENTS.md')) > 0)
        END AS accident,
        (SELECT lines FROM files WHERE file_id = b.file_id) AS added,
        (SELECT total(sent_lines) FROM loads WHERE agent = 'claude' AND arrival = 'launch') AS loaded
    FROM by_shadow b JOIN loads s ON s.path = b.culprit AND s.agent = 'claude'
)
SELECT path, 1 AS line, iif(accident IS NULL, 'warning', 'error') AS severity,
       name || iif(files > 1, ' and ' || (files - 1) || ' more AGENTS.md never reach', ' never reaches')
           || ' Claude Code, which reads ' || detail || ' instead' || coalesce('; that file ' || accident, '') AS message,
       iif(level = 'nested', 'Put a CLAUDE.md with the line `@AGENTS.md` beside each nested AGENTS.md. Each then loads only with its folder.',
           format('Import the file from CLAUDE.md, with `@AGENTS.md` on a line of its own. That takes each launch from %d line%s to about %d%s',
                  loaded, iif(loaded = 1, '', 's'), loaded + added + 1,
                  iif(added > max(loaded, 200), ', so consider moving over only what Claude Code lacks.', '.'))) AS fix,
       (SELECT json_group_array(value || ':1') FROM json_each(json_insert(paths, '$[#]', culprit))
        WHERE value <> judged.path) AS related,
       paths AS whole_file
FROM judged
UNION ALL
SELECT min(path), 1, 'note',
       'Claude Code gets no instructions here: ' || min(name)
           || iif(count(*) > 1, ' and ' || (count(*) - 1) || ' more are other tools'' files', ' is another tool''s file'),
       'Move what Claude Code should know to CLAUDE.md or AGENTS.md.', NULL, json_group_array(path)
FROM unread
WHERE cause = 'foreign' AND level = 'project'
  AND NOT EXISTS (SELECT 1 FROM loads WHERE agent = 'claude' AND level IN ('project', 'ancestor') AND role NOT IN ('foreign', 'skill', 'command', 'subagent'))
GROUP BY repo
