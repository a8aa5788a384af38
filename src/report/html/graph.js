// The import graph: a tree from left to right, with further edges where a file is imported twice.

import { address, el, svg } from "./elements.js";

const BOX = { width: 220, height: 38, column: 270, row: 48 };

/** @type {(imports: import("./data.js").Import[], place: import("./elements.js").Place) => HTMLElement} */
export function graph(imports, place) {
  const outgoing = Map.groupBy(imports, (edge) => edge.path);
  const targets = new Set(imports.map((edge) => edge.target));
  /** @type {Map<string, { x: number, y: number }>} */
  const spots = new Map();
  /** @type {Element[]} */
  const shapes = [];
  let [rows, columns] = [0, 0];

  /** @type {(path: string, column: number, via?: import("./data.js").Import) => { x: number, y: number }} */
  const visit = (path, column, via) => {
    const spot = { x: 2 + column * BOX.column, y: 2 + rows * BOX.row };
    const firstRow = rows;
    spots.set(path, spot);
    columns = Math.max(columns, column);
    for (const edge of outgoing.get(path) ?? []) {
      const target = edge.target ?? edge.written;
      const to = spots.get(target) ?? visit(target, column + 1, edge);
      const [x, y, end] = [spot.x + BOX.width, spot.y + BOX.height / 2, to.y + BOX.height / 2];
      const d = `M${x} ${y}C${x + 30} ${y} ${to.x - 30} ${end} ${to.x} ${end}m-5 -4l5 4l-5 4`;
      shapes.unshift(svg("path", { d, class: edge.outcome === "loaded" ? "note" : "error" }));
    }
    if (rows === firstRow) rows += 1;
    const caption = via ? `line ${via.line}: ${via.outcome}${via.why ? `, ${via.why}` : ""}` : "imports";
    const source = via && via.outcome !== "loaded" ? { file: via.path, line: `${via.line}` } : null;
    const box = svg(
      "a",
      { href: address({ ...place, ...(source ?? { file: path }) }), class: source ? "error" : "note" },
      svg("title", {}, `${path}, ${caption}`),
      svg("rect", { ...spot, width: BOX.width, height: BOX.height, rx: 6 }),
      svg("text", { x: spot.x + 8, y: spot.y + 16 }, path.length > 28 ? `…${path.slice(-27)}` : path),
      svg(
        "text",
        { x: spot.x + 8, y: spot.y + 30, class: "caption" },
        caption.length > 32 ? `${caption.slice(0, 31)}…` : caption,
      ),
    );
    shapes.push(box);
    return spot;
  };

  // The files of a cycle that nothing leads to come last.
  const importers = [...outgoing.keys()];
  for (const path of [...importers.filter((path) => !targets.has(path)), ...importers])
    if (!spots.has(path)) visit(path, 0);
  return el("div", "graph", svg("svg", { width: (columns + 1) * BOX.column, height: rows * BOX.row }, shapes));
}
