-- id: CONFLICT001
-- severity: warning
-- summary: Two instructions in context together give opposite orders
-- mechanic: Memory files are joined, and none overrides another. Given two orders that cannot both be
--   obeyed, the model picks one, and not the same one each time.
-- fix: Delete one of the two, or say in each when it applies.
-- evidence: Claude Code's memory documentation: files are concatenated, and of two contradicting rules
--   Claude may pick either.
-- limits: It compares words, and knows only the synonyms in its vocabulary. It leaves alone an order with a
--   stated exception, a ban that is narrower than the order, and orders under headings that set them apart.
--   `--overlap` sets how alike the two subjects must be. It reports ten instructions in a file at most.
-- before CLAUDE.md:
--   - Add a docstring to every public function.
-- before CLAUDE.local.md:
--   - Public functions should not have docstrings.
-- after CLAUDE.local.md:
--   - Private functions should not have docstrings.
WITH scored AS (
    SELECT *, CASE
        -- "X over Y" against "Y over X". The two things count as shared.
        WHEN kind = 'preference' THEN (2.0 + shared) / (2 + shared + own + other_own) * iif(own AND other_own, 0.4, 1)
        -- Obeying the order breaks the ban only if the ban says nothing that the order does not.
        ELSE 3.0 * shared / (3 * shared + own + other_own)
             * CASE WHEN own = 0 OR (kind = 'consent' AND other_own = 0) THEN 1 WHEN other_own = 0 THEN 0.47 ELSE 0.45 END
    END AS likeness
    FROM claim_pairs
    WHERE kind IN ('action', 'consent', 'preference') AND kind = other_kind AND NOT is_apart
      AND NOT (stance = 'waive' AND other_stance = 'allow')
), closest AS (
    SELECT *, max(likeness), row_number() OVER (PARTITION BY path ORDER BY line) AS nth, count(*) OVER (PARTITION BY path) AS total
    FROM scored WHERE likeness >= :overlap GROUP BY path, line
)
SELECT path, line, earlier_path || ':' || earlier_line AS related,
       format('this contradicts %s:%d, which says "%!.120s%s"', earlier_name, earlier_line, earlier_text, iif(length(earlier_text) > 120, '…', ''))
       || iif(nth = 10 AND total > 10, format('; %d later lines of this file have contradictions too', total - 10), '') AS message
FROM closest WHERE nth <= 10
