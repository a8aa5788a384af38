// Moves between places. Each entry of the browser's history keeps its page, so Back finds it as it was left.

import { address, placeAt, repoAt } from "./address.js";
import { byId, el, focusOn } from "./elements.js";
import { showList } from "./list.js";
import { matchesPage } from "./matches.js";
import { overviewPage } from "./overview.js";
import { repositoryPage } from "./repository.js";

/** @import { Place } from "./address.js" */

/** @typedef {{ page: HTMLElement, scroll?: number, focus?: Element | null }} Visit */

/** As many as a browser's history holds. */
const MOST_VISITS = 50;
const main = byId("main");
/** By the state of their entry in the history. @type {Map<number, Visit>} */
const visits = new Map();
/** @type {Visit | undefined} */
let visit;

/** Shows the page for the address. @type {(known?: Visit) => void} */
function draw(known) {
  if (visit) Object.assign(visit, { scroll: scrollY, focus: document.activeElement });
  const place = placeAt();
  const [repo, listed] = [repoAt(place), showList(place)];
  const content = () => {
    if (repo) return repositoryPage(repo, place);
    return place.q?.trim() && !place.repo ? matchesPage(listed, place) : overviewPage(listed, place);
  };
  visit = known ?? { page: el("div", "", content()) };
  visits.set(history.state, visit);
  for (const state of [...visits.keys()].slice(0, -MOST_VISITS)) visits.delete(state);
  document.title = [place.file, repo?.name, "whyrule report"].filter(Boolean).join(" · ");
  main.replaceChildren(visit.page);
}

/** Focuses `element`, else what has taken its place, else the heading. @type {(element?: Element | null) => void} */
function refocus(element) {
  const same = element?.isConnected ? element : document.getElementById(element?.id ?? "");
  const isUsable = same && same !== document.body && same.checkVisibility();
  focusOn(isUsable ? same : main.querySelector("h1"));
}

/** Goes to what the address points to, else to the top of the page. On a phone, that lies below the side bar. */
function arrive() {
  const target = main.querySelector(".target");
  // A link that names only a line now gets what finds that line again.
  if (target)
    history.replaceState(history.state, "", address({ ...placeAt(), at: target.getAttribute("data-at") ?? "" }));
  focusOn(target ?? main.querySelector("h1"));
  if (target) target.scrollIntoView({ block: "center" });
  else scrollTo(0, main.offsetTop);
}

/** Follows a link. @type {(place: Place) => void} */
export function openPlace(place) {
  history.pushState(Math.random(), "", address(place));
  draw();
  arrive();
}

/** Changes the page under the user's hands: the focus stays, and so does the position if `keepsScroll`.
 * @type {(place: Place, how?: { replaces?: boolean, keepsScroll?: boolean }) => void} */
export function changePlace(place, { replaces, keepsScroll } = {}) {
  const [focus, scroll] = [document.activeElement, scrollY];
  if (replaces) history.replaceState(history.state, "", address(place));
  else history.pushState(Math.random(), "", address(place));
  draw();
  scrollTo(0, keepsScroll ? scroll : Math.min(scroll, main.offsetTop));
  refocus(focus);
}

/** Shows the first page. Unless the address leads somewhere, the focus and the position are the browser's. */
export function start() {
  history.scrollRestoration = "manual";
  history.replaceState(Math.random(), "");
  draw();
  if (placeAt().repo) arrive();
}

/** Shows an address that the browser has gone to. */
export function followHistory() {
  const known = visits.get(history.state);
  if (!known) history.replaceState(Math.random(), "");
  draw(known);
  if (!known) return arrive();
  scrollTo(0, known.scroll ?? 0);
  refocus(known.focus);
}
