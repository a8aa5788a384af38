// Builds elements. A string only ever becomes a text node or an attribute's value.

import { address, filtered } from "./address.js";

/** @import { Place } from "./address.js" */

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {(Child | Child[])[]} Children */

/** Spells out the characters that would hide or reorder text. @type {(text: string) => string} */
const visible = (text) =>
  text.replace(/(?![\t\u200c]|\u200d)[\p{Cc}\p{Cf}]/gu, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);

/** @type {(tag: string, classes: string, ...children: Children) => HTMLElement} */
export function el(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children.flat()) if (child) element.append(typeof child === "string" ? visible(child) : child);
  return element;
}

/** @type {(element: HTMLElement, attributes: Record<string, string | number | boolean>) => HTMLElement} */
export function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A link that keeps the filters. @type {(place: Place, classes: string, ...children: Children) => HTMLElement} */
export const link = (place, classes, ...children) =>
  having(el("a", classes, ...children), { href: address(filtered(place)) });

/** @type {(title: Child, ...children: Children) => HTMLElement} */
export const section = (title, ...children) => el("section", "", el("h2", "", title), ...children);

/** @type {(tone: string, text: string) => HTMLElement} */
export const badge = (tone, text) => el("span", `badge ${tone}`, text);

/** Says that the address names something that is not here. @type {(text: string) => HTMLElement} */
export const notice = (text) => having(el("p", "notice warning", text), { role: "alert" });

/** A sentence of whyrule's, with what it quotes in backticks as code. @type {(text: string) => Child[]} */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", "", part) : part));

/** @type {(text: string, pattern: RegExp | undefined) => Child[]} */
export const marked = (text, pattern) =>
  (pattern ? text.split(pattern) : [text]).map((part, index) => (index % 2 ? el("mark", "", part) : part));

/** @type {(count: number, noun: string, many?: string) => string} */
export const plural = (count, noun, many = `${noun}s`) => (count === 1 ? noun : many);

/** @type {typeof plural} */
export const counted = (count, noun, many) => `${count.toLocaleString("en")} ${plural(count, noun, many)}`;

/** @type {(bytes: number) => string} */
export const size = (bytes) => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);

/** @type {<T>(list: T[], value: (one: T) => number) => number} */
export const sum = (list, value) => list.reduce((total, one) => total + value(one), 0);

/** @type {<T>(list: T[], value: (one: T) => number) => number} */
export const largest = (list, value) => list.reduce((top, one) => Math.max(top, value(one)), 1);

/** @typedef {[value: number | string, label: string, tone?: string]} Tile */

/** @type {(tiles: Tile[]) => HTMLElement} */
export function tiles(list) {
  const each = list.map(([value, label, tone]) =>
    el("div", (value && tone) || "", el("b", "", value.toLocaleString("en")), " ", el("span", "dim", label)),
  );
  return el("section", "tiles", each);
}

/** A row whose bar fills `share` of its room. @type {(label: Child, share: number, ...note: Children) => HTMLElement} */
export function barRow(label, share, ...note) {
  const bar = el("span", "bar");
  bar.style.width = `${100 * share}%`;
  return el("div", "row", el("span", "", label), el("span", "", share > 0 && bar), el("span", "dim", ...note));
}

/** A label, and words about it. @type {(label: Child | Child[], ...words: Children) => HTMLElement} */
export const noteRow = (label, ...words) => el("div", "row noted", el("span", "", label), el("span", "", ...words));

/** @type {(element: Element | null | undefined) => void} */
export function focusOn(element) {
  if (!(element instanceof HTMLElement)) return;
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** The rows for the `first` few of `list`, and a button that adds more.
 * @type {<T>(list: T[], first: number, row: (one: T) => HTMLElement) => HTMLElement} */
export function limited(list, first, row) {
  const more = el("button", "more");
  const box = el("div", "", more);
  let shown = 0;
  const show = (/** @type {number} */ count) => {
    // A button is not worth it for the last two.
    const rows = list.slice(shown, shown + count + 2 < list.length ? shown + count : undefined).map(row);
    shown += rows.length;
    more.before(...rows);
    more.textContent = `Show more (${(list.length - shown).toLocaleString("en")} left)`;
    if (shown === list.length) more.remove();
    return rows[0];
  };
  more.addEventListener("click", () => focusOn(show(200)));
  show(first);
  return box;
}
