// Uses a report as a person does, and says what is on the screen.

import assert from "node:assert/strict";
import { PATIENCE } from "./browsers.js";

/** @import { KeyInput, Page } from "puppeteer-core" */

export class Reader {
  /** Errors, and requests for anything but a report. @type {string[]} */
  faults = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("request", (request) => /^file:.*\/report\.html/.test(request.url()) || this.faults.push(request.url()));
  }

  /** Loads `address` anew, even if only its fragment differs. @param {string} address */
  async open(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.page.waitForSelector("h1");
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) =>
      // biome-ignore lint/performance/useDomNodeTextContent: the tests are about what is rendered
      all.map((one) => /** @type {HTMLElement} */ (one).innerText.replace(/\s+/g, " ").trim()),
    );
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** The rows under the heading that starts with `title`. @param {string} title */
  rows(title) {
    return this.texts(
      `::-p-xpath(//*[self::h2 or self::h3][starts-with(., '${title}')]/..//*[contains(@class, 'row')])`,
    );
  }

  /** Clicks the first `selector` that holds `text`. @param {string} selector @param {string} text */
  async click(selector, text) {
    const at = (await this.texts(selector)).findIndex((one) => one.includes(text));
    const element = (await this.page.$$(selector))[at];
    assert.ok(element, `no ${selector} holds "${text}"`);
    await element.click();
  }

  /** @param {...KeyInput} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Presses Tab until the focus is on something that holds `text`. @param {string} text */
  async tabTo(text) {
    for (let presses = 0; presses < 60; presses++) {
      await this.press("Tab");
      if ((await this.focused()).includes(text)) return;
    }
    assert.fail(`Tab does not reach "${text}"`);
  }

  /** The id, or else the text, of what has the focus. It is a failure if nothing has. */
  async focused() {
    const found = await this.page.evaluate(() => {
      const element = document.activeElement;
      if (!element || element === document.body) return null;
      return element.matches("input, select") ? `#${element.id}` : element.textContent;
    });
    assert.ok(found !== null, "the focus is lost");
    return found;
  }

  back() {
    return this.page.evaluate(
      () =>
        new Promise((done) => {
          addEventListener("popstate", () => done(null), { once: true });
          history.back();
        }),
    );
  }

  hash() {
    return this.page.evaluate(() => location.hash);
  }

  scroll() {
    return this.page.evaluate(() => Math.round(scrollY));
  }

  /** Whether all of the first `selector` is in the window. @param {string} selector */
  sees(selector) {
    return this.page.$eval(selector, (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight;
    });
  }
}
