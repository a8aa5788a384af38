-- Store only: a check sees one repository, so a rule that reads these views is broken.
-- Everything here is derived from the texts, by `index` and by whatever reads these views.

CREATE TABLE sketch (
    text_id INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    wording INTEGER NOT NULL,
    gist    INTEGER,
    name    TEXT,
    terms   BLOB NOT NULL,
    words   BLOB NOT NULL,
    PRIMARY KEY (text_id, ordinal)
) WITHOUT ROWID;

-- A digest of the texts and repositories that the next three tables were computed from.
CREATE TABLE comparison (digest INTEGER);

CREATE TABLE kin (gist INTEGER PRIMARY KEY, leader INTEGER);

CREATE TABLE kind (kind TEXT PRIMARY KEY, about TEXT, repos INTEGER, text_id INTEGER, ordinal INTEGER) WITHOUT ROWID;

CREATE TABLE variant (
    unit TEXT, text_id INTEGER, ordinal INTEGER, version INTEGER, repos INTEGER, majority INTEGER, likeness REAL
);

-- One row for each file that repositories are compared by: their own shared instruction files,
-- whether they load or not.
CREATE VIEW compared_files AS
SELECT f.id AS file_id, r.root AS repo, f.path, f.name, f.text_id
FROM file f JOIN repo r ON r.id = f.repo_id
WHERE f.level IN ('project', 'nested') AND f.aside IS NULL AND f.text_id IS NOT NULL AND f.shared
  AND EXISTS (SELECT 1 FROM prose WHERE file_id = f.id);

-- One row for each kind of rule that has a name, or is in more than one repository.
--   kind: its name, or an id for a kind that was found by similarity
--   repos: how many repositories have a rule of it; the clones and worktrees of one count once
--   is_common: at least one repository in five has, and at least two
--   example: its most usual wording
CREATE VIEW kinds AS
SELECT k.kind, k.about, k.repos, k.repos > 1 AND k.repos * 5 >= (SELECT count(DISTINCT identity) FROM repo) AS is_common, i.text AS example
FROM kind k LEFT JOIN item i USING (text_id, ordinal);

-- One row for each rule of each compared file.
--   id: what `whyrule remix` takes; equal for equal wordings
--   kind: as in kinds; one that is not there is in this repository alone
CREATE VIEW rule_kinds AS
SELECT f.file_id, s.ordinal, f.repo, f.path, f.name, f.text_id, i.line, i.end_line, printf('%012x', s.wording) AS id, i.text,
       coalesce(s.name, printf('%012x', coalesce((SELECT leader FROM kin WHERE gist = s.gist), s.gist))) AS kind
FROM compared_files f CROSS JOIN sketch s USING (text_id) CROSS JOIN item i USING (text_id, ordinal)
WHERE s.gist IS NOT NULL;

-- One row for each copy of an instruction or file whose copies differ between repositories.
--   unit: instruction or file
--   majority: the version that most repositories have; copies of one thing share it
--   repos: how many repositories have this copy's version
--   likeness: to the majority, from 0 to 1
--   line, text: null for a file
CREATE VIEW drift AS
SELECT v.unit, printf('%012x', v.majority) AS majority, printf('%012x', v.version) AS version,
       v.version = v.majority AS is_majority, v.repos, round(v.likeness, 2) AS likeness,
       f.repo, f.path, f.name, f.text_id, i.line, i.text
FROM variant v CROSS JOIN compared_files f USING (text_id)
LEFT JOIN item i ON v.unit = 'instruction' AND i.text_id = v.text_id AND i.ordinal = v.ordinal;
