-- id: CONFLICT002
-- severity: warning
-- verdict: contradicted
-- tags: two_sided
-- unless: CONFLICT001
-- summary: Two instructions give one setting two values
-- mechanic: Memory files are joined, and none overrides another. The model sees both values, and nothing
--   tells it which one counts. If each value is for another agent, the agents undo each other's work.
-- fix: Keep one value, or say in each instruction where it applies.
-- evidence: Claude Code's memory documentation: files are concatenated, and of two contradicting rules
--   Claude may pick either.
-- limits: Tools and styles clash only within the families of its vocabulary. A value for one language,
--   platform or part of the project is taken to refine a general one. `--overlap` sets how alike the two
--   subjects must be.
--   Text that only Cursor or Copilot loads is compared only when that agent leads.
-- before CLAUDE.md:
--   - Maximum line length is 100 characters.
-- before CLAUDE.local.md:
--   - Wrap lines at 80 columns.
-- after CLAUDE.local.md:
--   - Wrap commit messages at 80 columns.
WITH pairs AS (
    -- A family, a version or an indent is a subject in itself. Any other number has only its terms.
    SELECT *, path = other_path AS is_one_file, kind = 'choice' OR key LIKE '% version' OR key = 'spaces' AS is_named
    FROM claim_pairs WHERE set_apart < 2 AND kind NOT IN ('action', 'consent', 'preference')
      AND (agent <> other_agent OR agent IN (SELECT agent FROM agents WHERE recorded OR position = 1))
), found AS MATERIALIZED (
    SELECT path, line, other_path, other_name, other_line, other_text, agent = other_agent AS is_together,
           CASE WHEN key = 'spaces' THEN 'the indent' WHEN is_named THEN 'the ' || key ELSE 'a value' END AS setting,
           min(format('%d%3d%s%9d', agent <> other_agent, 99 - shared, other_path, other_line))
    FROM pairs
    WHERE CASE
        -- A package may describe itself, and one file may describe two things.
        WHEN iif(is_one_file, is_soft AND other_is_soft, is_soft AND arrival <> 'launch' OR other_is_soft AND other_arrival <> 'launch') THEN false
        WHEN key LIKE '% version' AND (value LIKE other_value || '.%' OR other_value LIKE value || '.%') THEN false
        WHEN kind = other_kind THEN true
        -- A bound allows any value on its side.
        WHEN key LIKE '% version' AND value || other_value LIKE '%.%' THEN false
        WHEN kind = 'floor' OR other_kind = 'ceiling' THEN value + 0 > other_value + 0
        ELSE value + 0 < other_value + 0
        END
      AND :overlap <= 1.0 * (is_named + shared) / (is_named + shared + own + other_own)
                      * iif(is_limited OR (own AND other_own), 0.4, 1) * iif(is_one_file, 0.6, 1)
    GROUP BY path, line
)
SELECT path, line, other_path || ':' || other_line AS related,
       format('this disagrees on %s with %s:%d, which %s "%!.120s%s"', setting, other_name, other_line,
              iif(is_together, 'says', 'tells another agent'), other_text, iif(length(other_text) > 120, '…', '')) AS message
FROM found
