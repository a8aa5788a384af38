// The totals of the repositories that the filters leave.

import { repoPlace } from "./address.js";
import { fleet, titles } from "./data.js";
import { barRow, el, largest, limited, link, notice, plural, prose, section, size, tiles } from "./elements.js";
import { findingsOf, heaviestFirst, worstFirst } from "./filters.js";
import { countBadges, countTiles, linkedFinding } from "./findings.js";

/** @import { Place } from "./address.js" */
/** @import { Child } from "./elements.js" */
/** @import { Tally } from "./filters.js" */

/** @type {(title: string, ranked: Tally[], value: (one: Tally) => number, note: (one: Tally) => Child[]) => Child} */
function ranking(title, ranked, value, note) {
  const most = largest(ranked, value);
  /** @type {(one: Tally) => HTMLElement} */
  const row = (one) => barRow(link(repoPlace(one.repo), "", one.repo.name), value(one) / most, note(one));
  return ranked.length > 0 && section(title, limited(ranked, 10, row));
}

/** @type {(listed: Tally[]) => Child} */
function rulesByReach(listed) {
  const ids = listed.flatMap(({ rules }) => rules);
  const reach = [...Map.groupBy(ids, (id) => id)].sort((a, b) => b[1].length - a[1].length);
  const most = largest(reach, ([, repos]) => repos.length);
  const rows = limited(reach, 10, ([id, repos]) => {
    const name = el("span", "", link({ rule: id }, "path", id), " ", el("span", "dim", prose(fleet.rules[id] ?? "")));
    return barRow(name, repos.length / most, `in ${repos.length}`);
  });
  return ids.length > 0 && section("Rules, by repositories affected", rows);
}

/** @type {(listed: Tally[], place: Place) => Child} */
function allFindings(listed, place) {
  const all = listed.flatMap(({ repo }) => findingsOf(repo, place).map((finding) => ({ repo, finding })));
  const rows = limited(all, 10, ({ repo, finding }) => linkedFinding(repo, finding, `${repo.name}: `));
  const summary = place.rule && el("p", "dim", `${place.rule}: `, prose(fleet.rules[place.rule] ?? ""));
  return all.length > 0 && section(`Findings (${all.length})`, summary, rows);
}

/** @type {(listed: Tally[], place: Place) => Child[]} */
export function overviewPage(listed, place) {
  const faulty = listed.filter(({ rules }) => rules.length > 0).sort(worstFirst);
  const heaviest = listed.filter(({ launch }) => launch > 0).sort(heaviestFirst);
  const privacy = fleet.private ? "Includes personal files" : "Personal and outside files are left out";
  const agent = place.agent && (titles.get(place.agent) ?? place.agent);
  return [
    el("h1", "", agent ? `What ${agent} is told` : "What agents are told"),
    el("p", "dim", `${fleet.made_at.slice(0, 10)} · ${privacy}`),
    place.repo && notice(`The repository ${place.repo} is not in this report.`),
    tiles([
      [listed.length, plural(listed.length, "repository", "repositories")],
      ...countTiles(listed, place),
      [listed.length - faulty.length, "without findings", "good"],
    ]),
    (place.rule || place.severity) && allFindings(listed, place),
    ranking("Worst findings", faulty, ({ error, warning, note }) => error + warning + note, countBadges),
    !place.rule && rulesByReach(listed),
    ranking(
      "Heaviest at launch",
      heaviest,
      ({ launch }) => launch,
      ({ launch }) => [size(launch)],
    ),
  ];
}
