// The ranked list, its filters, the overview, and the keys. The address says what is shown.

import { fleet, repoMatches } from "./data.js";
import { bars, counted, el, link, section, size, sum, tiles } from "./elements.js";
import { repositoryPage } from "./repository.js";

/** @import { Filter, Repo } from "./data.js" */

const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const list = control("repos");
const wantedPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let listed = fleet.repos;

/** @returns {Filter} */
function currentFilter() {
  const words = control("search")
    .value.trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const search = words ? new RegExp(`(${words})`, "i") : null;
  return { search, severity: control("severity").value, rule: control("rule").value, agent: control("agent").value };
}

/** @type {(repo: Repo) => Record<string, number>} */
const severities = (repo) => ({
  error: repo.errors,
  warning: repo.warnings,
  note: repo.notes,
  clean: Number(repo.errors + repo.warnings + repo.notes === 0),
});

const entries = new Map(
  fleet.repos.map((repo) => {
    const counts = Object.entries(severities(repo)).filter(([, count]) => count > 0);
    const badges = counts.map(([tone, count]) =>
      tone === "clean"
        ? el("span", "badge good", tone)
        : el("span", `badge ${tone}`, `${count} ${tone[0]?.toUpperCase()}`),
    );
    const entry = link({ repo: repo.key }, "repo", el("span", "", repo.name), ...badges);
    entry.title = `${repo.remote ?? repo.name}: ${counted(repo.errors, "error")}, ${counted(repo.warnings, "warning")}, ${counted(repo.notes, "note")}`;
    return [repo, entry];
  }),
);

/** @type {(repos: Repo[]) => [string, number][]} */
function rulesByReach(repos) {
  const ids = Map.groupBy(
    repos.flatMap((repo) => Object.keys(repo.rules)),
    (id) => id,
  );
  return Array.from(ids, ([id, all]) => /** @type {[string, number]} */ ([id, all.length])).sort((a, b) => b[1] - a[1]);
}

function overviewPage() {
  const name = (/** @type {Repo} */ repo) => link({ repo: repo.key }, "", repo.name);
  const total = (/** @type {Repo} */ repo) => repo.errors + repo.warnings + repo.notes;
  const worst = fleet.repos.filter((repo) => total(repo) > 0 && listed.includes(repo)).slice(0, 10);
  const heaviest = listed.toSorted((a, b) => b.launch - a.launch).slice(0, 10);
  const privacy = fleet.private
    ? "Includes personal files"
    : "Personal files and text from outside the repositories are left out";
  const rule = (/** @type {string} */ id) =>
    el("span", "", link({ rule: id }, "path", id), " ", el("span", "dim", fleet.rules[id]));
  return [
    el("h1", "", "What agents are told"),
    el(
      "p",
      "dim",
      `${fleet.made_at.slice(0, 10)} · ${privacy} · Keys: / search, j and k next and previous repository, Esc clear`,
    ),
    tiles([
      [listed.length, "repositories"],
      [sum(listed, (repo) => repo.files), "instruction files"],
      [sum(listed, (repo) => repo.errors), "errors", "error"],
      [sum(listed, (repo) => repo.warnings), "warnings", "warning"],
      [listed.filter((repo) => total(repo) === 0).length, "without findings", "good"],
    ]),
    worst.length > 0 &&
      section(
        "Worst findings",
        bars(worst.map((repo) => [name(repo), repo.errors, `${counted(repo.errors, "error")} of ${total(repo)}`])),
      ),
    worst.length > 0 &&
      section(
        "Rules, by repositories affected",
        bars(rulesByReach(listed).map(([id, count]) => [rule(id), count, `in ${count}`])),
      ),
    listed.length > 0 &&
      section("Heaviest at launch", bars(heaviest.map((repo) => [name(repo), repo.launch, size(repo.launch)]))),
  ];
}

function showPage() {
  const wanted = wantedPlace();
  const repo = fleet.repos.find((one) => one.key === wanted.repo);
  const tabStop = repo && listed.includes(repo) ? repo : listed[0];
  for (const [one, entry] of entries) {
    entry.ariaCurrent = `${one === repo}`;
    entry.tabIndex = one === tabStop ? 0 : -1;
  }
  document.title = `${repo ? `${repo.name} · ` : ""}whyrule report`;
  main.replaceChildren(el("div", "", repo ? repositoryPage(repo, wanted, currentFilter()) : overviewPage()));
  main.scrollTop = 0;
}

function applyFilter() {
  const { search, severity, rule, agent } = currentFilter();
  listed = fleet.repos.filter(
    (repo) =>
      (!severity || severities(repo)[severity]) &&
      (!rule || repo.rules[rule]) &&
      (!agent || repo.agents.includes(agent)) &&
      (!search || repoMatches(repo, search)),
  );
  if (control("order").value === "launch") listed.sort((a, b) => b.launch - a.launch);
  if (control("order").value === "name") listed.sort((a, b) => a.name.localeCompare(b.name));
  list.replaceChildren(
    el(
      "div",
      "",
      listed.map((repo) => entries.get(repo)),
    ),
  );
  control("count").textContent = `${listed.length} of ${fleet.repos.length} repositories`;
  showPage();
}

function follow() {
  const wanted = wantedPlace();
  const hadFocus = main.contains(document.activeElement);
  if (wanted.rule) {
    control("rule").value = wanted.rule;
    history.replaceState(null, "", "#");
    applyFilter();
  } else showPage();
  const file = [...main.querySelectorAll("details")].find((view) => view.dataset.path === wanted.file);
  const line = [...(file?.querySelectorAll("div") ?? [])].find((row) => Number(row.dataset.end) >= Number(wanted.line));
  const goal = line ?? file?.querySelector("summary");
  line?.setAttribute("tabindex", "-1");
  line?.setAttribute("aria-current", "true");
  (goal ?? (hadFocus ? main : null))?.focus();
  goal?.scrollIntoView({ block: "center" });
}

/** @param {number} by */
function step(by) {
  const repo = listed[Math.max(0, listed.findIndex((one) => one.key === wantedPlace().repo) + by)];
  const entry = repo && entries.get(repo);
  entry?.focus();
  entry?.click();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  const isInList = target.matches("#search, .repo");
  const key = event.key.length === 1 && target.matches("input, select") ? "" : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "/") control("search").select();
  else if (key === "j" || (isInList && key === "ArrowDown")) step(1);
  else if (key === "k" || (isInList && key === "ArrowUp")) step(-1);
  else if (key === "Enter" && target.matches(".repo[aria-current=true]")) main.focus();
  else if (key === "Escape") {
    for (const id of ["search", "severity", "rule", "agent"]) control(id).value = "";
    applyFilter();
  } else return;
  event.preventDefault();
}

for (const id of rulesByReach(fleet.repos)
  .map(([id]) => id)
  .sort())
  control("rule").append(new Option(id));
for (const agent of new Set(fleet.repos.flatMap((repo) => repo.agents))) control("agent").append(new Option(agent));
for (const id of ["search", "severity", "rule", "agent", "order"]) control(id).addEventListener("input", applyFilter);
control("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
addEventListener("keydown", onKey);
addEventListener("hashchange", follow);
if (fleet.repos.length === 1 && !location.hash) entries.values().next().value?.click();
applyFilter();
follow();
