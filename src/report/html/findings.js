// Findings: one in full, and their counts.

import { findingPlace } from "./address.js";
import { titles } from "./data.js";
import { badge, counted, el, having, link, plural, prose, sum } from "./elements.js";
import { SEVERITIES } from "./filters.js";

/** @import { Place } from "./address.js" */
/** @import { Finding, Repo } from "./data.js" */
/** @import { Child, Tile } from "./elements.js" */
/** @import { Tally } from "./filters.js" */

/** @type {(repo: Repo, finding: Finding, where?: Child) => HTMLElement} */
export function findingBox(repo, finding, where) {
  const { severity, rule, agents, message, fix, related } = finding;
  const others = related.map(({ path, line }) =>
    link({ ...findingPlace(repo, finding), view: "", file: path, line: `${line}`, at: "" }, "path", `${path}:${line}`),
  );
  const concerned = agents.map((agent) => titles.get(agent)).join(", ");
  return el(
    "div",
    `finding ${severity}`,
    el("p", "", badge("", `${severity} ${rule}`), " ", where, " ", el("span", "dim", concerned)),
    el("p", "", prose(message)),
    el("p", "dim", prose(fix)),
    others.length > 0 && el("p", "dim related", "See also", others.slice(0, 4)),
  );
}

/** The same with a link to its line. @type {(repo: Repo, finding: Finding, prefix?: string) => HTMLElement} */
export const linkedFinding = (repo, finding, prefix = "") =>
  findingBox(repo, finding, link(findingPlace(repo, finding), "path", `${prefix}${finding.path}:${finding.line}`));

/** @type {(counts: Tally) => HTMLElement[]} */
export function countBadges(counts) {
  const badges = SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => {
    const words = counted(counts[severity], severity);
    const short = badge(severity, `${counts[severity]} ${severity.charAt(0).toUpperCase()}`);
    return having(short, { role: "img", "aria-label": words, title: words });
  });
  return badges.length > 0 ? badges : [badge("good", "clean")];
}

/** The findings of each severity, then the files. @type {(listed: Tally[], place: Place) => Tile[]} */
export function countTiles(listed, place) {
  const files = sum(listed, (counts) => counts.files);
  const findings = SEVERITIES.map((severity) => {
    const count = sum(listed, (counts) => counts[severity]);
    return /** @type {Tile} */ ([count, plural(count, severity), severity]);
  });
  return [...findings, [files, `${plural(files, "file")}${place.agent ? " received" : ""}`]];
}
