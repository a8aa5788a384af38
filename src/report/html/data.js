// The blocks of JSON that the page carries.

/**
 * @typedef {"error" | "warning" | "note"} Severity
 * @typedef {{ id: string, title: string, recorded: boolean, unread: string, files: number, launch: number }} Agent
 * @typedef {{ name: string, remote: string | null, copy: string, indexed_at: string, files: number, agents: Agent[],
 *   findings: [rule: string, severity: Severity, agents: string[]][] }} Repo
 * @typedef {{ made_at: string, private: boolean, rules: Record<string, string>, repos: Repo[] }} Fleet
 * @typedef {{ agent: string, path: string }} AgentFile
 * @typedef {AgentFile & { role: string, arrival: "launch" | "on_demand" | "never", reason?: string, hops: number,
 *   sent_lines: number, sent_bytes: number }} Load
 * @typedef {AgentFile & { line: number, end_line: number, cause: string, reason: string, is_fault: number }} Loss
 * @typedef {AgentFile & { line: number, written: string, target?: string, outcome: string,
 *   explanation?: string }} Import
 * @typedef {AgentFile & { kind: string, skill: string, listing: "whole" | "cut" | "name_only" | "unlisted",
 *   limited_by?: string, limit_reason?: string, listed_bytes: number, listed_text?: string }} Skill
 * @typedef {AgentFile & { line: number, key: string, value: string, matcher?: string, effective: number }} Setting
 * @typedef {{ rule: string, severity: Severity, agents: string[], path: string, line: number, message: string,
 *   fix: string, subject: string | null, snippet: string | null, related: { path: string, line: number }[] }} Finding
 * @typedef {{ files: { path: string, text_id?: string }[], loads: Load[], losses: Loss[], imports: Import[],
 *   lost: (AgentFile & { ordinal: number, line: number })[], skills: Skill[], settings: Setting[],
 *   settings_files: (AgentFile & { fault?: string })[], findings: Finding[] }} Details
 * @typedef {[line: number, endLine: number, kind: string, text: string]} Item
 */

/** @type {Map<string, unknown>} */
const blocks = new Map();

/** @type {(id: string) => unknown} */
function block(id) {
  if (!blocks.has(id)) blocks.set(id, JSON.parse(document.getElementById(id)?.textContent ?? "[]"));
  return blocks.get(id);
}

export const fleet = /** @type {Fleet} */ (block("fleet"));

/** The title of each agent of any repository, by its id. */
export const titles = new Map(fleet.repos.flatMap((repo) => repo.agents.map(({ id, title }) => [id, title])));

const numbers = new Map(fleet.repos.map((repo, number) => [repo, number]));

/** @type {(repo: Repo) => Details} */
export const detailsOf = (repo) => /** @type {Details} */ (block(`repo-${numbers.get(repo)}`));

/** @type {(text: string | undefined) => Item[]} */
export const itemsOf = (text) => /** @type {Item[]} */ (block(`text-${text}`));

/** One agent's rows, by file. @type {<T extends AgentFile>(rows: T[], agent: string) => Map<string, T>} */
export const byPath = (rows, agent) => new Map(rows.filter((row) => row.agent === agent).map((row) => [row.path, row]));

/** A setting as a line of its file. @type {(setting: Setting) => Item} */
export function settingItem({ line, key, value, matcher }) {
  return [line, line, "setting", `${key}${matcher ? ` (${matcher})` : ""}: ${value}`];
}
