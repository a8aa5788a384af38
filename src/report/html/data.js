// The blocks of JSON that the page carries.

/**
 * @typedef {{ key: string, name: string, remote: string | null, indexed_at: string, files: number, errors: number,
 *   warnings: number, notes: number, launch: number, agents: string[], rules: Record<string, number>,
 *   texts: string[] }} Repo
 * @typedef {{ made_at: string, private: boolean, rules: Record<string, string>, repos: Repo[] }} Fleet
 * @typedef {{ agent: string, path: string, text_id?: string, arrival: string, reason?: string, hops: number,
 *   sent_lines: number, sent_bytes: number }} Load
 * @typedef {{ agent: string, path: string, line: number, end_line: number, reason: string }} Loss
 * @typedef {{ agent: string, path: string, line: number, written: string, target?: string, outcome: string,
 *   why?: string, arrival: string }} Import
 * @typedef {{ rule: string, severity: string, path: string, line: number, message: string, fix: string }} Finding
 * @typedef {{ agents: { agent: string, title: string }[], loads: Load[], losses: Loss[], imports: Import[],
 *   lost: { agent: string, path: string, ordinal: number }[], findings: Finding[] }} Details
 * @typedef {[line: number, endLine: number, kind: string, text: string]} Item
 * @typedef {{ search: RegExp | null, severity: string, rule: string, agent: string }} Filter
 */

/** @param {string} id */
const block = (id) => document.getElementById(id)?.textContent ?? "[]";

/** @type {Fleet} */
export const fleet = JSON.parse(block("fleet"));

/** @type {(repo: Repo) => Details} */
export const detailsOf = (repo) => JSON.parse(block(`repo-${fleet.repos.indexOf(repo)}`));

/** @type {(text: string | undefined) => Item[]} */
export const itemsOf = (text) => JSON.parse(block(`text-${text}`));

/** @type {Map<string, string>} */
const searchable = new Map();

/** @type {(id: string, words: () => string[], search: RegExp) => boolean} */
function holds(id, words, search) {
  const text = searchable.get(id) ?? words().join("\n");
  searchable.set(id, text);
  return search.test(text);
}

/** @type {(text: string | undefined, search: RegExp) => boolean} */
export const textMatches = (text, search) => holds(`text-${text}`, () => itemsOf(text).map((item) => item[3]), search);

/** @type {(repo: Repo, search: RegExp) => boolean} */
export function repoMatches(repo, search) {
  const words = () => {
    const { findings, loads } = detailsOf(repo);
    const said = findings.flatMap((finding) => [finding.rule, finding.message]);
    return [repo.name, repo.remote ?? "", ...said, ...loads.map((load) => load.path)];
  };
  return holds(repo.key, words, search) || repo.texts.some((text) => textMatches(text, search));
}
