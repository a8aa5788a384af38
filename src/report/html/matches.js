// The results of a search.

import { repoPlace } from "./address.js";
import { titles } from "./data.js";
import { counted, el, limited, link, marked, noteRow, section, sum } from "./elements.js";
import { patternOf } from "./search.js";

/** @import { Place } from "./address.js" */
/** @import { Repo } from "./data.js" */
/** @import { Child } from "./elements.js" */
/** @import { Match } from "./search.js" */

/** How many characters of a long text are shown on each side of where a match starts. */
const CONTEXT = 160;

/** @type {(matches: Match[], place: Place) => HTMLElement} */
export function matchList(matches, place) {
  const pattern = patternOf(place.q);
  return limited(matches, 5, ({ place: target, label, text }) => {
    const at = pattern ? text.search(pattern) : 0;
    const [from, to] = [Math.max(0, at - CONTEXT), at + CONTEXT + (place.q?.length ?? 0)];
    const excerpt = `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
    return noteRow(link(target, "path match", label), marked(excerpt, pattern));
  });
}

/** @type {(found: { repo: Repo, matches: Match[] }[], place: Place) => Child[]} */
export function matchesPage(found, place) {
  const total = counted(
    sum(found, ({ matches }) => matches.length),
    "match",
    "matches",
  );
  const scope = place.agent ? `, in what ${titles.get(place.agent) ?? place.agent} gets` : "";
  return [
    el("h1", "", `Matches for “${place.q?.trim()}”`),
    el("p", "dim", `${total} in ${counted(found.length, "repository", "repositories")}${scope}`),
    limited(found, 25, ({ repo, matches }) => section(link(repoPlace(repo), "", repo.name), matchList(matches, place))),
  ];
}
