// Finds a phrase in names, findings, instructions and settings, whatever Markdown stands in it.

import { digest, findingPlace, repoPlace } from "./address.js";
import { detailsOf, itemsOf, settingItem } from "./data.js";
import { findingsOf } from "./filters.js";

/** @import { Place } from "./address.js" */
/** @import { Item, Repo } from "./data.js" */

/** @typedef {{ place: Place, label: string, text: string }} Match */

const MARK = /[*_`~\\[\]]/g;
/** A link's target counts as one mark. */
const MARKS = String.raw`(?:\]\([^()\s]{0,300}\)|${MARK.source})*`;

/** The pattern for `query`, as one group. @type {(query: string | undefined) => RegExp | undefined} */
export function patternOf(query) {
  if (!query?.trim()) return;
  const words = query.replace(MARK, "").trim().split(/\s+/);
  const spelt = words.map((word) => Array.from(word, RegExp.escape).join(MARKS));
  return new RegExp(`(${spelt.join(`(?:${MARKS}\\s)+${MARKS}`) || RegExp.escape(query.trim())})`, "iu");
}

/** With an agent chosen, only in what that agent gets. @type {(repo: Repo, place: Place) => Match[]} */
export function matchesIn(repo, place) {
  const pattern = patternOf(place.q);
  if (!pattern) return [];
  const { files, loads, settings } = detailsOf(repo);
  const home = repoPlace(repo);
  /** @type {Match[]} */
  const matches = [];
  /** @type {(file: string, item: Item) => void} */
  const tryItem = (file, [line, , , text]) => {
    if (!pattern.test(text)) return;
    matches.push({ place: { ...home, file, line: `${line}`, at: digest(text) }, label: `${file}:${line}`, text });
  };

  const name = [repo.name, repo.remote].find((text) => text && pattern.test(text));
  if (name) matches.push({ place: home, label: "Repository", text: name });
  const received = loads.filter(({ agent, arrival }) => agent === place.agent && arrival !== "never");
  const paths = new Set(received.map(({ path }) => path));
  for (const { path, text_id } of files.filter(({ path }) => !place.agent || paths.has(path))) {
    if (pattern.test(path)) matches.push({ place: { ...home, file: path }, label: "File", text: path });
    for (const item of itemsOf(text_id)) tryItem(path, item);
  }
  for (const setting of settings) {
    if (!place.agent || setting.agent === place.agent) tryItem(setting.path, settingItem(setting));
  }
  for (const finding of findingsOf(repo, place)) {
    const [label, text] = [`${finding.path}:${finding.line}`, `${finding.rule} ${finding.message}`];
    if (pattern.test(text)) matches.push({ place: findingPlace(repo, finding), label, text });
  }
  return matches;
}
