-- Takes what is private out of a database, going by what was decided when it was indexed.

CREATE TEMP TABLE withheld (repo_id INTEGER NOT NULL, path TEXT NOT NULL, PRIMARY KEY (repo_id, path)) WITHOUT ROWID;

INSERT INTO withheld
SELECT repo_id, path FROM file WHERE NOT shared UNION SELECT repo_id, path FROM settings_file WHERE personal;

CREATE TEMP VIEW withheld_file AS
SELECT f.* FROM withheld w CROSS JOIN file f USING (repo_id, path);

-- A finding goes if it stands in such a file or points to one,
DELETE FROM finding WHERE EXISTS (
    SELECT 1 FROM repo r, (SELECT finding.path AS place
                           UNION ALL SELECT rtrim(rtrim(value, '0123456789'), ':') FROM json_each(finding.related))
    WHERE r.id = finding.repo_id AND (instr(place || '/', r.root || '/') <> 1 OR (r.id, place) IN withheld));

-- or if it names or quotes one, other than in the words of the repository's own file.
DELETE FROM finding WHERE EXISTS (
    SELECT 1 FROM withheld_file f
    WHERE f.repo_id = finding.repo_id AND instr(finding.message || finding.fix, f.name)
      AND NOT instr(coalesce(finding.snippet, ''), f.name)
      AND NOT instr(coalesce(finding.subject, ''), f.name)
) OR EXISTS (
    SELECT 1 FROM withheld_file f CROSS JOIN item i USING (text_id)
    WHERE f.repo_id = finding.repo_id AND length(i.text) >= 8
      AND instr(finding.message || finding.fix || coalesce(finding.subject, '') || coalesce(finding.replacement, ''),
                substr(i.text, 1, 32))
      AND NOT EXISTS (SELECT 1 FROM file own CROSS JOIN item j USING (text_id)
                      WHERE (own.repo_id, own.path) = (finding.repo_id, finding.path) AND instr(j.text, i.text)));

UPDATE load SET culprit = NULL, culprit_line = NULL, detail = NULL,
                reason = 'a private or outside file, which is left out here, keeps it from loading'
WHERE ((SELECT repo_id FROM file WHERE id = file_id), culprit) IN withheld;

UPDATE load SET imported_by = NULL WHERE ((SELECT repo_id FROM file WHERE id = file_id), imported_by) IN withheld;

UPDATE load SET found_as = (SELECT path FROM file WHERE id = file_id)
WHERE NOT EXISTS (SELECT 1 FROM file f JOIN repo r ON r.id = f.repo_id
                  WHERE f.id = file_id AND instr(found_as, r.root || '/') = 1);

UPDATE import SET target_id = NULL WHERE target_id IN (SELECT id FROM withheld_file);

DELETE FROM overlap WHERE other_id IN (SELECT id FROM withheld_file);
DELETE FROM setting WHERE (repo_id, path) IN withheld;
DELETE FROM settings_file WHERE (repo_id, path) IN withheld;

-- A denied file of the repository's keeps its loads. A new id cuts it off from every other row.
CREATE TEMP TABLE shift AS SELECT max(id) AS distance FROM file;
DELETE FROM file WHERE (repo_id, path) IN withheld AND (personal OR NOT denied);
UPDATE load SET file_id = file_id + (SELECT distance FROM shift) WHERE file_id IN (SELECT id FROM file WHERE denied);
UPDATE file SET id = id + (SELECT distance FROM shift), text_id = NULL WHERE denied;

DROP VIEW withheld_file;
DROP TABLE withheld;
DROP TABLE shift;
