-- id: ENFORCE004
-- severity: warning
-- verdict: stale
-- summary: A path that does not exist
-- mechanic: The agent takes a path in its instructions as fact. When the path has moved it searches,
--   guesses, or makes the file again in the old place, and no error says that the instruction was wrong.
-- fix: Point it at the place where the file is now, or drop the instruction.
-- evidence: The project's own listing, and git's history. Memory files reach the model as written, with no
--   path checked.
-- limits: Looks in code spans, links, trees and fences; in bare prose only if history shows that the path
--   was there. Shorthand for a longer path, ignored and generated files, examples, and what the text calls
--   gone, planned or elsewhere are left alone. So is a loosely named path that history shows was never
--   there, and one in a skill whose paths mostly do not fit the project. Cues are read in English, and a few in Chinese, Japanese
--   and Korean.
-- before CLAUDE.md:
--   Handlers live in `src/api/handlers/`.
-- before src/http/handlers/users.ts:
--   export {};
-- after CLAUDE.md:
--   Handlers live in `src/http/handlers/`.
WITH absent AS (
    SELECT p.*, v.story, v.successor, v.replacement, v.removed_by, coalesce(NOT v.noted, false) AS vouched,
           anchor IN ('parent', 'ancestor') AS anchored,
           EXISTS (SELECT 1 FROM load l WHERE l.file_id = p.file_id AND l.role IN ('skill', 'command', 'subagent')) AS is_task,
           substr(mentioned, 1, instr(mentioned || '/', '/') - 1) IN (
               'src', 'lib', 'app', 'apps', 'packages', 'crates', 'pkg', 'internal', 'cmd', 'docs', 'doc',
               'test', 'tests', 'scripts', 'examples', 'benchmarks', 'tools', 'config', '.github'
           ) AS usual_top
    FROM paths p LEFT JOIN vanished_mention v
         ON (v.file_id, v.kind, v.line, v.written) = (p.file_id, 'path', p.line, p.written)
    WHERE resolution IN ('missing', 'displaced', 'unmatched', 'no_anchor', 'aliased') AND NOT ignored
      -- A move that broke a rule's patterns broke its paths too, and they will be read once it loads again.
      AND (arrives OR NOT EXISTS (SELECT 1 FROM load l WHERE l.file_id = p.file_id AND l.can_arrive))
),
-- History is asked only where no cue binds, and overrules the others.
unexcused AS (
    SELECT * FROM absent
    WHERE vouched OR NOT artifact AND markup <> 'prose'
      -- Most stale paths were there once. One that never was is more often made at run time, another project's or an example.
      AND (NOT never_there OR CASE
          WHEN markup = 'link' THEN true
          -- "Run one test" is shown with a made-up one.
          WHEN markup = 'argument' THEN iif(shape = 'file', mentioned NOT LIKE '%test%' OR suggestion IS NOT NULL, NOT is_task)
          WHEN markup IN ('tree', 'fence') THEN neighbours_found >= max(6, 3 * neighbours_missing) OR neighbours_missing >= 10
          WHEN shape = 'file' THEN
              iif(mentioned LIKE '.%' AND mentioned NOT LIKE '.github/%', moved OR stance = 'stated', anchored OR usual_top AND stance = 'stated')
              AND (stance IN ('stated', 'listed') OR suggestion IS NOT NULL)
              AND (NOT is_task OR stance = 'listed' OR neighbours_found > 1)
          WHEN shape = 'folder' THEN
              (anchored OR usual_top) AND mentioned NOT LIKE '.%'
              AND (stance IN ('stated', 'listed') OR anchor = 'ancestor' AND NOT is_task)
          WHEN shape = 'file_name' THEN
              stance = 'listed' AND neighbours_found > 0 AND (native AND written NOT GLOB '*.*.*' OR anchored OR resolution = 'displaced')
              OR stance = 'stated' AND (native AND written NOT LIKE '%.js' OR written GLOB '[A-Z][A-Z]*.md')
          -- `tools/list` is as likely a method or a route.
          ELSE shape = 'slug' AND (stance = 'stated' OR mentioned GLOB '*/*/*')
      END)
      -- A list of which nothing exists describes some other project.
      AND (anchor IS NOT 'nothing' OR moved OR neighbours_found > 0 OR neighbours_missing < 4)
      -- A skill often names what it makes, or draws an example. Only a link, or a path among the project's code, is a claim.
      AND (file_id NOT IN (SELECT file_id FROM skills WHERE role IN ('skill', 'command', 'subagent')) OR markup = 'link'
           OR markup IN ('span', 'argument') AND shape IN ('file', 'folder') AND anchor IN ('parent', 'ancestor') AND (stance IS NOT NULL OR markup <> 'span')
              AND written NOT GLOB '*[<{]*' AND (native OR anchor = 'parent' OR moved OR neighbours_found > 0)
              AND (native OR moved AND mentioned NOT LIKE '.%' OR shape = 'file' AND stance = 'listed' AND neighbours_found > 0 AND (mentioned NOT LIKE '.%' OR mentioned LIKE '.claude/%')
                   OR substr(mentioned, 1, instr(mentioned, '/') - 1) IN ('src', 'lib', 'app', 'apps', 'packages', 'crates', 'pkg', 'internal', 'cmd')))
      AND CASE cue
          -- A top folder that output goes to should be there or ignored, and source code is no output.
          WHEN 'written' THEN shape = 'folder_name' OR native
          -- Talk of routes, imports or branches does not make a source file one of them.
          WHEN 'not_a_path' THEN shape = 'file' AND native AND anchor = 'parent'
          ELSE cue IS NULL
      END
),
-- The less a word looks like a path of this project, the more must speak for it.
stale AS (
    SELECT * FROM unexcused
    WHERE CASE
        -- In a skill, `scripts/` means any skill's, whatever the project once had.
        WHEN is_task AND shape = 'folder_name' AND usual_top THEN false
        -- And a document that it names in passing is mostly one that it writes.
        WHEN is_task AND shape = 'file_name' AND markup = 'prose' AND NOT native THEN false
        -- Git keeps no empty folder, so the place for `specs/<name>.md` comes and goes.
        WHEN successor IS NULL AND NOT moved AND target IN (
            SELECT target FROM absent
            WHERE (anchor = 'parent' OR shape = 'folder_name') AND substr(written, length(mentioned) + 1) GLOB '/<*') THEN false
        WHEN vouched OR resolution IN ('no_anchor', 'aliased') THEN true
        -- Skills, commands and subagents are often written for any project, and make files as they go.
        WHEN is_task AND markup <> 'link' AND NOT (
            markup <> 'tree' AND shape IN ('file', 'folder')
            AND (anchor IS 'parent' OR moved
                 OR shape = 'file' AND (mentioned GLOB 'scripts/*' OR mentioned GLOB 'references/*'))) THEN false
        WHEN resolution = 'unmatched' THEN markup = 'argument' OR stance IS NOT NULL
        WHEN resolution = 'displaced' THEN
            markup = 'argument' AND (shape <> 'slug' OR usual_top)
            OR markup = 'span' AND stance = 'listed'
            AND (shape = 'file_name' AND neighbours_found > 0 OR mentioned GLOB 'src/*')
        WHEN shape = 'slug' THEN
            markup = 'argument' AND anchor = 'parent'
            OR markup = 'span' AND stance IS NOT NULL
            AND (anchor = 'parent' AND (usual_top OR mentioned GLOB '*/*/*') OR usual_top AND stance = 'stated')
        WHEN markup = 'link' THEN true
        WHEN markup = 'argument' THEN anchored OR shape = 'file_name'
        WHEN markup = 'fence' THEN anchored AND (neighbours_found > 0 OR neighbours_missing = 0)
        -- A tree that is mostly missing is a template.
        WHEN markup = 'tree' THEN
            written NOT GLOB '../*'
            AND (neighbours_found > 0 AND 2 * neighbours_found >= neighbours_missing
                 OR anchored AND written GLOB '*/?*')
        WHEN shape IN ('file', 'folder') THEN
            anchored OR moved OR usual_top OR stance = 'stated'
            OR stance = 'listed' AND neighbours_found > neighbours_missing
        WHEN shape = 'folder_name' THEN
            (stance IS NOT NULL OR cue = 'written') AND (written GLOB '*/' OR usual_top)
        -- What is left is a file's name alone.
        WHEN stance = 'listed' THEN
            anchored OR native AND neighbours_missing = 0
            OR neighbours_found >= max(neighbours_missing, iif(native, 1, 2))
        WHEN native THEN
            stance = 'stated' OR stance = 'pointed' AND neighbours_missing = 0
            OR neighbours_found > 2 * neighbours_missing
        ELSE stance IS NOT NULL AND (
            anchor = 'parent' OR written GLOB '[A-Z][A-Z]*' OR stance = 'stated' AND written GLOB '*.*.*'
            OR written GLOB '*[-_]*.txt' OR written GLOB '*[-_]*.y*ml')
    END
),
-- The missing entries of one diagram have the same neighbours.
counted AS (
    SELECT *, markup = 'tree' AND count(*) OVER diagram > 10 AS outdated, min(line) OVER diagram AS first_line,
           count(*) OVER diagram AS entries, json_group_array(path || ':' || line) OVER diagram AS places,
           format('%s%s', iif(markup = 'tree' OR stance = 'listed' AND (resolution = 'displaced' OR shape = 'file_name' AND anchored)
                              OR vouched AND resolution = 'displaced', target, mentioned),
                  iif(shape IN ('folder', 'folder_name'), '/', '')) AS shown
    FROM stale
    WINDOW diagram AS (PARTITION BY file_id, iif(markup = 'tree', 0, line), iif(markup = 'tree', '', written),
                                    neighbours_found, neighbours_missing)
)
SELECT DISTINCT path, line, written AS subject, iif(resolution IN ('missing', 'displaced'), target, NULL) AS target,
       CASE WHEN outdated THEN format('this diagram is out of date: `%s` and %d more of its entries do not exist', shown, entries - 1)
            WHEN resolution = 'unmatched' THEN format('`%s` matches no file', written)
            WHEN resolution = 'no_anchor' THEN
                format('%s has no heading for `%s`', target, substr(written, instr(written, '#')))
            WHEN resolution = 'aliased' THEN
                format('`%s` leads nowhere for an agent that reads this file as %s', written, target)
            ELSE format('`%s` does not exist', shown)
                 || CASE WHEN successor IS NOT NULL OR suggestion IS NULL THEN ''
                         WHEN moved THEN format('; it may have moved to `%s`', suggestion)
                         ELSE format('; did you mean `%s`?', suggestion) END
                 || coalesce(' (' || story || ')', '')
       END AS message,
       CASE WHEN outdated THEN 'Draw it again from the folders as they are, or drop it.'
            WHEN resolution = 'unmatched' THEN 'Write a pattern that fits the files that are there now.'
            WHEN resolution = 'no_anchor' THEN 'Link to the heading as it is called now.'
            WHEN resolution = 'aliased' THEN 'Write the path from the root of the project.'
            ELSE 'Point it at `' || coalesce(successor, suggestion) || '`, or drop the instruction.'
       END AS fix,
       iif(vouched AND NOT outdated, replacement, NULL) AS replacement, iif(outdated, NULL, removed_by) AS removed_by,
       iif(outdated, json_remove(places, '$[0]'), NULL) AS related
FROM counted WHERE NOT outdated OR line = first_line
