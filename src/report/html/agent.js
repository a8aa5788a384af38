// What one agent gets of a repository, and what it does not.

import { byPath } from "./data.js";
import { badge, barRow, counted, el, largest, limited, link, noteRow, prose, section, size, sum } from "./elements.js";
import { importTree } from "./imports.js";

/** @import { Place } from "./address.js" */
/** @import { Agent, Details, Load, Skill } from "./data.js" */
/** @import { Child } from "./elements.js" */

const SKILL_ROLES = ["skill", "command", "subagent"];
const LISTINGS = { whole: "listed", cut: "description cut", name_only: "description dropped", unlisted: "not listed" };

/** @type {<T>(title: string, list: T[], row: (one: T) => HTMLElement) => Child} */
const group = (title, list, row) =>
  list.length > 0 && el("div", "group", el("h3", "", `${title} (${list.length})`), limited(list, 30, row));

/** @type {(path: string, place: Place) => HTMLElement} */
const fileLink = (path, place) => link({ ...place, file: path }, "path", path);

/** @type {(paths: string[], agent: Agent, place: Place) => Child} */
const unreadGroup = (paths, agent, place) =>
  group("Not read", paths, (path) => noteRow(fileLink(path, place), el("span", "dim", agent.unread)));

/** @type {(details: Details, agent: Agent, loads: Load[], unread: string[], place: Place) => HTMLElement} */
function memoryFiles(details, agent, loads, unread, place) {
  const { launch = [], on_demand = [], never = [] } = Object.groupBy(loads, (load) => load.arrival);
  const most = largest(loads, (load) => load.sent_bytes);
  const cut = byPath(
    details.losses.filter((loss) => loss.is_fault),
    agent.id,
  );
  /** @type {(load: Load) => HTMLElement} */
  const name = ({ path, hops }) =>
    el("span", "", "↳ ".repeat(hops), fileLink(path, place), " ", cut.has(path) && badge("error", "partly lost"));
  /** @type {(load: Load) => string} */
  const weight = (load) => `${counted(load.sent_lines, "line")}, ${size(load.sent_bytes)}`;
  /** @type {(load: Load) => HTMLElement} */
  const reason = (load) => el("span", "dim", prose(load.reason ?? ""));
  return section(
    `What ${agent.title} gets`,
    !agent.recorded && el("p", "dim", "By its documentation. This agent's loading has not been recorded."),
    launch.length === 0 && el("p", "dim", "Nothing at launch."),
    group("At launch, in order", launch, (load) => barRow(name(load), load.sent_bytes / most, weight(load))),
    group("On demand", on_demand, (load) => noteRow(name(load), el("span", "dim", `${weight(load)}; `), reason(load))),
    group("Never arrives", never, (load) => noteRow(fileLink(load.path, place), reason(load))),
    unreadGroup(unread, agent, place),
  );
}

/** @type {(skill: Skill, load: Load, place: Place) => HTMLElement} */
function skillRow({ path, skill, kind, listing, limited_by, limit_reason, listed_text }, load, place) {
  const name = [link({ ...place, file: path }, "path", skill || path), " ", el("span", "dim", kind)];
  if (load.arrival === "never") {
    return noteRow(name, badge("warning", "not offered"), " ", el("span", "dim", prose(load.reason ?? "")));
  }
  const tone = listing === "whole" ? "good" : ["length", "budget"].includes(limited_by ?? "") ? "warning" : "plain";
  const why = el("span", "dim", prose(limit_reason ?? (listing === "whole" ? path : (load.reason ?? ""))));
  const seen = listed_text && el("p", "dim", `The model sees: ${listed_text}`);
  return noteRow(name, badge(tone, LISTINGS[listing]), " ", why, seen);
}

/** @type {(details: Details, agent: Agent, loads: Map<string, Load>, unread: string[], place: Place) => Child} */
function skills(details, agent, loads, unread, place) {
  const own = details.skills.filter((skill) => skill.agent === agent.id && loads.has(skill.path));
  const { whole = [], short = [] } = Object.groupBy(own, ({ listing }) => (listing === "whole" ? "whole" : "short"));
  const listed = own.filter(({ listing }) => listing !== "unlisted");
  const bytes = size(sum(listed, (skill) => skill.listed_bytes));
  /** @type {(skill: Skill) => HTMLElement} */
  const row = (skill) => skillRow(skill, /** @type {Load} */ (loads.get(skill.path)), place);
  const count = own.length + unread.length;
  return (
    count > 0 &&
    section(
      "Skills, commands and subagents",
      el(
        "p",
        "dim",
        `${agent.title} lists ${listed.length} of ${count} to the model${listed.length > 0 ? `, in ${bytes}` : ""}.`,
      ),
      group("Dropped or cut in the listing", short, row),
      group("Listed in full", whole, row),
      unreadGroup(unread, agent, place),
    )
  );
}

/** @type {(details: Details, agent: Agent, place: Place) => Child} */
function settingsFiles(details, agent, place) {
  const rows = [...byPath(details.settings_files, agent.id).values()].map(({ path, fault }) => {
    const entries = details.settings.filter((setting) => setting.agent === agent.id && setting.path === path);
    const words = fault
      ? `ignored: ${fault}`
      : `${counted(entries.length, "entry", "entries")} on instructions and tools`;
    return noteRow(fileLink(path, place), el("span", "dim", prose(words)));
  });
  return rows.length > 0 && section("Settings", rows);
}

/** Every file of the repository is in one of these. @type {(details: Details, agent: Agent, place: Place) => Child[]} */
export function agentSections(details, agent, place) {
  const loads = byPath(details.loads, agent.id);
  const offered = new Set(details.skills.map(({ path }) => path));
  const unread = details.files.map(({ path }) => path).filter((path) => !loads.has(path));
  unread.sort((a, b) => a.split("/").length - b.split("/").length);
  const others = Object.groupBy(unread, (path) => (offered.has(path) ? "skills" : "memory"));
  const memory = [...loads.values()].filter(({ path, role }) => !(SKILL_ROLES.includes(role) && offered.has(path)));
  const imports = details.imports.filter((edge) => edge.agent === agent.id);
  return [
    memoryFiles(details, agent, memory, others.memory ?? [], place),
    imports.length > 0 && importTree(imports, loads, place),
    skills(details, agent, loads, others.skills ?? [], place),
    settingsFiles(details, agent, place),
  ];
}
