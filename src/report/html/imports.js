// Which file imports which, as a tree. Its boxes grow with their text, so nothing is cut off.

import { el, link, prose, section } from "./elements.js";

/** @import { Place } from "./address.js" */
/** @import { Import, Load } from "./data.js" */

/** @type {Record<string, string>} */
const FAILURES = {
  missing: "there is no such file",
  dead_link: "there is no such file",
  folder: "it names a folder",
  cycle: "it leads back to a file that imports this one",
};

/** Why an import brings nothing, if it does not. @type {(edge: Import, loads: Map<string, Load>) => string} */
function failureOf({ path, outcome, explanation, target }, loads) {
  if (outcome === "loaded") return "";
  if (outcome === "refused" && loads.get(path)?.arrival === "never") return "the file that imports it never arrives";
  const load = loads.get(target ?? "");
  const refusal = load?.arrival === "never" ? load.reason : undefined;
  return FAILURES[outcome] ?? explanation ?? refusal ?? "the agent does not follow this import";
}

/** @type {(imports: Import[], loads: Map<string, Load>, place: Place) => HTMLElement} */
export function importTree(imports, loads, place) {
  const outgoing = Map.groupBy(imports, (edge) => edge.path);
  /** @type {Set<string>} */
  const drawn = new Set();

  /** @type {(path: string, caption: string) => HTMLElement} */
  const file = (path, caption) => {
    const edges = outgoing.get(path) ?? [];
    const isRepeated = edges.length > 0 && drawn.has(path);
    drawn.add(path);
    const words = [
      caption,
      loads.get(path)?.arrival === "never" && "never arrives",
      isRepeated && "imports shown above",
    ];
    const name = link({ ...place, file: path }, "path", path);
    const box = el("div", "box", name, " ", el("span", "dim", words.filter(Boolean).join(" · ")));
    return el("li", "", box, edges.length > 0 && !isRepeated && el("ul", "", edges.map(branch)));
  };

  /** @type {(edge: Import) => HTMLElement} */
  const branch = (edge) => {
    const failure = failureOf(edge, loads);
    if (edge.target && !failure) return file(edge.target, `line ${edge.line}`);
    const name = link({ ...place, file: edge.path, line: `${edge.line}` }, "path", edge.written);
    const caption = el("span", "dim", prose(`line ${edge.line}: ${failure || "the file is left out of this report"}`));
    return el("li", "", el("div", failure ? "box failed" : "box", name, " ", caption));
  };

  // In load order, except that a file which an import names is drawn under that, if it can be.
  const targets = new Set(imports.map((edge) => edge.target));
  const importers = [...loads.keys()].filter((path) => outgoing.has(path));
  importers.sort((a, b) => Number(targets.has(a)) - Number(targets.has(b)));
  const roots = importers.map((path) => !drawn.has(path) && file(path, ""));
  return section("Imports", el("ul", "tree", roots));
}
