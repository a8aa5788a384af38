-- id: CONFLICT004
-- severity: warning
-- verdict: contradicted
-- tags: two_sided
-- summary: An instruction chooses or runs a package manager that the lockfile does not belong to
-- mechanic: The model does as it is told. The other package manager ignores the lockfile, installs other
--   versions and writes a second lockfile.
-- fix: Name the package manager that the lockfile belongs to, or replace the lockfile.
-- evidence: The documentation of npm, pnpm, Yarn, Bun, uv, Poetry, Pipenv and PDM names the lockfile that each keeps.
-- limits: It is silent when a lockfile of the chosen manager lies beside the other or in a package below, when
--   the order is for some particular purpose, for pip and conda, which keep no lockfile, and for files outside the project.
--   A command counts if it installs the project's dependencies or runs one of its scripts, with no `cd` before it.
--   Skills, commands and subagents are left alone, since many are written for any project.
-- before CLAUDE.md:
--   - Use npm to install dependencies.
-- before pnpm-lock.yaml:
--   lockfileVersion: '9.0'
-- after CLAUDE.md:
--   - Use pnpm to install dependencies.
WITH locks AS MATERIALIZED (
    SELECT * FROM lockfiles WHERE NOT is_below
), used AS (
    SELECT k.*, c.path AS file, c.line, c.value AS other, 'says to use' AS verb
    FROM locks k CROSS JOIN claims c ON c.file_id = k.file_id AND c.key = k.family
    WHERE c.terms = '[]' AND c.value NOT IN ('pip', 'conda')
    UNION ALL
    SELECT k.*, c.path, c.line, c.program, 'runs'
    FROM locks k CROSS JOIN commands c USING (file_id) CROSS JOIN file f ON f.id = c.file_id
    CROSS JOIN item i ON i.text_id = f.text_id AND i.ordinal = c.ordinal
    WHERE c.arrives AND c.cue IS NULL AND f.aside IS NULL
      AND c.file_id NOT IN (SELECT file_id FROM skills WHERE role IN ('skill', 'command', 'subagent'))
      AND iif(k.family LIKE 'Python%',
              c.program IN ('poetry', 'pipenv', 'pdm') AND c.written GLOB '* run *' OR c.written IN ('uv sync', 'poetry install', 'pipenv install', 'pdm install'),
              c.program IN ('npm', 'pnpm', 'yarn', 'bun') AND c.need = 'script' AND c.defined)
      -- Both managers side by side are a choice, or a warning against one.
      AND ' ' || i.text || ' ' || i.lead_in || ' ' NOT GLOB '*[^a-z]' || k.manager || '[^a-z]*'
      AND lower(i.text || ' ' || i.lead_in || ' ' || i.heading) NOT GLOB '*never*' AND i.text NOT GLOB '*cd *'
)
SELECT file AS path, min(line) AS line, used.path || ':1' AS related,
       format('this %s %s, but the lockfile is %s, which belongs to %s', verb, other, substr(used.path, length(repo) + 2), manager)
           || iif(count(DISTINCT line) > 1, format('; %d lines of this file name %s', count(DISTINCT line), other), '') AS message,
       format('Write %s here, or replace the lockfile with one from %s.', manager, other) AS fix
FROM used
WHERE NOT EXISTS (SELECT 1 FROM lockfile own WHERE own.file_id = used.file_id AND own.manager = other)
GROUP BY file, other
