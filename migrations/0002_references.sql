CREATE TABLE path_mention (
    file_id            INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    position           INTEGER NOT NULL,
    ordinal            INTEGER NOT NULL,
    line               INTEGER NOT NULL,
    written            TEXT NOT NULL,
    markup             TEXT NOT NULL,
    cue                TEXT,
    mentioned          TEXT NOT NULL,
    shape              TEXT NOT NULL,
    stance             TEXT,
    resolution         TEXT NOT NULL,
    target             TEXT NOT NULL,
    anchor             TEXT,
    ignored            INTEGER NOT NULL,
    artifact           INTEGER NOT NULL,
    native             INTEGER NOT NULL,
    orphaned           INTEGER NOT NULL,
    neighbours_found   INTEGER NOT NULL,
    neighbours_missing INTEGER NOT NULL,
    suggestion         TEXT,
    moved              INTEGER NOT NULL,
    PRIMARY KEY (file_id, position)
) WITHOUT ROWID;

CREATE TABLE command_mention (
    file_id    INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    ordinal    INTEGER NOT NULL,
    line       INTEGER NOT NULL,
    written    TEXT NOT NULL,
    markup     TEXT NOT NULL,
    cue        TEXT,
    program    TEXT NOT NULL,
    need       TEXT NOT NULL,
    needed     TEXT NOT NULL,
    defined    INTEGER NOT NULL,
    doubt      TEXT,
    manifest   TEXT,
    detail     TEXT NOT NULL,
    suggestion TEXT,
    moved      INTEGER NOT NULL,
    PRIMARY KEY (file_id, position)
) WITHOUT ROWID;

-- One row for each path that a file of the project mentions, if the file can load.
--   ordinal: that of its instruction
--   arrives: whether its instruction reaches any agent
--   written: its text on the line
--   mentioned: the path that this spells, without line numbers and globs; in a tree, with its folders
--   markup: span, link, fence, tree or argument
--   shape: file (a/b.rs), folder (a/b/), file_name (b.rs), folder_name (b/) or slug (a/b)
--   stance: how the text claims that it exists: stated, listed, pointed or null
--   cue: what excuses its absence: placeholder, absent, elsewhere, not_a_path, generated, planned,
--     created, optional, example, forbidden, written or null
--   resolution: exact, suffix, abbreviated, displaced (only outside the folder in question),
--     unknown (outside the project, or not checked out) or missing
--   target: where it is or would be, relative to the repository
--   anchor: how much of a missing path exists: parent, ancestor, distant or nothing
--   ignored: git would ignore it
--   artifact: tools commonly make a file or folder of its name
--   native: it is source code in a language that the project has files of
--   orphaned: its tree draws it inside a folder that is missing too
--   neighbours_found: other paths of its paragraph, list, table or tree that exist
--   suggestion: the path that may be meant; moved says that it has the same name
CREATE VIEW paths AS
SELECT m.file_id, r.root AS repo, f.path, f.name, m.ordinal, m.line,
       EXISTS (SELECT 1 FROM load l
               WHERE l.file_id = m.file_id AND l.can_arrive AND NOT EXISTS (
                   SELECT 1 FROM lost_item g
                   WHERE g.file_id = m.file_id AND g.agent = l.agent AND g.ordinal = m.ordinal)) AS arrives,
       m.written, m.mentioned, m.markup, m.shape, m.stance, m.cue, m.resolution, m.target, m.anchor,
       m.ignored, m.artifact, m.native, m.orphaned, m.neighbours_found, m.neighbours_missing,
       m.suggestion, m.moved
FROM path_mention m JOIN file f ON f.id = m.file_id JOIN repo r ON r.id = f.repo_id;

-- One row for each command that a file of the project mentions, if the file can load.
--   position: orders the commands of a repository
--   ordinal, arrives, written, markup, cue: as in paths
--   need: what it needs: script, target, recipe, task, alias, package, binary, example, test, bench,
--     module, file, folder, builtin or program
--   needed: the name of that
--   defined: whether it was found
--   doubt: why it may work although it was not: variable, installed, no_manifest, broken_manifest,
--     computed, other_package, unknown_folder, built, if_present or null
--   manifest: the file that defines it, or should
--   detail: what was found, in words
--   suggestion: the name or path that may be meant; moved says that it is the same file elsewhere
CREATE VIEW commands AS
SELECT m.file_id, r.root AS repo, f.path, f.name, m.position, m.ordinal, m.line,
       EXISTS (SELECT 1 FROM load l
               WHERE l.file_id = m.file_id AND l.can_arrive AND NOT EXISTS (
                   SELECT 1 FROM lost_item g
                   WHERE g.file_id = m.file_id AND g.agent = l.agent AND g.ordinal = m.ordinal)) AS arrives,
       m.written, m.markup, m.cue, m.program, m.need, m.needed, m.defined, m.doubt, m.manifest, m.detail,
       m.suggestion, m.moved
FROM command_mention m JOIN file f ON f.id = m.file_id JOIN repo r ON r.id = f.repo_id;
