// One repository as one agent sees it.

import { detailsOf, itemsOf, textMatches } from "./data.js";
import { bars, counted, el, link, marked, section, size, sum, tiles } from "./elements.js";
import { graph } from "./graph.js";

/** @import { Details, Filter, Finding, Load, Repo } from "./data.js" */
/** @import { Child, Place } from "./elements.js" */

/** @type {(finding: Finding, where?: Child) => HTMLElement} */
const findingBox = (finding, where) =>
  el(
    "div",
    `finding ${finding.severity}`,
    el("p", "", el("span", "badge", `${finding.severity} ${finding.rule}`), " ", where, " ", finding.message),
    el("p", "dim", finding.fix),
  );

/** @type {(details: Details, loads: Load[], place: Place) => HTMLElement} */
function loadOrder(details, loads, place) {
  const weights = bars(
    details.agents.map(({ agent, title }) => {
      const launch = details.loads.filter((load) => load.agent === agent && load.arrival === "launch");
      const bytes = sum(launch, (load) => load.sent_bytes);
      return [link({ ...place, agent }, "agent", title), bytes, `${size(bytes)} at launch`];
    }),
  );
  weights[details.agents.findIndex(({ agent }) => agent === place.agent)]?.setAttribute("aria-current", "true");
  const most = loads.reduce((top, load) => Math.max(top, load.sent_bytes), 1);
  const name = (/** @type {Load} */ load) =>
    link({ ...place, file: load.path }, "path", `${"↳ ".repeat(load.hops)}${load.path}`);
  const [launch = [], demand = [], never = []] = ["launch", "on_demand", "never"].map((arrival) =>
    loads.filter((load) => load.arrival === arrival),
  );
  const weighed = (/** @type {Load[]} */ some) =>
    bars(
      some.map((load) => [
        name(load),
        load.sent_bytes,
        `${counted(load.sent_lines, "line")}, ${size(load.sent_bytes)}`,
      ]),
      most,
    );
  return section(
    "Load order by agent",
    weights,
    launch.length > 0 && el("div", "", el("h3", "", "At launch, in order"), weighed(launch)),
    demand.length > 0 && el("div", "demand", el("h3", "", "On demand"), weighed(demand)),
    never.length > 0 && el("h3", "", "Never arrives"),
    never.map((load) => el("div", "row", name(load), el("span", "dim", load.reason))),
  );
}

/** A file's instructions, each loss above the lines that it takes and each finding below its line.
 * @type {(load: Load, details: Details, search: RegExp | null) => HTMLElement[]} */
function fileLines(load, details, search) {
  const losses = details.losses.filter((loss) => loss.agent === load.agent && loss.path === load.path);
  const findings = details.findings.filter((finding) => finding.path === load.path);
  /** @type {[line: number, row: HTMLElement][]} */
  const rows = [];
  const range = (/** @type {number} */ from, /** @type {number} */ to) => (from === to ? `${from}` : `${from}–${to}`);
  if (load.arrival === "never") rows.push([0, el("p", "lost why", `Never arrives: ${load.reason}`)]);
  else if (load.reason) rows.push([0, el("p", "dim", load.reason)]);
  for (const { line, end_line, reason } of losses) {
    rows.push([
      line - 0.5,
      el("p", "lost why", `Lost, ${line === end_line ? "line" : "lines"} ${range(line, end_line)}: ${reason}`),
    ]);
  }
  const lost = new Set(
    details.lost.filter((one) => one.agent === load.agent && one.path === load.path).map((one) => one.ordinal),
  );
  for (const [ordinal, [line, end, kind, text]] of itemsOf(load.text_id).entries()) {
    const classes = `line ${kind === "row" ? "" : kind} ${load.arrival === "never" || lost.has(ordinal) ? "lost" : ""}`;
    const row = el("div", classes, el("span", "", range(line, end)), el("span", "", marked(text, search)));
    row.dataset.end = `${end}`;
    rows.push([line, row]);
  }
  for (const finding of findings) rows.push([finding.line + 0.25, findingBox(finding)]);
  return rows.sort((a, b) => a[0] - b[0]).map((row) => row[1]);
}

/** @type {(load: Load, details: Details, search: RegExp | null, isOpen: boolean) => HTMLElement} */
function fileView(load, details, search, isOpen) {
  const losses = details.losses.filter((loss) => loss.agent === load.agent && loss.path === load.path).length;
  const label = load.arrival === "never" ? "never arrives" : losses > 0 && `${counted(losses, "part")} lost`;
  const summary = el("summary", "", el("span", "path", load.path), " ", label && el("span", "badge error", label));
  const view = el("details", "", summary);
  const show = () => {
    if (view.childElementCount === 1) for (const row of fileLines(load, details, search)) view.append(row);
  };
  view.dataset.path = load.path;
  view.addEventListener("toggle", show);
  view.toggleAttribute("open", isOpen);
  if (isOpen) show();
  return view;
}

/** @type {(repo: Repo, wanted: Place, filter: Filter) => Child[]} */
export function repositoryPage(repo, wanted, filter) {
  const details = detailsOf(repo);
  const knowing = details.agents
    .map(({ agent }) => agent)
    .filter((agent) => !wanted.file || details.loads.some((load) => load.agent === agent && load.path === wanted.file));
  const agent =
    [wanted.agent, filter.agent, ...knowing].find((one) => one && knowing.includes(one)) ??
    details.agents[0]?.agent ??
    "";
  const place = { repo: repo.key, agent };
  const loads = details.loads.filter((load) => load.agent === agent);
  const imports = details.imports.filter((edge) => edge.agent === agent);
  const { search, severity, rule } = filter;
  const findings = details.findings.filter(
    (one) => (!rule || one.rule === rule) && (!severity || one.severity === severity),
  );
  const shown = loads
    .filter((load) => (search ? textMatches(load.text_id, search) : load.arrival === "launch"))
    .slice(0, 5);
  const where = (/** @type {Finding} */ { path, line }) =>
    link({ ...place, file: path, line: `${line}` }, "path", `${path}:${line}`);
  return [
    el("h1", "", repo.name),
    el("p", "dim", `${repo.remote ?? "No remote"} · indexed ${repo.indexed_at.slice(0, 10)}`),
    tiles([
      [repo.errors, "errors", "error"],
      [repo.warnings, "warnings", "warning"],
      [repo.notes, "notes", "note"],
      [repo.files, "files"],
      [size(repo.launch), "at launch, at most"],
    ]),
    loads.length + repo.files > 0 && loadOrder(details, loads, place),
    imports.length > 0 && section("Imports", graph(imports, place)),
    section(
      findings.length < details.findings.length
        ? `Findings (${findings.length} of ${details.findings.length})`
        : "Findings",
      findings.length > 0 ? findings.map((finding) => findingBox(finding, where(finding))) : el("p", "dim", "None."),
    ),
    loads.length > 0 &&
      section(
        "Files",
        loads.map((load) => fileView(load, details, search, load.path === wanted.file || shown.includes(load))),
      ),
  ];
}
