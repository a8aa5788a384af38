-- Store only: as the comparison, which this adds to.

DELETE FROM comparison;
DELETE FROM sketch;
-- Sketches are made again from the stored claims, and no code reads this kind any more.
DELETE FROM claim WHERE kind = 'name';
CREATE INDEX sketch_by_name ON sketch (name) WHERE name IS NOT NULL;
ALTER TABLE variant ADD COLUMN difference TEXT;
DROP VIEW drift;

-- One row for each copy of an instruction or file whose copies differ between repositories.
--   unit: instruction or file
--   majority: the version that most repositories have; copies of one thing share it
--   repos: how many repositories have this copy's version
--   likeness: to the majority, from 0 to 1
--   line, text: null for a file
--   difference: from the majority: ban, number, tool, exception or wording; rules for a file
CREATE VIEW drift AS
SELECT v.unit, printf('%012x', v.majority) AS majority, printf('%012x', v.version) AS version,
       v.version = v.majority AS is_majority, v.repos, round(v.likeness, 2) AS likeness,
       f.repo, f.path, f.name, f.text_id, i.line, i.text, v.difference
FROM variant v CROSS JOIN compared_files f USING (text_id)
LEFT JOIN item i ON v.unit = 'instruction' AND i.text_id = v.text_id AND i.ordinal = v.ordinal;
