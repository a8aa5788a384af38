-- Earlier releases stored pairs that never load together too, which the view goes on leaving out.
ALTER TABLE claim_pair ADD COLUMN is_together INTEGER NOT NULL DEFAULT 1;
DROP VIEW claim_pairs;

-- One row for each pair of claims that may clash and are in context together, or that stand in the same
-- place for two agents. They are a ban and an order that involves what it bans, or two sides of one key.
-- The plain columns are of the claim that loads later. Each claim is paired with its four likest.
--   key: that of the ban, if one is a ban
--   shared: how many terms they have in common; own and other_own count the rest
--   is_limited: one names a language, platform, environment or part of the project that the other does not
--   set_apart: how many of the two stand in a context that the other lacks
--   other_agent: the agent that gets the other claim; the same as agent if the two are in context together
CREATE VIEW claim_pairs AS
SELECT r.root AS repo, l.agent, iif(b.stance IN ('forbid', 'waive'), b.key, a.key) AS key, k.shared, k.is_limited, k.set_apart,
       f.path, f.name, l.arrival, i.line, i.text, a.kind, a.stance, a.value, a.is_soft, max(json_array_length(a.terms) - k.shared, 0) AS own,
       g.path AS other_path, g.name AS other_name, m.arrival AS other_arrival, j.line AS other_line, j.text AS other_text,
       b.kind AS other_kind, b.stance AS other_stance, b.value AS other_value, b.is_soft AS other_is_soft,
       max(json_array_length(b.terms) - k.shared, 0) AS other_own, m.agent AS other_agent
FROM claim_pair k
CROSS JOIN file f ON f.id = k.file_id CROSS JOIN claim a ON a.text_id = f.text_id AND a.number = k.number
CROSS JOIN file g ON g.id = k.other_id CROSS JOIN claim b ON b.text_id = g.text_id AND b.number = k.other_number
CROSS JOIN item i ON i.text_id = a.text_id AND i.ordinal = a.ordinal
CROSS JOIN item j ON j.text_id = b.text_id AND j.ordinal = b.ordinal
CROSS JOIN repo r ON r.id = f.repo_id
CROSS JOIN load l ON l.file_id = f.id CROSS JOIN load m ON m.file_id = g.id
WHERE iif(k.is_together, l.agent = m.agent AND EXISTS (SELECT 1 FROM together t WHERE (t.agent, t.file_id, t.other_id) = (l.agent, f.id, g.id)),
          l.can_arrive AND m.can_arrive)
  AND NOT EXISTS (SELECT 1 FROM lost_item WHERE file_id = f.id AND agent = l.agent AND ordinal = a.ordinal)
  AND NOT EXISTS (SELECT 1 FROM lost_item WHERE file_id = g.id AND agent = m.agent AND ordinal = b.ordinal);
