-- id: CONFLICT001
-- severity: warning
-- verdict: contradicted
-- tags: two_sided
-- summary: Two instructions give opposite orders
-- mechanic: Memory files are joined, and none overrides another. Given two orders that cannot both be
--   obeyed, the model picks one, and not the same one each time. If each order is for another agent, the
--   agents undo each other's work.
-- fix: Delete one of the two, or say in each when it applies.
-- evidence: Claude Code's memory documentation: files are concatenated, and of two contradicting rules
--   Claude may pick either.
-- limits: It compares words, and knows only the synonyms in its vocabulary. It leaves alone an order with a
--   stated exception, a ban that is narrower than the order, and orders under headings that set them apart.
--   `--overlap` sets how alike the two subjects must be.
--   Text that only Cursor or Copilot loads is compared only when that agent leads.
-- before CLAUDE.md:
--   - Add a docstring to every public function.
-- before CLAUDE.local.md:
--   - Public functions should not have docstrings.
-- after CLAUDE.local.md:
--   - Private functions should not have docstrings.
WITH sides AS (
    SELECT *, path = other_path AS is_one_file, is_soft OR other_is_soft AS has_soft,
           -- What the ban says that the order does not. If there is nothing, obeying the order breaks the ban.
           iif(stance IN ('forbid', 'waive'), own, other_own) AS ban_own
    FROM claim_pairs
    WHERE kind IN ('action', 'consent', 'preference') AND kind = other_kind AND set_apart < 2
      AND (agent <> other_agent OR agent IN (SELECT agent FROM agents WHERE recorded OR position = 1))
      AND stance || other_stance NOT IN ('waiveallow', 'allowwaive')
), pairs AS (
    -- Where the order has the heart of the ban and more, one term that it lacks is more likely a turn of
    -- phrase than a limit, unless it is all that tells the two apart.
    SELECT *, ban_own = 0 OR kind = 'action' AND ban_own = 1 AND shared >= 2 + (key LIKE '% %') AND own AND other_own
              AND NOT (is_limited OR is_one_file) AS is_covered
    FROM sides
), found AS MATERIALIZED (
    -- The partner is the likest, and among equals always the same one.
    SELECT path, line, other_path, other_name, other_line, other_text, agent = other_agent AS is_together,
           min(format('%d%3d%s%9d', agent <> other_agent, 99 - shared, other_path, other_line))
    FROM pairs
    WHERE NOT (has_soft AND (is_one_file OR 'waive' IN (stance, other_stance))) AND :overlap <= CASE
        -- "X over Y" against "Y over X": the two things count as shared.
        WHEN kind = 'preference' THEN (2.0 + shared) / (2 + shared + own + other_own) * iif(own AND other_own, 0.4, 1)
        -- A banned code span is banned in any wording.
        ELSE max(3.0 * shared / (3 * shared + own + other_own), iif(key LIKE '%`%', 0.6, 0))
             * CASE WHEN is_covered THEN 1 WHEN own AND other_own THEN 0.45 WHEN kind = 'action' THEN 0.47 ELSE 1 END
        END
        -- A soft claim needs a near-exact opposite. So does one in the same file, whose author saw both.
        * CASE WHEN has_soft OR (is_one_file AND set_apart) THEN 0.5 WHEN is_one_file THEN 0.58 ELSE 1 END
    GROUP BY path, line
)
SELECT path, line, other_path || ':' || other_line AS related,
       format('this contradicts %s:%d, which %s "%!.120s%s"', other_name, other_line, iif(is_together, 'says', 'tells another agent'),
              other_text, iif(length(other_text) > 120, '…', '')) AS message
FROM found
