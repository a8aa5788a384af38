// The address holds all that is shown, in terms that a rebuilt report still knows.

import { fleet } from "./data.js";

/** @import { Finding, Repo } from "./data.js" */

/**
 * `agent` is the filter, and `view` the agent whose view is shown. `at` is a digest of the line or finding meant.
 * @typedef {"q" | "severity" | "rule" | "agent" | "order" | "repo" | "copy" | "view" | "file" | "line" | "at"} Part
 * @typedef {Partial<Record<Part, string>>} Place
 */

/** @type {Part[]} */
export const FILTERS = ["q", "severity", "rule", "agent", "order"];

/** @type {Place} */
export const NO_FILTERS = { q: "", severity: "", rule: "", agent: "" };

/** @type {(hash?: string) => Place} */
export const placeAt = (hash = location.hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));

/** @type {(place: Place) => string} */
export function address(place) {
  const parts = new URLSearchParams(Object.entries(place).filter(([, value]) => value));
  return `#${parts.toString().replaceAll("%2F", "/")}`;
}

/** `place` under the present filters, unless it has its own. @type {(place: Place) => Place} */
export function filtered(place) {
  const present = placeAt();
  return { ...Object.fromEntries(FILTERS.map((name) => [name, present[name]])), ...place };
}

/** @type {(repo: Repo) => string} */
const keyOf = (repo) => repo.remote ?? repo.name;
const namesakes = Map.groupBy(fleet.repos, keyOf);

/** @type {(repo: Repo) => Place} */
export const repoPlace = (repo) => ({
  repo: keyOf(repo),
  copy: namesakes.get(keyOf(repo))?.length === 1 ? "" : repo.copy,
});

/** The repository that `place` shows. A report of one opens on it. @type {(place: Place) => Repo | undefined} */
export function repoAt({ repo, copy, q }) {
  if (!repo) return fleet.repos.length === 1 && !q?.trim() ? fleet.repos[0] : undefined;
  const all = namesakes.get(repo) ?? [];
  // Any checkout of a remote will do, but two folders of one name may have nothing in common.
  return all.find((one) => one.copy === copy) ?? all.find((one) => !copy || one.remote);
}

/** FNV-1a. @type {(text: string) => string} */
export function digest(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** A finding on line 1 is about the whole file, whatever that line says. @type {(finding: Finding) => string} */
export const findingDigest = ({ rule, subject, snippet, line }) => digest(rule + (subject ?? (line > 1 && snippet)));

/** @type {(repo: Repo, finding: Finding) => Place} */
export function findingPlace(repo, finding) {
  const { view, agent } = placeAt();
  return {
    ...repoPlace(repo),
    view: [view, agent].find((one) => one && finding.agents.includes(one)) ?? finding.agents[0],
    file: finding.path,
    line: `${finding.line}`,
    at: findingDigest(finding),
  };
}
