// Ties the controls, the links and the keys to the address.

import { FILTERS, filtered, NO_FILTERS, placeAt, repoAt, repoPlace } from "./address.js";
import { byId, focusOn } from "./elements.js";
import { control, neighbour } from "./list.js";
import { changePlace, followHistory, openPlace, start } from "./navigation.js";

/** @import { Part, Place } from "./address.js" */

/** @type {(filters: Place) => void} */
function setFilters(filters) {
  const view = filters.agent ? "" : placeAt().view;
  changePlace({ ...placeAt(), ...filters, view, line: "", at: "" });
}

/** @type {(name: Part) => void} */
function onInput(name) {
  const { value } = control(name);
  if (name !== "q") return setFilters({ [name]: value });
  // One search is one step for Back, however many letters it takes.
  const { q, repo } = placeAt();
  changePlace(filtered({ q: value }), { replaces: Boolean(q && !repo) });
}

/** @type {(event: MouseEvent) => void} */
function onClick(event) {
  const anchor = /** @type {Element} */ (event.target).closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  focusOn(anchor);
  if (anchor.matches(".tab")) changePlace(placeAt(anchor.hash), { keepsScroll: true });
  else openPlace(placeAt(anchor.hash));
}

/** @type {(by: number) => void} */
function step(by) {
  const next = neighbour(repoAt(placeAt()), by);
  if (!next) return;
  next.entry.focus();
  changePlace(filtered(repoPlace(next.repo)));
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const target = /** @type {Element} */ (event.target);
  const isInList = target.matches("#q, .repo");
  const key = event.key.length === 1 && target.matches("input, select") ? "" : event.key;
  if (key === "/") {
    byId("q").focus();
    /** @type {HTMLInputElement} */ (control("q")).select();
  } else if (key === "j" || (isInList && key === "ArrowDown")) step(1);
  else if (key === "k" || (isInList && key === "ArrowUp")) step(-1);
  else if (key === "Enter" && target.matches("#q"))
    /** @type {HTMLElement?} */ (document.querySelector(".match"))?.focus();
  else if (key === "Escape" && !byId("clear").hidden) setFilters(NO_FILTERS);
  else return;
  event.preventDefault();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

for (const name of FILTERS) control(name).addEventListener("input", () => onInput(name));
byId("clear").addEventListener("click", () => setFilters(NO_FILTERS));
byId("theme").addEventListener("click", switchTheme);
addEventListener("click", onClick);
addEventListener("keydown", onKey);
addEventListener("popstate", followHistory);
start();
