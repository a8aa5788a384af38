// One repository: its findings, and each agent's view of it or of one of its files.

import { NO_FILTERS, repoPlace } from "./address.js";
import { agentSections } from "./agent.js";
import { detailsOf, fleet, titles } from "./data.js";
import { barRow, el, having, largest, limited, link, notice, section, size, tiles } from "./elements.js";
import { fateOf, filePage, hasFile } from "./file.js";
import { findingsOf, tally } from "./filters.js";
import { countTiles, linkedFinding } from "./findings.js";
import { matchList } from "./matches.js";
import { matchesIn } from "./search.js";

/** @import { Place } from "./address.js" */
/** @import { Agent, Repo } from "./data.js" */
/** @import { Child } from "./elements.js" */

/** The agent asked for, else the first that gets the file. @type {(repo: Repo, place: Place) => Agent} */
function viewOf(repo, { view, agent, file }) {
  const asked = repo.agents.find(({ id }) => id === (view ?? agent));
  const reader = file ? repo.agents.find((one) => fateOf(detailsOf(repo), file, one).tone === "good") : undefined;
  return asked ?? reader ?? /** @type {Agent} */ (repo.agents[0]);
}

/** @type {(repo: Repo, place: Place) => HTMLElement} */
function findingsSection(repo, place) {
  const findings = findingsOf(repo, place);
  const hidden = repo.findings.length - findings.length;
  const all = link({ ...NO_FILTERS, ...repoPlace(repo), view: place.view }, "", "Clear the filters");
  return section(
    "Findings",
    hidden > 0 && el("p", "dim", `The filters hide ${hidden} of ${repo.findings.length}. `, all),
    repo.findings.length === 0 && el("p", "dim", "None."),
    limited(findings, 5, (finding) => linkedFinding(repo, finding)),
  );
}

/** @type {(repo: Repo, shown: Agent) => HTMLElement} */
function agentsSection(repo, shown) {
  const most = largest(repo.agents, ({ launch }) => launch);
  const rows = repo.agents.map(({ id, title, launch }) => {
    const tab = link({ ...repoPlace(repo), view: id }, "tab", title);
    having(tab, { id: `view-${id}`, "aria-current": id === shown.id });
    return barRow(tab, launch / most, `${size(launch)} at launch`);
  });
  return section("Agents", rows);
}

/** @type {(repo: Repo, place: Place) => Child[]} */
export function repositoryPage(repo, place) {
  const { file } = place;
  const details = detailsOf(repo);
  const agent = viewOf(repo, place);
  const asked = place.view ?? place.agent ?? agent.id;
  const home = { ...repoPlace(repo), view: agent.id };
  const top = link({}, "", place.q?.trim() ? "All matches" : "All repositories");
  const hasTop = fleet.repos.length > 1 || Boolean(place.q?.trim());
  const absent =
    asked !== agent.id &&
    notice(`This repository is not set up for ${titles.get(asked) ?? asked}. This is the view of ${agent.title}.`);
  if (file && hasFile(details, file)) {
    return [
      el("p", "dim", hasTop && [top, " / "], link(home, "", repo.name)),
      absent,
      ...filePage(repo, file, agent, place),
    ];
  }
  const counts = tally(repo, place);
  const matches = matchesIn(repo, place);
  return [
    hasTop && el("p", "dim", top),
    el("h1", "", repo.name),
    el("p", "dim", `${repo.remote ?? "No remote"} · indexed ${repo.indexed_at.slice(0, 10)}`),
    file && notice(`The file ${file} is not in this report. It may have been moved or deleted.`),
    absent,
    tiles([...countTiles([counts], place), [size(counts.launch), place.agent ? "at launch" : "at launch, at most"]]),
    place.q?.trim() && section(`Matches (${matches.length})`, matchList(matches, place)),
    findingsSection(repo, place),
    agentsSection(repo, agent),
    ...agentSections(details, agent, home),
  ];
}
