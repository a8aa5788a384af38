ALTER TABLE path_mention ADD COLUMN never_there INTEGER NOT NULL DEFAULT 0;

DROP VIEW paths;

-- One row for each path that a file of the project mentions, if the file can load.
--   ordinal: that of its instruction
--   arrives: whether its instruction reaches any agent
--   written: its text on the line
--   mentioned: the path that this spells, without line numbers and globs; in a tree, with its folders
--   markup: span, link, fence, tree, argument or prose
--   shape: file (a/b.rs), folder (a/b/), file_name (b.rs), folder_name (b/) or slug (a/b)
--   stance: how the text claims that it exists: stated, listed, pointed or null
--   cue: what excuses its absence: placeholder, absent, elsewhere, not_a_path, generated, planned,
--     created, optional, example, forbidden, written or null
--   resolution: exact, suffix, abbreviated, displaced (only outside the folder in question),
--     unknown (outside the project, or not checked out), missing, unmatched (a glob), no_anchor (a link to a heading)
--     or aliased (a link that fails from another name of its file)
--   target: where it is or would be, relative to the repository
--   anchor: how much of a missing path exists: parent, ancestor, distant or nothing
--   ignored: git would ignore it
--   artifact: tools commonly make a file or folder of its name
--   native: it is source code in a language that the project has files of
--   orphaned: its tree draws it inside a folder that is missing too
--   neighbours_found: other paths of its paragraph, list, table or tree that exist
--   suggestion: the path that may be meant; moved says that it has the same name
--   never_there: git shows that it has been missing ever since its line was committed
CREATE VIEW paths AS
SELECT m.file_id, r.root AS repo, f.path, f.name, m.ordinal, m.line,
       EXISTS (SELECT 1 FROM load l
               WHERE l.file_id = m.file_id AND l.can_arrive AND NOT EXISTS (
                   SELECT 1 FROM lost_item g
                   WHERE g.file_id = m.file_id AND g.agent = l.agent AND g.ordinal = m.ordinal)) AS arrives,
       m.written, m.mentioned, m.markup, m.shape, m.stance, m.cue, m.resolution, m.target, m.anchor,
       m.ignored, m.artifact, m.native, m.orphaned, m.neighbours_found, m.neighbours_missing,
       m.suggestion, m.moved, m.never_there
FROM path_mention m JOIN file f ON f.id = m.file_id JOIN repo r ON r.id = f.repo_id;
