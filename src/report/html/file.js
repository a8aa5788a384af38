// One file as one agent sees it: its lines, with each loss above them and each finding below.

import { digest, findingDigest, repoPlace } from "./address.js";
import { byPath, detailsOf, itemsOf, settingItem } from "./data.js";
import { badge, el, having, link, marked, notice, prose } from "./elements.js";
import { findingBox } from "./findings.js";
import { patternOf } from "./search.js";

/** @import { Place } from "./address.js" */
/** @import { Agent, Details, Item, Loss, Repo } from "./data.js" */
/** @import { Child } from "./elements.js" */

/** `rank` orders the rows of one line. Only a row with a digest can be linked to.
 * @typedef {{ line: number, end: number, rank: number, element: HTMLElement, digest?: string }} Row */

const ARRIVALS = { launch: "at launch", on_demand: "on demand", never: "never arrives" };

/** @type {(from: number, to: number) => string} */
const range = (from, to) => (from === to ? `${from}` : `${from}–${to}`);

/** @type {(details: Details, path: string) => boolean} */
export const hasFile = ({ files, settings_files, findings }, path) =>
  [files, settings_files, findings, findings.flatMap(({ related }) => related)].some((rows) =>
    rows.some((row) => row.path === path),
  );

/** Whether the file reaches `agent`, and when or why not.
 * @type {(details: Details, path: string, agent: Agent) => { label: string, tone: string, reason?: string }} */
export function fateOf(details, path, agent) {
  const settings = byPath(details.settings_files, agent.id).get(path);
  if (settings?.fault) return { label: "ignored", tone: "error", reason: settings.fault };
  if (settings) return { label: "settings", tone: "good" };
  const load = byPath(details.loads, agent.id).get(path);
  if (!load) return { label: "not read", tone: "plain", reason: agent.unread };
  return { label: ARRIVALS[load.arrival], tone: load.arrival === "never" ? "error" : "good", reason: load.reason };
}

/** @type {(loss: Loss) => Row} */
function lossRow({ line, end_line, cause, reason, is_fault }) {
  const lines = `${line === end_line ? "line" : "lines"} ${range(line, end_line)}`;
  const element = is_fault
    ? el("p", "lost why", `Lost, ${lines}: `, prose(reason))
    : el("p", "unsent why", `Not sent, ${lines}: ${cause === "comment" ? "a comment" : "frontmatter"}`);
  return { line, end: end_line, rank: 0, element };
}

/** @type {(repo: Repo, path: string, agent: Agent, pattern: RegExp | undefined) => Row[]} */
function rowsOf(repo, path, agent, pattern) {
  const details = detailsOf(repo);
  /** @type {(row: { agent: string, path: string }) => boolean} */
  const isHere = (row) => row.path === path && row.agent === agent.id;
  /** @type {(item: Item, tone?: string, label?: Child) => Row} */
  const itemRow = ([line, end, kind, text], tone = "", label = undefined) => {
    const words = el("span", "", marked(text, pattern), label && [" ", label]);
    const element = el("div", `line is-${kind} ${tone}`, el("span", "", range(line, end)), words);
    return { line, end, rank: 1, element, digest: digest(text) };
  };

  const losses = details.losses.filter(isHere);
  const tones = new Map(losses.map(({ line, is_fault }) => [line, is_fault ? "lost" : "unsent"]));
  const lost = new Map(details.lost.filter(isHere).map(({ ordinal, line }) => [ordinal, tones.get(line)]));
  const items = itemsOf(details.files.find((file) => file.path === path)?.text_id);
  const rows = items.map((item, ordinal) => itemRow(item, lost.get(ordinal)));
  for (const setting of details.settings.filter(isHere)) {
    rows.push(itemRow(settingItem(setting), "", !setting.effective && badge("warning", "no effect")));
  }
  for (const finding of details.findings.filter((finding) => finding.path === path)) {
    const { line, snippet } = finding;
    const isShown = rows.some((row) => row.line <= line && line <= row.end);
    if (snippet && !isShown) rows.push(itemRow([line, line, "code", snippet]));
    rows.push({ line, end: line, rank: 2, element: findingBox(repo, finding), digest: findingDigest(finding) });
  }
  return [...rows, ...losses.map(lossRow)].sort((a, b) => a.line - b.line || a.rank - b.rank);
}

/** The row that `place` means, wherever it has moved to. @type {(rows: Row[], place: Place) => Row | undefined} */
function targetOf(rows, { line, at }) {
  const wanted = Number(line);
  if (!at) return rows.find((row) => row.digest && row.end >= wanted);
  const distance = (/** @type {Row} */ row) => Math.abs(row.line - wanted);
  return rows.filter((row) => row.digest === at).sort((a, b) => distance(a) - distance(b))[0];
}

/** @type {(repo: Repo, path: string, agent: Agent, place: Place) => Child[]} */
export function filePage(repo, path, agent, place) {
  const details = detailsOf(repo);
  const rows = rowsOf(repo, path, agent, patternOf(place.q));
  const target = place.line ? targetOf(rows, place) : undefined;
  target?.element.classList.add("target");
  target?.element.setAttribute("data-at", target.digest ?? "");
  const isGone = !target && (place.at || (Number(place.line) > 1 && rows.length > 0));
  const tabs = repo.agents.map((one) => {
    const { label, tone } = fateOf(details, path, one);
    const tab = link({ ...repoPlace(repo), view: one.id, file: path }, "tab", one.title, " ", badge(tone, label));
    return having(tab, { id: `view-${one.id}`, "aria-current": one === agent });
  });
  const { reason } = fateOf(details, path, agent);
  const isSettings = details.settings_files.some((file) => file.path === path);
  const elements = rows.map(({ element }) => element);
  return [
    el("div", "file", el("h1", "", path), el("div", "tabs", tabs)),
    isGone && notice(`What this link pointed to on line ${place.line} has changed or is gone.`),
    reason && el("p", "reason", prose(reason)),
    el(
      "section",
      "lines",
      isSettings && el("p", "dim", `Only the entries that bear on ${agent.title}'s instructions and tools are shown.`),
      !isSettings && rows.length === 0 && el("p", "dim", "The report holds no text of this file."),
      elements,
    ),
  ];
}
