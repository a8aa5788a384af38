// The side bar: the filters, and the repositories that they leave.

import { address, FILTERS, filtered, repoAt, repoPlace } from "./address.js";
import { fleet, titles } from "./data.js";
import { byId, el, having, link } from "./elements.js";
import { tallies } from "./filters.js";
import { countBadges } from "./findings.js";
import { matchesIn } from "./search.js";

/** @import { Place } from "./address.js" */
/** @import { Repo } from "./data.js" */
/** @import { Tally } from "./filters.js" */
/** @import { Match } from "./search.js" */

/** @typedef {Tally & { matches: Match[], entry: HTMLElement }} Listed */

/** @type {(name: string) => HTMLInputElement | HTMLSelectElement} */
export const control = (name) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(name));

/** The list is made again only when the filters change. @type {{ filters?: string, listed: Listed[] }} */
let latest = { listed: [] };

/** @type {(counts: Tally) => HTMLElement} */
function entryOf(counts) {
  const { repo } = counts;
  const entry = link(repoPlace(repo), "repo", el("span", "", repo.name), countBadges(counts));
  return having(entry, { id: `entry-${repo.copy}`, title: repo.remote ?? repo.name });
}

/** @type {(place: Place) => void} */
function showFilters(place) {
  for (const name of FILTERS) {
    const [input, value] = [control(name), place[name] ?? ""];
    if (input.value !== value) input.value = value;
    // A link may name a rule or an agent that this report does not have.
    if (input.value !== value) input.append(new Option(value, value, false, true));
  }
}

/** Scrolls the list to `entry`, and not the page too. @type {(entry: HTMLElement) => void} */
function reveal({ offsetTop, offsetHeight }) {
  const list = byId("repos");
  list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
}

/** Brings the side bar in line with `place`. @type {(place: Place) => Listed[]} */
export function showList(place) {
  const filters = address(filtered({}));
  showFilters(place);
  if (filters !== latest.filters) {
    const listed = tallies(place)
      .map((counts) => ({ ...counts, matches: matchesIn(counts.repo, place) }))
      .filter(({ matches }) => matches.length > 0 || !place.q?.trim())
      .map((found) => ({ ...found, entry: entryOf(found) }));
    latest = { filters, listed };
    const entries = listed.map(({ entry }) => entry);
    byId("repos").replaceChildren(el("div", "", entries));
    byId("count").textContent = `${listed.length} of ${fleet.repos.length} repositories`;
    byId("clear").hidden = !(place.q || place.severity || place.rule || place.agent);
  }
  const current = repoAt(place);
  const stop = latest.listed.find(({ repo }) => repo === current) ?? latest.listed[0];
  for (const { repo, entry } of latest.listed) {
    having(entry, { "aria-current": repo === current, tabindex: entry === stop?.entry ? 0 : -1 });
  }
  if (stop) reveal(stop.entry);
  return latest.listed;
}

/** The entry that lies `by` places from that of `current`. @type {(current: Repo | undefined, by: number) => Listed | undefined} */
export function neighbour(current, by) {
  const at = latest.listed.findIndex(({ repo }) => repo === current);
  return latest.listed[at < 0 ? 0 : at + by];
}

const usedRules = new Set(fleet.repos.flatMap((repo) => repo.findings.map(([rule]) => rule)));
for (const id of [...usedRules].sort()) control("rule").append(new Option(`${id}: ${fleet.rules[id] ?? ""}`, id));
for (const [id, title] of titles) control("agent").append(new Option(title, id));
