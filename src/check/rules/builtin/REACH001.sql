-- id: REACH001
-- severity: error
-- tags: loss, quotes_hidden, comment
-- summary: An instruction stands in an HTML comment, which is stripped
-- mechanic: Claude Code removes block-level HTML comments before it sends a memory file, so the model never
--   sees what they say.
-- fix: Move the instruction out of the comment, or delete it if it no longer applies.
-- evidence: Recordings comments/block and comments/in-containers.
-- limits: Markers, licence headers, to-do notes, template hints and notes between maintainers are left alone, and
--   so is a comment that opens as one of those. An instruction that does not read as an order is missed.
-- before CLAUDE.md:
--   # Rules
--
--   <!-- Always run the linter on the files that you touch. -->
-- after CLAUDE.md:
--   # Rules
--
--   Always run the linter on the files that you touch.
WITH commented AS (
    -- A file that holds nothing but comments does not load, and for that very reason.
    SELECT x.file_id FROM losses x JOIN loads l USING (file_id, agent) WHERE x.cause = 'comment' AND coalesce(l.cause, 'empty') = 'empty'
), hidden AS MATERIALIZED (
    SELECT c.file_id, c.path, c.loss_line, c.line, min(c.text) AS text,
           max(c.kind = 'order' AND c.label <> 'implied'
               -- `always-load: true` is a marker for some tool.
               AND substr(c.text, 1, instr(c.text || ' ', ' ')) NOT GLOB '[a-z]*-*: ') AS is_order,
           max(c.kind = 'remark') AS is_remark,
           max(c.kind = 'remark' AND (c.line <= c.loss_line + 1 OR c.label = 'licence')) AS marks_comment
    FROM cues c
    WHERE c.file_id IN commented AND c.cause = 'comment' AND c.kind IN ('order', 'remark')
    GROUP BY c.file_id, c.ordinal
), comments AS (
    SELECT path, min(line) FILTER (WHERE is_order AND NOT is_remark) AS line, sum(is_order AND NOT is_remark) AS orders
    FROM hidden GROUP BY file_id, loss_line HAVING orders > 0 AND NOT max(marks_comment)
)
SELECT path, line,
       iif(orders = 1, 'this instruction is in an HTML comment, so it never reaches the model',
           format('%d instructions, starting here, are in an HTML comment, so they never reach the model', orders)) AS message
FROM comments
