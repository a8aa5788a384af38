-- id: CONFLICT005
-- severity: warning
-- agents: codex, gemini, pi, cursor, copilot
-- summary: Copies for different agents that have drifted apart
-- mechanic: Each agent reads its own file. Where one is a copy of another, an edit to one of them leaves
--   the other agents with the old instruction.
-- fix: Bring the copies level; better, keep the text once and link to it or import it.
-- limits: Two files are copies if they are the main files of one folder, or rules of one name, and more
--   than half of each is the same. An instruction that was reworded in its place is a warning; one that
--   only one copy has may be meant for one agent, and is a note. Lines that name an agent are passed over.
-- evidence: Claude Code recording agents-md/shadowed; Codex and Gemini CLI recordings names/others-not-read.
-- before CLAUDE.md:
--   - Indent with tabs.
--   - Keep lines short.
--   - Test with `make check`.
-- before AGENTS.md:
--   - Indent with tabs.
--   - Keep lines short.
--   - Test with `make test`.
-- after AGENTS.md: a link to CLAUDE.md
WITH named AS MATERIALIZED (
    SELECT file_id, path, name, text_id, instructions, CASE
        WHEN '/' || name GLOB '*/.claude/rules/*' OR '/' || name GLOB '*/.cursor/rules/*' OR name GLOB '.github/instructions/*' THEN
            'rule ' || replace(replace(replace(substr(name, length(rtrim(name, replace(name, '/', ''))) + 1), '.instructions.md', ''), '.mdc', ''), '.md', '')
        WHEN name IN ('.claude/CLAUDE.md', '.github/copilot-instructions.md', '.cursorrules') THEN 'main '
        WHEN substr('/' || name, -10) IN ('/CLAUDE.md', '/AGENTS.md', '/GEMINI.md') THEN 'main ' || substr(name, 1, length(name) - 9)
        END AS family
    FROM files WHERE level <> 'user' AND aside IS NULL AND instructions > 1
), pairs AS MATERIALIZED (
    SELECT a.file_id AS one, b.file_id AS other FROM named a JOIN named b USING (family)
    WHERE a.file_id < b.file_id AND a.text_id <> b.text_id AND max(a.instructions, b.instructions) < 3 * min(a.instructions, b.instructions)
      AND (family LIKE 'main %' OR substr(a.name, 1, instr(a.name, '/')) <> substr(b.name, 1, instr(b.name, '/')))
      -- Of several equal copies, the first stands for all.
      AND NOT EXISTS (SELECT 1 FROM named e WHERE e.family = a.family
                        AND ((e.text_id = a.text_id AND e.file_id < a.file_id) OR (e.text_id = b.text_id AND e.file_id < b.file_id)))
), items AS MATERIALIZED (
    SELECT file_id, path, name, line, lower(text) AS words FROM instructions
    WHERE file_id IN (SELECT one FROM pairs UNION SELECT other FROM pairs) AND kind NOT IN ('heading', 'frontmatter')
), marked AS MATERIALIZED (
    SELECT p.one, p.other, i.*, (p.one + p.other - i.file_id, words) IN (SELECT file_id, words FROM items) AS is_shared
    FROM pairs p JOIN items i ON i.file_id IN (p.one, p.other)
), copies AS MATERIALIZED (
    SELECT one, other FROM (SELECT one, other, avg(is_shared) AS share FROM marked GROUP BY one, other, file_id)
    GROUP BY one, other HAVING count(*) = 2 AND min(share) > 0.5
), apart AS MATERIALIZED (
    -- `place` tells where an instruction stands: after how many shared ones.
    SELECT * FROM (SELECT *, sum(is_shared) OVER (PARTITION BY one, other, file_id ORDER BY line) AS place
                   FROM copies JOIN marked USING (one, other))
    WHERE NOT is_shared AND NOT (words LIKE '%claude%' OR words LIKE '%agents.md%' OR words LIKE '%codex%'
                                 OR words LIKE '%gemini%' OR words LIKE '%cursor%' OR words LIKE '%copilot%' OR words LIKE '<!--%')
), firsts AS MATERIALIZED (
    SELECT *, min(line), count(*) AS lines FROM apart GROUP BY one, other, file_id, place
), judged AS (
    SELECT a.*, b.line AS twin_line, (SELECT total(lines) FROM firsts c WHERE (c.one, c.other) = (a.one, a.other)) AS differing,
           max((b.line IS NOT NULL) * 1e7 + (a.file_id = a.other) * 1e6 - a.line)
    FROM firsts a LEFT JOIN firsts b ON (b.one, b.other, b.place) = (a.one, a.other, a.place) AND b.file_id <> a.file_id
         -- Lines that start or end alike are one instruction in two wordings.
         AND (substr(a.words, 1, 8) = substr(b.words, 1, 8) OR substr(a.words, -12) = substr(b.words, -12))
    GROUP BY a.one, a.other
)
SELECT j.path, j.line, iif(twin_line IS NULL, 'note', 'warning') AS severity, t.path || ':' || coalesce(twin_line, 1) AS related,
       j.name || ' and ' || t.name || ' are copies that have drifted apart: '
           || iif(twin_line IS NULL, 'this is in only one of them', 'this reads differently there')
           || iif(differing > 1 + (twin_line IS NOT NULL), format(', and %d instructions in all have no twin', differing), '') AS message
FROM judged j JOIN named t ON t.file_id = j.one + j.other - j.file_id
