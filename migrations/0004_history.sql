-- Store only: no rule reads history, so the databases that checks run in leave it out.

-- Apart from `repo`, whose row is replaced whenever a repository is indexed.
CREATE TABLE history (
    id           INTEGER PRIMARY KEY,
    root         TEXT NOT NULL UNIQUE,
    basis        TEXT NOT NULL,  -- whyrule's version and the edge of a shallow clone
    first_commit TEXT,           -- the oldest that was read; a repository without it is another one
    partial      TEXT,           -- the state of a partial clone, if objects were missing from it
    head         TEXT,           -- null while commits are being read
    tree         TEXT,           -- the tree that `definition` describes
    text_id      INTEGER         -- the events as a text, for the search index
);

CREATE TABLE revision (
    id         INTEGER PRIMARY KEY,
    history_id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
    sha        TEXT NOT NULL,
    rank       INTEGER NOT NULL,
    time       INTEGER NOT NULL,
    author     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    UNIQUE (history_id, sha)
);

-- The last two columns depend on other commits, and are worked out again when those change.
CREATE TABLE change (
    id          INTEGER PRIMARY KEY,
    revision_id INTEGER NOT NULL REFERENCES revision ON DELETE CASCADE,
    change      TEXT NOT NULL,
    file        TEXT NOT NULL,
    name        TEXT NOT NULL,
    bare        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    line        INTEGER NOT NULL,
    end_line    INTEGER NOT NULL,
    state       INTEGER NOT NULL,
    slot        INTEGER NOT NULL,
    old_state   INTEGER,
    old_slot    INTEGER,
    symbol      TEXT,
    version     TEXT
);
CREATE INDEX change_by_revision ON change (revision_id);
CREATE INDEX change_by_name ON change (bare);
CREATE INDEX change_by_symbol ON change (symbol) WHERE symbol IS NOT NULL;

CREATE TABLE definition (
    history_id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
    file       TEXT NOT NULL,
    name       TEXT NOT NULL,
    line       INTEGER NOT NULL,
    end_line   INTEGER NOT NULL,
    state      INTEGER NOT NULL,
    slot       INTEGER NOT NULL,
    file_hash  INTEGER NOT NULL,
    symbol     TEXT
);
CREATE INDEX definition_by_file ON definition (history_id, file);
CREATE INDEX definition_by_symbol ON definition (symbol, history_id);

CREATE TABLE milestone (
    revision_id INTEGER NOT NULL REFERENCES revision ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    key         TEXT NOT NULL,
    detail      TEXT NOT NULL,
    PRIMARY KEY (revision_id, kind, key, detail)
) WITHOUT ROWID;
CREATE INDEX milestone_by_key ON milestone (kind, key);

CREATE TABLE event (
    id          INTEGER PRIMARY KEY,
    history_id  INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
    key         TEXT NOT NULL,
    revision_id INTEGER REFERENCES revision ON DELETE CASCADE,
    shared      INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    text        TEXT NOT NULL,
    time        INTEGER NOT NULL,
    source      TEXT NOT NULL,
    origin      TEXT NOT NULL,
    speaker     TEXT NOT NULL,
    author      TEXT,
    confidence  REAL NOT NULL,
    team_copy   TEXT,  -- as JSON, what a team file holds of one of the user's own events
    former_root TEXT,  -- where it was said, if its repository has left that folder
    UNIQUE (history_id, key)
);
CREATE INDEX event_by_revision ON event (revision_id);

CREATE TABLE anchor (
    event_id INTEGER NOT NULL REFERENCES event ON DELETE CASCADE,
    name     TEXT NOT NULL,
    file     TEXT,
    link     TEXT NOT NULL,
    state    INTEGER,
    symbol   TEXT
);
CREATE INDEX anchor_by_event ON anchor (event_id);
CREATE INDEX anchor_by_symbol ON anchor (symbol);

CREATE TABLE transcript (
    history_id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
    path       TEXT NOT NULL,
    stamp      TEXT NOT NULL,
    PRIMARY KEY (history_id, path)
) WITHOUT ROWID;

-- One row for each commit that changed a function, method or type. `whyrule ingest` fills it.
--   symbol: its id, which lasts through renames and moves
--   name, file, line, end_line: as the commit left them; for a removal, as it found them
--   change: added, edited, renamed, moved, removed, restored, or present at the edge of a shallow clone
--   date: when the commit was written, in UTC
--   rank: orders commits, parents first
CREATE VIEW versions AS
SELECT h.root AS repo, c.symbol, c.name, c.kind, c.file, c.line, c.end_line, c.version AS change, r.sha,
       strftime('%FT%TZ', r.time, 'unixepoch') AS date, r.author, r.subject, r.rank
FROM change c JOIN revision r ON r.id = c.revision_id JOIN history h ON h.id = r.history_id
WHERE c.version IS NOT NULL;

-- One row for each function, method or type that the history has held.
--   kind: function, method, class, struct, enum, interface, trait or type
--   name, file, line, end_line: in the commit that was ingested last, or where it was last seen
--   live: whether that commit has it
--   changes: how many commits changed it
CREATE VIEW symbols AS
SELECT h.root AS repo, c.symbol, coalesce(d.name, c.name) AS name, c.kind, coalesce(d.file, c.file) AS file,
       coalesce(d.line, c.line) AS line, coalesce(d.end_line, c.end_line) AS end_line,
       d.symbol IS NOT NULL AS live, count(DISTINCT r.id) AS changes, max(r.rank) AS rank
FROM change c JOIN revision r ON r.id = c.revision_id JOIN history h ON h.id = r.history_id
LEFT JOIN definition d ON d.symbol = c.symbol AND d.history_id = h.id
WHERE c.version IS NOT NULL GROUP BY c.symbol, h.root;

-- One row for each reason given in a commit message, a conversation or a team file.
--   kind: decision, constraint, correction, dead_end, incident or revert
--   source: commit, claude, codex or gemini
--   origin: the commit's hash, the conversation's id, or the team file
--   speaker: author (of a commit), user or model
--   author: the commit's author, or the teammate who shared it; null for your own conversations
--   shared: whether it was read from a team file
--   confidence: how surely its wording marks its kind, from 0 to 1
CREATE VIEW events AS
SELECT h.root AS repo, e.key AS event, e.kind, e.text, strftime('%FT%TZ', e.time, 'unixepoch') AS date,
       e.source, e.origin, e.speaker, e.author, e.shared, e.confidence
FROM event e JOIN history h ON h.id = e.history_id;

-- One row for each event and each symbol that it is about.
--   symbol: null until the symbol is committed
--   name, file: as they were at the time; no file if the event only names it
--   link: named, or edited by the same commit or next to it in the conversation
CREATE VIEW event_symbols AS
SELECT h.root AS repo, e.key AS event, a.symbol, a.name, a.file, a.link
FROM anchor a JOIN event e ON e.id = a.event_id JOIN history h ON h.id = e.history_id
WHERE a.symbol IS NOT NULL OR a.file IS NOT NULL;
