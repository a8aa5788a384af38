-- id: WEIGHT002
-- severity: note
-- agents: claude
-- tags: length
-- summary: Over 600 lines at launch
-- mechanic: Every launch file is in every conversation, and each instruction competes with all the others.
-- fix: Give the rules that concern only some files a `paths` key, or move them to nested CLAUDE.md files.
-- evidence: Claude Code's documentation of memory.
-- before CLAUDE.md: repeated 601 times
--   One of many lines.
-- after CLAUDE.md: repeated 600 times
--   One of many lines.
SELECT path, 1 AS line,
       sum(sent_lines) || ' lines (' || sum(sent_bytes) || ' bytes) load at launch, ' || iif(count(*) = 1, 'all', max(sent_lines) || ' of them') || ' from ' || name AS message,
       path AS whole_file
FROM loads
WHERE agent = 'claude' AND arrival = 'launch'
GROUP BY repo HAVING sum(sent_lines) > 600
