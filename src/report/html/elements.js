// Builds elements. A string only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | false | undefined} Child */

/** Spells out the characters that would hide or reorder text. @param {string} text */
const visible = (text) =>
  text.replace(/(?![\t\u200c]|\u200d)[\p{Cc}\p{Cf}]/gu, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);

/** @type {<T extends Element>(element: T, attributes: Record<string, string | number>, children: (Child | Child[])[]) => T} */
const fill = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) element.append(typeof child === "string" ? visible(child) : child);
  return element;
};

/** @type {(tag: string, classes: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const el = (tag, classes, ...children) => fill(document.createElement(tag), { class: classes }, children);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Child | Child[])[]) => Element} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @typedef {Record<string, string>} Place */

/** @type {(place: Place) => string} */
export const address = (place) => `#${new URLSearchParams(place)}`;

/** @type {(place: Place, classes: string, ...children: Child[]) => HTMLElement} */
export const link = (place, classes, ...children) =>
  fill(document.createElement("a"), { href: address(place), class: classes }, children);

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const section = (title, ...children) => el("section", "", el("h2", "", title), ...children);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(bytes: number) => string} */
export const size = (bytes) => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);

/** @type {<T>(list: T[], value: (one: T) => number) => number} */
export const sum = (list, value) => list.reduce((total, one) => total + value(one), 0);

/** @type {(tiles: [value: number | string, label: string, tone?: string][]) => HTMLElement} */
export function tiles(list) {
  const each = list.map(([value, label, tone]) =>
    el("div", (value && tone) || "", el("b", "", value.toLocaleString("en")), el("span", "dim", label)),
  );
  return el("section", "tiles", each);
}

/** Rows whose bars share one scale. @type {(rows: [label: Child, value: number, note: string][], most?: number) => HTMLElement[]} */
export function bars(rows, most = rows.reduce((top, row) => Math.max(top, row[1]), 1)) {
  return rows.map(([label, value, note]) => {
    const bar = el("span", "bar");
    bar.style.width = `${(100 * value) / most}%`;
    return el("div", "row", el("span", "", label), el("span", "", bar), el("span", "dim", note));
  });
}

/** @type {(text: string, search: RegExp | null) => Child[]} */
export function marked(text, search) {
  return (search ? text.split(search) : [text]).map((part, index) => (index % 2 ? el("mark", "", part) : part));
}
