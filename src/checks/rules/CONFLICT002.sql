-- id: CONFLICT002
-- severity: warning
-- summary: Two instructions in context together give one setting two values
-- mechanic: Memory files are joined, and none overrides another. The model sees both values, and nothing
--   tells it which one counts.
-- fix: Keep one value, or say in each instruction where it applies.
-- evidence: Claude Code's memory documentation: files are concatenated, and of two contradicting rules
--   Claude may pick either.
-- limits: Tools and styles clash only within the families of its vocabulary. A value for one language,
--   platform or part of the project is taken to refine a general one. `--overlap` sets how alike the two
--   subjects must be. It reports ten instructions in a file at most.
-- before CLAUDE.md:
--   - Maximum line length is 100 characters.
-- before CLAUDE.local.md:
--   - Wrap lines at 80 columns.
-- after CLAUDE.local.md:
--   - Wrap commit messages at 80 columns.
WITH pairs AS MATERIALIZED (
    SELECT * FROM claim_pairs WHERE NOT is_apart AND NOT is_local_fact
), scored AS (
    -- A family or version is a subject in itself. A number has only its terms.
    SELECT *, (1.0 * is_named + shared) / (is_named + shared + own + other_own + 1e-9)
              * iif(is_limited OR (own AND other_own), 0.4, 1) + 1e-6 AS likeness
    FROM (SELECT *, kind = 'choice' OR key LIKE '% version' OR key = 'spaces' AS is_named FROM pairs)
    WHERE CASE
        WHEN kind IN ('action', 'consent', 'preference') THEN false
        WHEN key LIKE '% version' AND (value LIKE other_value || '.%' OR other_value LIKE value || '.%') THEN false
        WHEN kind = other_kind THEN true
        -- A bound allows any value on its side.
        WHEN key LIKE '% version' AND value || other_value LIKE '%.%' THEN false
        WHEN kind = 'floor' OR other_kind = 'ceiling' THEN CAST(value AS REAL) > CAST(other_value AS REAL)
        ELSE CAST(value AS REAL) < CAST(other_value AS REAL)
    END
), closest AS (
    SELECT *, max(likeness), row_number() OVER (PARTITION BY path ORDER BY line) AS nth, count(*) OVER (PARTITION BY path) AS total
    FROM scored
    WHERE likeness >= :overlap
      -- "Use X, never Y" against "use Y" is one fault, and CONFLICT001 reports it.
      AND (path, line, earlier_path, earlier_line) NOT IN (
          SELECT path, line, earlier_path, earlier_line FROM pairs
          WHERE kind = 'action' AND stance = 'forbid' AND own = 0 AND 3.0 * shared / (3 * shared + other_own) >= :overlap)
    GROUP BY path, line
)
SELECT path, line, earlier_path || ':' || earlier_line AS related,
       format('this gives another %s than %s:%d, which says "%!.120s%s"', iif(is_named AND key <> 'spaces', key, 'value'),
              earlier_name, earlier_line, earlier_text, iif(length(earlier_text) > 120, '…', ''))
       || iif(nth = 10 AND total > 10, format('; %d later lines of this file have such clashes too', total - 10), '') AS message
FROM closest WHERE nth <= 10
