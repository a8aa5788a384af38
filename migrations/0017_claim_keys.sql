-- Store only: what the view says of its keys. Its rows are as before.
DROP VIEW claims;

-- One row for each thing that an instruction orders, for each agent that it reaches.
--   arrival: as in loads, but on_demand for a file that loads from another start folder
--   kind: action, consent (asking first), preference, choice (within a family), amount, ceiling or floor
--   stance: require, forbid, allow or waive
--   key: the action, family or unit; a banned code span stands in backticks
--   value: the preferred thing, chosen member or number
--   terms: a JSON array of the words of its subject, in their base forms
--   context: a JSON array of the words of its heading, lead-in and label that may narrow it
--   is_soft: it only describes how things are, or leans one way, and does not order it
CREATE VIEW claims AS
SELECT l.file_id, c.ordinal, r.root AS repo, f.path, f.name, f.level, f.aside, l.agent,
       iif(l.cause = 'other_start', 'on_demand', l.arrival) AS arrival, l.position, i.line, i.text,
       c.kind, c.stance, c.key, c.value, c.terms, c.context, c.is_soft
FROM prose CROSS JOIN file f ON f.id = prose.file_id CROSS JOIN repo r ON r.id = f.repo_id CROSS JOIN load l ON l.file_id = f.id
CROSS JOIN claim c USING (text_id) CROSS JOIN item i USING (text_id, ordinal)
WHERE l.can_arrive
  AND NOT EXISTS (SELECT 1 FROM lost_item WHERE file_id = l.file_id AND agent = l.agent AND ordinal = c.ordinal);
