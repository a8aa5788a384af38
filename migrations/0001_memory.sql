-- Tables (singular) are private. Views (plural) are the public interface: the comment above each
-- one is what `whyrule sql --schema` prints.

CREATE TABLE store (
    id TEXT NOT NULL  -- ties the search index to this database
);
INSERT INTO store VALUES (lower(hex(randomblob(8))));

CREATE TABLE repo (
    id         INTEGER PRIMARY KEY,
    root       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    start      TEXT NOT NULL,
    remote     TEXT,
    package    TEXT,
    indexed_at TEXT NOT NULL,
    identity   TEXT NOT NULL  -- equal for the clones and worktrees of one repository
);

CREATE TABLE agent (
    repo_id  INTEGER NOT NULL REFERENCES repo ON DELETE CASCADE,
    agent    TEXT NOT NULL,
    position INTEGER NOT NULL,
    title    TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    adds     INTEGER NOT NULL,
    PRIMARY KEY (repo_id, position)
) WITHOUT ROWID;

-- Everything that was read to index a repository. Apart from `repo`, because it is large.
CREATE TABLE input (
    repo_id    INTEGER PRIMARY KEY REFERENCES repo ON DELETE CASCADE,
    scanned_at INTEGER NOT NULL,  -- nanoseconds; an earlier scan never replaces a later one
    problems   TEXT NOT NULL,
    record     BLOB NOT NULL
);

-- A text is stored once, however many files hold it. Ids only grow, which the search index needs.
CREATE TABLE text (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    hash              BLOB NOT NULL UNIQUE,
    lines             INTEGER NOT NULL,
    items             INTEGER NOT NULL,
    encoding          TEXT NOT NULL,
    frontmatter       TEXT,
    frontmatter_line  INTEGER,
    frontmatter_cut   INTEGER,
    frontmatter_error TEXT,
    unquoted          TEXT
);

-- Texts that are gone from here but may still be in the search index.
CREATE TABLE dropped_text (
    id INTEGER PRIMARY KEY
);

CREATE TABLE item (
    text_id  INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    ordinal  INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    line     INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    text     TEXT NOT NULL,
    heading  TEXT NOT NULL,
    lead_in  TEXT NOT NULL,
    language TEXT NOT NULL,
    PRIMARY KEY (text_id, ordinal)
) WITHOUT ROWID;

CREATE TABLE field (
    text_id INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    line    INTEGER NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    PRIMARY KEY (text_id, line)
) WITHOUT ROWID;

CREATE TABLE hazard (
    text_id INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    line    INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    label   TEXT NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (text_id, ordinal)
) WITHOUT ROWID;

CREATE TABLE file (
    id      INTEGER PRIMARY KEY,
    repo_id INTEGER NOT NULL REFERENCES repo ON DELETE CASCADE,
    path    TEXT NOT NULL,
    name    TEXT NOT NULL,
    level   TEXT NOT NULL,
    aside   TEXT,
    bytes   INTEGER,
    text_id INTEGER REFERENCES text,
    personal INTEGER NOT NULL,
    denied  INTEGER NOT NULL,
    shared  INTEGER AS (NOT personal AND NOT denied)
);
CREATE INDEX file_by_repo ON file (repo_id, path);
CREATE INDEX file_by_text ON file (text_id);

CREATE TABLE load (
    file_id       INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    agent         TEXT NOT NULL,
    position      INTEGER NOT NULL,
    found_as      TEXT NOT NULL,
    role          TEXT NOT NULL,
    arrival       TEXT NOT NULL,
    cause         TEXT,
    reason        TEXT,
    culprit       TEXT,
    culprit_line  INTEGER,
    detail        TEXT,
    folder        TEXT,
    scoped        INTEGER NOT NULL,
    imported_by   TEXT,
    hops          INTEGER NOT NULL,
    sent_lines    INTEGER NOT NULL,
    sent_bytes    INTEGER NOT NULL,
    can_arrive    INTEGER AS (arrival <> 'never' OR cause = 'other_start'),
    PRIMARY KEY (file_id, agent)
) WITHOUT ROWID;

CREATE TABLE loss (
    file_id  INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    agent    TEXT NOT NULL,
    start    INTEGER NOT NULL,
    stop     INTEGER NOT NULL,
    line     INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    reason   TEXT NOT NULL,
    PRIMARY KEY (file_id, agent, start)
) WITHOUT ROWID;

-- Which loss takes which item, so that no query has to search the ranges.
CREATE TABLE lost_item (
    file_id    INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    agent      TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    loss_start INTEGER NOT NULL,
    PRIMARY KEY (file_id, agent, ordinal)
) WITHOUT ROWID;

CREATE TABLE overlap (
    file_id  INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    agent    TEXT NOT NULL,
    other_id INTEGER NOT NULL,
    PRIMARY KEY (file_id, agent, other_id)
) WITHOUT ROWID;

CREATE TABLE import (
    file_id    INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    agent      TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    line       INTEGER NOT NULL,
    written    TEXT NOT NULL,
    target     TEXT NOT NULL,
    target_id  INTEGER,
    outcome    TEXT NOT NULL,
    cause      TEXT,
    obstacle   TEXT,
    explanation TEXT,
    in_code    INTEGER NOT NULL,
    external   INTEGER NOT NULL,
    ignored    INTEGER NOT NULL,
    path_like  INTEGER NOT NULL,
    suggestion TEXT,
    candidates INTEGER NOT NULL,
    PRIMARY KEY (file_id, agent, ordinal)
) WITHOUT ROWID;

CREATE TABLE scope (
    file_id    INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    agent      TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    line       INTEGER NOT NULL,
    pattern    TEXT NOT NULL,
    negated    INTEGER NOT NULL,
    flaw       TEXT,
    matches    INTEGER NOT NULL,
    suggestion TEXT,
    PRIMARY KEY (file_id, agent, ordinal)
) WITHOUT ROWID;

CREATE TABLE settings_file (
    repo_id    INTEGER NOT NULL REFERENCES repo ON DELETE CASCADE,
    agent      TEXT NOT NULL,
    path       TEXT NOT NULL,
    layer      TEXT NOT NULL,
    is_read    INTEGER NOT NULL,
    fault      TEXT,
    fault_line INTEGER,
    personal   INTEGER NOT NULL,
    PRIMARY KEY (repo_id, agent, path)
) WITHOUT ROWID;

CREATE TABLE setting (
    repo_id   INTEGER NOT NULL REFERENCES repo ON DELETE CASCADE,
    agent     TEXT NOT NULL,
    ordinal   INTEGER NOT NULL,
    path      TEXT NOT NULL,
    line      INTEGER NOT NULL,
    key       TEXT NOT NULL,
    value     TEXT NOT NULL,
    matcher   TEXT,
    effective INTEGER NOT NULL,
    matches   INTEGER,
    PRIMARY KEY (repo_id, agent, ordinal)
) WITHOUT ROWID;

CREATE TABLE finding (
    repo_id     INTEGER NOT NULL REFERENCES repo ON DELETE CASCADE,
    ordinal     INTEGER NOT NULL,
    rule        TEXT NOT NULL,
    severity    TEXT NOT NULL,
    path        TEXT NOT NULL,
    line        INTEGER NOT NULL,
    message     TEXT NOT NULL,
    fix         TEXT NOT NULL,
    related     TEXT NOT NULL,
    subject     TEXT,
    replacement TEXT,
    snippet     TEXT,
    related_snippets TEXT NOT NULL,
    whole_files TEXT NOT NULL,
    target      TEXT,
    PRIMARY KEY (repo_id, ordinal)
) WITHOUT ROWID;

-- One row for each repository.
--   repo: its absolute path, the key of every other view
--   start: the folder that agents start in; in the store, always the root
--   remote: its origin or only remote, without credentials
--   package: one of its package folders, if it is a monorepo
CREATE VIEW repos AS
SELECT r.id AS repo_id, r.root AS repo, r.name, r.start, r.remote, r.package, r.indexed_at,
       (SELECT count(*) FROM file WHERE repo_id = r.id) AS files,
       (SELECT count(*) FROM finding WHERE repo_id = r.id AND severity = 'error') AS errors,
       (SELECT count(*) FROM finding WHERE repo_id = r.id AND severity = 'warning') AS warnings,
       (SELECT count(*) FROM finding WHERE repo_id = r.id AND severity = 'note') AS notes
FROM repo r;

-- One row for each agent that is modelled for a repository.
--   agent: claude, codex, gemini, pi, cursor or copilot
--   position: 1 for the leading agent, which is Claude Code unless the configuration says otherwise
--   recorded: its loading was recorded from the real program; if not, it is taken from documentation
--   adds: it leads, or gets a file that the leading agent does not
CREATE VIEW agents AS
SELECT r.root AS repo, a.agent, a.title, a.position, a.recorded, a.adds
FROM agent a JOIN repo r ON r.id = a.repo_id;

-- One row for each file that an agent loads, or was meant to.
--   path: absolute, with links resolved
--   name: relative to the repository, or to ~
--   level: managed, user, ancestor, project or nested
--   aside: fixture, vendored or generated; such files raise no findings
--   text_id: equal for files with equal content; null if the text is not kept
--   encoding: utf8, utf16 or invalid
--   frontmatter: valid, repaired, invalid, prose, misplaced, unclosed, carriage_returns or null
--   frontmatter_line: where the YAML breaks, else where the block starts
--   frontmatter_cut: the line in whose middle three hyphens end the block
--   unquoted: the value on frontmatter_line, if only missing quotes make the YAML invalid
CREATE VIEW files AS
SELECT f.id AS file_id, r.root AS repo, f.path, f.name, f.level, f.aside, f.bytes, t.lines,
       t.items AS instructions, f.text_id, t.encoding, t.frontmatter, t.frontmatter_line,
       t.frontmatter_error, t.frontmatter_cut, t.unquoted
FROM file f JOIN repo r ON r.id = f.repo_id LEFT JOIN text t ON t.id = f.text_id;

-- One row for each file and agent: whether the file arrives, and if not, why. The leading agent has
-- a row for every file, the others only for those that they read or nearly read.
--   position: the order in which the model reads the launch files
--   found_as: the path that the agent finds it by, which may be a link
--   role: memory, local, rule, agents_md, import, auto_memory, setting, near_miss or foreign
--   arrival: launch, on_demand or never
--   cause: why never, as a keyword
--   reason: when or why not, in words; null for launch
--   culprit: the settings file, importer or other file that is responsible
--   detail: the pattern, deny rule or right name involved
--   folder: for on_demand, the folder under which a read brings it
--   scoped: whether it has patterns
--   sent_lines: lines that the model gets, after frontmatter, comments and cuts
CREATE VIEW loads AS
SELECT l.file_id, r.root AS repo, f.path, f.name, f.level, f.text_id, l.agent, l.position, l.found_as,
       l.role, l.arrival, l.cause, l.reason, l.culprit, l.culprit_line, l.detail, l.folder, l.scoped,
       l.imported_by, l.hops, l.sent_lines, l.sent_bytes
FROM load l JOIN file f ON f.id = l.file_id JOIN repo r ON r.id = f.repo_id;

-- One row for each part of a file that an agent drops although the file may arrive.
--   arrival: that of the file
--   cause: comment, frontmatter, cut or garbled
CREATE VIEW losses AS
SELECT x.file_id, r.root AS repo, f.path, f.name, x.agent, l.arrival, x.line, x.end_line,
       x.stop - x.start AS bytes, x.cause, x.reason
FROM loss x JOIN load l USING (file_id, agent) JOIN file f ON f.id = x.file_id
JOIN repo r ON r.id = f.repo_id;

-- One row for each instruction and agent.
--   ordinal: its place in the file, from 0; (file_id, ordinal) identifies it
--   kind: heading, bullet, paragraph, row, code or frontmatter
--   heading: the headings above it, joined by ' > '
--   lead_in: its parent bullet, the paragraph before its list or fence, or its table's header
--   arrival: launch, on_demand or never
--   file_arrival: that of its file, which may arrive without it
CREATE VIEW arrivals AS
SELECT f.id AS file_id, i.ordinal, r.root AS repo, f.path, f.name, f.level, f.text_id, i.line,
       i.end_line, i.kind, i.text, i.heading, i.lead_in, l.agent,
       iif(x.cause IS NULL, l.arrival, 'never') AS arrival,
       coalesce(l.cause, x.cause) AS cause,
       iif(l.arrival = 'never' AND l.cause <> 'empty', l.reason, coalesce(x.reason, l.reason)) AS reason,
       l.arrival AS file_arrival
FROM file f JOIN repo r ON r.id = f.repo_id JOIN load l ON l.file_id = f.id
JOIN item i ON i.text_id = f.text_id
LEFT JOIN lost_item g ON g.file_id = f.id AND g.agent = l.agent AND g.ordinal = i.ordinal
LEFT JOIN loss x ON x.file_id = f.id AND x.agent = l.agent AND x.start = g.loss_start;

-- One row for each instruction, with its arrival in the leading agent. The columns are those of arrivals.
CREATE VIEW instructions AS
SELECT * FROM arrivals a
WHERE agent = (SELECT g.agent FROM file f JOIN agent g USING (repo_id) WHERE f.id = a.file_id AND g.position = 1);

-- One row for each ordered pair of files that are in the model's context at once, a file with itself too.
CREATE VIEW together AS
SELECT a.agent, a.file_id, b.file_id AS other_id
FROM load a JOIN file fa ON fa.id = a.file_id JOIN file fb ON fb.repo_id = fa.repo_id
JOIN load b ON b.file_id = fb.id AND b.agent = a.agent
WHERE a.can_arrive AND b.can_arrive
  AND (a.arrival = 'launch' OR b.arrival = 'launch' OR a.file_id = b.file_id OR EXISTS (
      SELECT 1 FROM overlap o
      WHERE o.file_id = min(a.file_id, b.file_id) AND o.agent = a.agent
        AND o.other_id = max(a.file_id, b.file_id)));

-- One row for each @path, and for text that was meant as one.
--   arrival: that of the file that holds it
--   outcome: loaded, cycle, missing, folder, refused or overlooked
--   cause: for refused, as in loads
--   obstacle: for overlooked: before, after, space, first_character, emphasis, html, unclosed_fence, indented,
--     link_as_text, quoted, stray_backtick, byte_order_mark, home or unsupported
--   explanation: the obstacle in words
--   target_arrival: when the target arrives, by any route
--   in_code: it imports although it stands in a code span
--   external: the target is outside the start folder
--   ignored: the target is gitignored
--   path_like: it reads as a path, not as a package, handle or decorator
--   suggestion: what to write instead; candidates counts the files that could be meant
CREATE VIEW imports AS
SELECT i.file_id, r.root AS repo, f.path, f.name, f.level, i.agent, l.arrival, i.line, i.written,
       i.target, i.target_id, t.arrival AS target_arrival, i.outcome, i.cause, i.obstacle, i.explanation,
       i.in_code, i.external, i.ignored, i.path_like, i.suggestion, i.candidates
FROM import i JOIN load l USING (file_id, agent) JOIN file f ON f.id = i.file_id
JOIN repo r ON r.id = f.repo_id LEFT JOIN load t ON t.file_id = i.target_id AND t.agent = i.agent;

-- One row for each pattern of a scoped rule.
--   arrival, cause: those of the rule
--   flaw: over_budget, unclosed_bracket, dot_slash, literal_brackets or unquoted_list
--   matches: how many files it matches
--   suggestion: for a dead pattern, a near one that matches
CREATE VIEW scopes AS
SELECT s.file_id, r.root AS repo, f.path, f.name, f.level, s.agent, l.arrival, l.cause, s.line,
       s.pattern, s.negated, s.flaw, s.matches, s.suggestion
FROM scope s JOIN load l USING (file_id, agent) JOIN file f ON f.id = s.file_id
JOIN repo r ON r.id = f.repo_id;

-- One row for each top-level frontmatter key, even if the block does not parse.
--   value: as written, on one line
CREATE VIEW frontmatter AS
SELECT f.id AS file_id, r.root AS repo, f.path, f.name, k.line, k.key, k.value
FROM field k JOIN file f USING (text_id) JOIN repo r ON r.id = f.repo_id;

-- One row for each secret, and each line with hidden text.
--   kind: secret or invisible
CREATE VIEW hazards AS
SELECT f.id AS file_id, r.root AS repo, f.path, f.name, h.line, h.kind, h.label, h.subject
FROM hazard h JOIN file f USING (text_id) JOIN repo r ON r.id = f.repo_id;

-- One row for each settings file.
--   layer: user, project, local or managed
--   is_read: whether the agent looks at it from the start folder
--   fault: why the agent ignores all of it
CREATE VIEW settings_files AS
SELECT r.root AS repo, s.agent, s.path, s.layer, s.is_read, s.fault, s.fault_line
FROM settings_file s JOIN repo r ON r.id = s.repo_id;

-- One row for each exclude pattern, deny or ask rule, hook, and other setting that bears on instructions.
--   key: claudeMdExcludes, permissions.deny, permissions.ask, hooks.<event>, claudeMd, instructionFiles, ...
--   value: the value or list item; for a hook, its command
--   matcher: for a hook, the tools that it runs for
--   effective: whether the agent acts on it
--   matches: for an exclude pattern, how many instruction files it matches
CREATE VIEW settings AS
SELECT r.root AS repo, s.agent, s.path, f.layer, s.line, s.key, s.value, s.matcher, s.effective, s.matches
FROM setting s JOIN settings_file f USING (repo_id, agent, path) JOIN repo r ON r.id = s.repo_id;

-- One row for each finding, after the repository's configuration and inline suppressions.
--   severity: error, warning or note
--   related: a JSON array of "path:line"
--   subject: the text at fault; snippet is its line
CREATE VIEW findings AS
SELECT r.root AS repo, x.rule, x.severity, x.path, x.line, x.message, x.fix, x.related, x.subject,
       x.replacement, x.snippet
FROM finding x JOIN repo r ON r.id = x.repo_id;
