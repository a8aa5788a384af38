// What the filters leave. Every number on the page comes from here.

import { detailsOf, fleet } from "./data.js";

/** @import { Place } from "./address.js" */
/** @import { Finding, Repo, Severity } from "./data.js" */

/** @typedef {Record<Severity, number> & { repo: Repo, rules: string[], launch: number, files: number }} Tally */

/** @type {Severity[]} */
export const SEVERITIES = ["error", "warning", "note"];

/** @type {(place: Place, rule: string, severity: Severity, agents: string[]) => boolean} */
const passes = (place, rule, severity, agents) =>
  (!place.rule || place.rule === rule) &&
  (!place.severity || place.severity === "clean" || place.severity === severity) &&
  (!place.agent || agents.includes(place.agent));

/** Worst first. @type {(repo: Repo, place: Place) => Finding[]} */
export const findingsOf = (repo, place) =>
  detailsOf(repo)
    .findings.filter(({ rule, severity, agents }) => passes(place, rule, severity, agents))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));

/** @type {(repo: Repo, place: Place) => Tally} */
export function tally(repo, place) {
  const findings = repo.findings.filter((finding) => passes(place, ...finding));
  const agents = repo.agents.filter(({ id }) => !place.agent || id === place.agent);
  const counts = { error: 0, warning: 0, note: 0 };
  for (const [, severity] of findings) counts[severity] += 1;
  return {
    ...counts,
    repo,
    rules: [...new Set(findings.map(([rule]) => rule))],
    launch: Math.max(0, ...agents.map(({ launch }) => launch)),
    files: place.agent ? (agents[0]?.files ?? 0) : repo.files,
  };
}

/** @type {(a: Tally, b: Tally) => number} */
export const worstFirst = (a, b) => b.error - a.error || b.warning - a.warning || b.note - a.note;

/** @type {(a: Tally, b: Tally) => number} */
export const heaviestFirst = (a, b) => b.launch - a.launch;

/** The repositories that the filters leave, apart from the search, in the chosen order.
 * @type {(place: Place) => Tally[]} */
export function tallies(place) {
  const { agent, rule, severity, order } = place;
  const left = fleet.repos
    .filter((repo) => !agent || repo.agents.some(({ id }) => id === agent))
    .map((repo) => tally(repo, place))
    .filter(({ rules }) => (severity === "clean" ? rules.length === 0 : rules.length > 0 || !(rule || severity)));
  if (order === "name") return left.sort((a, b) => a.repo.name.localeCompare(b.repo.name));
  return left.sort(order === "launch" ? heaviestFirst : worstFirst);
}
