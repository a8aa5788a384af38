CREATE TABLE claim (
    text_id INTEGER NOT NULL REFERENCES text ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    stance  TEXT NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    terms   TEXT NOT NULL,
    limits  TEXT NOT NULL,
    context TEXT NOT NULL,
    is_stated INTEGER NOT NULL,
    PRIMARY KEY (text_id, number)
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

-- One row for each prose file and agent. Imported source code and data give no orders.
--   arrival: as in loads, but on_demand for a file that loads from another start folder
CREATE VIEW prose AS
SELECT f.id AS file_id, r.root AS repo, f.path, f.name, f.level, f.aside, f.text_id, l.agent,
       iif(l.cause = 'other_start', 'on_demand', l.arrival) AS arrival, l.position, l.folder
FROM file f JOIN repo r ON r.id = f.repo_id JOIN load l ON l.file_id = f.id
WHERE l.role <> 'import' OR f.name LIKE '%.md' OR f.name LIKE '%.md_' OR f.name LIKE '%.markdown'
   OR f.name LIKE '%.txt' OR f.name LIKE '%.rst' OR f.name LIKE '%rules' OR f.name LIKE '%README';

-- One row for each thing that an instruction orders, for each agent that it reaches.
--   kind: action, consent (asking first), preference, choice (within a family), amount, ceiling or floor
--   stance: require, forbid, allow or waive
--   key: the action, family or unit; only claims with equal keys can contradict each other
--   value: the preferred thing, chosen member or number
--   terms: a JSON array of the words of its subject, in their base forms
--   limits: those of the terms that name a language, platform, environment or part of a project
--   context: a JSON array of the words of its heading, lead-in and label that may narrow it
--   is_stated: it describes how things are, and does not order it
CREATE VIEW claims AS
SELECT p.file_id, c.ordinal, p.repo, p.path, p.name, p.level, p.aside, p.text_id, p.agent, p.arrival, p.position, p.folder,
       (SELECT line FROM item WHERE text_id = c.text_id AND ordinal = c.ordinal) AS line,
       (SELECT text FROM item WHERE text_id = c.text_id AND ordinal = c.ordinal) AS text,
       c.kind, c.stance, c.key, c.value, c.terms, c.limits, c.context, c.is_stated
FROM prose p CROSS JOIN claim c USING (text_id)
WHERE p.arrival <> 'never'
  AND NOT EXISTS (SELECT 1 FROM lost_item WHERE file_id = p.file_id AND agent = p.agent AND ordinal = c.ordinal);

-- One row for each pair of claims that take different sides on one key and are in context together.
-- For a value, the first is the one that loads later; otherwise it is the one against.
-- Of a key's claims, the first 40 on each side all meet; later ones meet those with the very same terms.
--   shared: how many terms they have in common; own and other_own count the rest
--   is_limited: one has a limit, such as a language, that the other lacks even in its context
--   is_apart: each stands in a context that the other lacks
--   is_local_fact: one of them only describes the part of the project that its file covers
--   path, line, text: the instruction that loads later, whichever side it takes
CREATE VIEW claim_pairs AS
WITH sided AS MATERIALIZED (
    SELECT repo, agent, file_id, ordinal, position, kind, stance, key, value, terms, limits, context,
           stance IN ('forbid', 'waive') AS against, is_stated AND arrival = 'on_demand' AS is_local
    FROM claims WHERE aside IS NULL AND (repo, agent) IN (SELECT repo, agent FROM agents WHERE adds)
), ranked AS MATERIALIZED (
    SELECT *, row_number() OVER (PARTITION BY repo, agent, key, against ORDER BY position, ordinal) AS rank
    FROM sided
    WHERE key IN (SELECT key FROM sided WHERE against OR value <> '' GROUP BY key HAVING max(against) OR min(value) <> max(value))
), firsts AS MATERIALIZED (
    SELECT min(rank), * FROM ranked WHERE key IN (SELECT key FROM ranked WHERE rank > 40)
    GROUP BY repo, agent, key, terms, against
), leaders AS MATERIALIZED (
    SELECT * FROM ranked WHERE rank <= 40
), met AS (
    SELECT a.*, b.file_id AS other_id, b.ordinal AS other_ordinal, b.kind AS other_kind, b.stance AS other_stance,
           b.value AS other_value, b.terms AS other_terms, b.limits AS other_limits, b.context AS other_context, a.is_local OR b.is_local AS has_local,
           (a.position, a.ordinal) > (b.position, b.ordinal) AS is_later
    FROM leaders a CROSS JOIN leaders b USING (repo, agent, key)
    WHERE a.against > b.against OR (a.value <> b.value AND b.value <> '' AND a.value <> '' AND a.rank > b.rank)
    UNION ALL
    SELECT a.*, b.file_id, b.ordinal, b.kind, b.stance, b.value, b.terms, b.limits, b.context, a.is_local OR b.is_local,
           (a.position, a.ordinal) > (b.position, b.ordinal)
    FROM ranked a CROSS JOIN firsts b USING (repo, agent, key, terms)
    WHERE max(a.rank, b.rank) > 40 AND (a.against > b.against OR (a.value <> b.value AND b.value <> '' AND a.value <> ''))
), counted AS MATERIALIZED (
    SELECT *, (SELECT count(*) FROM json_each(terms) t WHERE instr(other_terms, json_quote(t.value))) AS shared
    FROM met m
    WHERE (file_id, ordinal) <> (other_id, other_ordinal)
      AND EXISTS (SELECT 1 FROM together t WHERE (t.agent, t.file_id, t.other_id) = (m.agent, m.file_id, m.other_id))
)
SELECT c.repo, c.agent, key, c.kind, stance, value, terms, other_kind, other_stance, other_value, other_terms,
       shared, json_array_length(terms) - shared AS own, json_array_length(other_terms) - shared AS other_own,
       EXISTS (SELECT 1 FROM json_each(limits) t WHERE NOT instr(other_terms || other_context, json_quote(t.value)))
       OR EXISTS (SELECT 1 FROM json_each(other_limits) t WHERE NOT instr(terms || context, json_quote(t.value))) AS is_limited,
       EXISTS (SELECT 1 FROM json_each(context) t WHERE NOT instr(other_terms || other_context, json_quote(t.value)))
       AND EXISTS (SELECT 1 FROM json_each(other_context) t WHERE NOT instr(terms || context, json_quote(t.value))) AS is_apart,
       has_local AND file_id <> other_id AS is_local_fact,
       f.path, i.line, i.text, g.path AS earlier_path, g.name AS earlier_name, j.line AS earlier_line, j.text AS earlier_text
FROM counted c
CROSS JOIN file f ON f.id = iif(is_later, file_id, other_id)
CROSS JOIN item i ON i.text_id = f.text_id AND i.ordinal = iif(is_later, c.ordinal, other_ordinal)
CROSS JOIN file g ON g.id = iif(is_later, other_id, file_id)
CROSS JOIN item j ON j.text_id = g.text_id AND j.ordinal = iif(is_later, other_ordinal, c.ordinal);

-- One row for each cue in an instruction's wording, and each agent. Text that does not arrive has cues too.
--   arrival, file_arrival: as in arrivals
--   cause, loss_line: why the part of the file that holds it is dropped, and where that part starts
--   kind: order, vague, remark (in a comment, for people or tools), promise, ban, gate (a ban until the user agrees) or risk
--   label: for order: firm, plain or implied; for remark: task, licence, marker, maintenance or template;
--     for promise: commit, push, pull_request, edit or finish; for ban and gate: the action; for risk: credentials or download
--   subject: for order, a hash of its words; for promise, the command; for ban and gate, a tool call that breaks it;
--     for risk, the path or command
--   rules: for ban and gate, a JSON array of the permission rules that would enforce it
CREATE VIEW cues AS
SELECT p.file_id, c.ordinal, p.repo, p.path, p.name, p.level, p.aside, p.agent, p.position, i.line, i.end_line, i.text,
       iif(x.cause IS NULL, p.arrival, 'never') AS arrival, x.cause, x.line AS loss_line, p.arrival AS file_arrival,
       c.kind, c.label, c.subject, c.rules
FROM prose p CROSS JOIN cue c USING (text_id) CROSS JOIN item i USING (text_id, ordinal)
LEFT JOIN lost_item g ON g.file_id = p.file_id AND g.agent = p.agent AND g.ordinal = c.ordinal
LEFT JOIN loss x ON x.file_id = p.file_id AND x.agent = p.agent AND x.start = g.loss_start;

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
