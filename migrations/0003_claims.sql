-- The files whose text can give orders, which imported source code and data cannot.
CREATE TABLE prose (
    file_id INTEGER PRIMARY KEY REFERENCES file ON DELETE CASCADE
);

CREATE TABLE claim (
    text_id INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    stance  TEXT NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    terms   TEXT NOT NULL,
    context TEXT NOT NULL,
    is_soft INTEGER NOT NULL,
    PRIMARY KEY (text_id, number)
) WITHOUT ROWID;

CREATE TABLE claim_pair (
    file_id      INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    number       INTEGER NOT NULL,
    other_id     INTEGER NOT NULL,
    other_number INTEGER NOT NULL,
    shared       INTEGER NOT NULL,
    is_limited   INTEGER NOT NULL,
    set_apart    INTEGER NOT NULL,
    PRIMARY KEY (file_id, number, other_id, other_number)
) WITHOUT ROWID;

CREATE TABLE cue (
    text_id INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    kind    TEXT NOT NULL,
    ordinal INTEGER NOT NULL,
    label   TEXT NOT NULL,
    subject TEXT NOT NULL,
    rules   TEXT NOT NULL,
    PRIMARY KEY (text_id, kind, ordinal, label)
) WITHOUT ROWID;

CREATE TABLE lockfile (
    file_id  INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,
    path     TEXT NOT NULL,
    family   TEXT NOT NULL,
    manager  TEXT NOT NULL,
    is_below INTEGER NOT NULL,
    PRIMARY KEY (file_id, path)
) WITHOUT ROWID;

-- One row for each thing that an instruction orders, for each agent that it reaches.
--   arrival: as in loads, but on_demand for a file that loads from another start folder
--   kind: action, consent (asking first), preference, choice (within a family), amount, ceiling or floor
--   stance: require, forbid, allow or waive
--   key: the action, family or unit; only claims with equal keys can contradict each other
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

-- One row for each pair of claims that take different sides on one key and are in context together.
-- The plain columns are of the claim that loads later. Each claim is paired with its four likest.
--   shared: how many terms they have in common; own and other_own count the rest
--   is_limited: one names a language, platform, environment or part of the project that the other does not
--   set_apart: how many of the two stand in a context that the other lacks
CREATE VIEW claim_pairs AS
SELECT r.root AS repo, t.agent, a.key, k.shared, k.is_limited, k.set_apart,
       f.path, f.name, l.arrival, i.line, i.text, a.kind, a.stance, a.value, a.is_soft, json_array_length(a.terms) - k.shared AS own,
       g.path AS other_path, g.name AS other_name, m.arrival AS other_arrival, j.line AS other_line, j.text AS other_text,
       b.kind AS other_kind, b.stance AS other_stance, b.value AS other_value, b.is_soft AS other_is_soft,
       json_array_length(b.terms) - k.shared AS other_own
FROM claim_pair k
CROSS JOIN file f ON f.id = k.file_id CROSS JOIN claim a ON a.text_id = f.text_id AND a.number = k.number
CROSS JOIN file g ON g.id = k.other_id CROSS JOIN claim b ON b.text_id = g.text_id AND b.number = k.other_number
CROSS JOIN item i ON i.text_id = a.text_id AND i.ordinal = a.ordinal
CROSS JOIN item j ON j.text_id = b.text_id AND j.ordinal = b.ordinal
CROSS JOIN repo r ON r.id = f.repo_id CROSS JOIN together t ON t.file_id = f.id AND t.other_id = g.id
CROSS JOIN load l ON l.file_id = f.id AND l.agent = t.agent CROSS JOIN load m ON m.file_id = g.id AND m.agent = t.agent
WHERE NOT EXISTS (SELECT 1 FROM lost_item WHERE file_id = f.id AND agent = t.agent AND ordinal = a.ordinal)
  AND NOT EXISTS (SELECT 1 FROM lost_item WHERE file_id = g.id AND agent = t.agent AND ordinal = b.ordinal);

-- One row for each cue in an instruction's wording, and each agent. Text that does not arrive has cues too.
--   arrival: as in arrivals, but on_demand for a file that loads from another start folder
--   file_arrival: that of its file, as in loads
--   cause, loss_line: why the part of the file that holds it is dropped, and where that part starts
--   kind: order, vague, remark (in a comment, for people or tools), promise, ban, gate (a ban until the user agrees) or risk
--   label: for order: firm, plain or implied; for remark: task, licence, marker, maintenance or template;
--     for promise: commit, push, pull_request, edit or finish; for ban and gate: the action; for risk: credentials or download
--   subject: for order, a hash of its words; for promise, the command; for ban and gate, a tool call that breaks it;
--     for risk, the path or command
--   rules: for ban and gate, a JSON array of the permission rules that would enforce it
CREATE VIEW cues AS
SELECT l.file_id, c.ordinal, r.root AS repo, f.path, f.name, f.level, f.aside, l.agent, l.position, i.line, i.end_line, i.text,
       CASE WHEN x.cause IS NOT NULL THEN 'never' WHEN l.cause = 'other_start' THEN 'on_demand' ELSE l.arrival END AS arrival,
       x.cause, x.line AS loss_line, l.arrival AS file_arrival,
       c.kind, c.label, c.subject, c.rules
FROM prose CROSS JOIN file f ON f.id = prose.file_id CROSS JOIN repo r ON r.id = f.repo_id CROSS JOIN load l ON l.file_id = f.id
CROSS JOIN cue c USING (text_id) CROSS JOIN item i USING (text_id, ordinal)
LEFT JOIN lost_item g ON g.file_id = l.file_id AND g.agent = l.agent AND g.ordinal = c.ordinal
LEFT JOIN loss x ON x.file_id = l.file_id AND x.agent = l.agent AND x.start = g.loss_start;

-- One row for each lockfile that governs an instruction file that chooses a package manager.
--   file_id: the instruction file
--   family: as the key of claims
--   is_below: it is not the nearest one upwards, but lies in a package that the file also covers
CREATE VIEW lockfiles AS
SELECT k.file_id, r.root AS repo, k.path, k.family, k.manager, k.is_below
FROM lockfile k JOIN file f ON f.id = k.file_id JOIN repo r ON r.id = f.repo_id;

-- One row for each hook that Claude Code runs.
--   matcher: the tools that it runs for; empty for all
--   is_script: it runs a script, so what it does cannot be told from its command
CREATE VIEW hooks AS
SELECT repo, path, line, substr(key, 7) AS event, coalesce(matcher, '') AS matcher, value AS command,
       value GLOB '*.sh*' OR value GLOB '*.py*' OR value GLOB '*.[jt]s' OR value GLOB '*.[jt]s[ "]*' OR value GLOB '*.[mc]js*'
       OR value GLOB '*.ps1*' OR value GLOB '*hooks/*' AS is_script
FROM settings WHERE agent = 'claude' AND effective AND key LIKE 'hooks.%';
