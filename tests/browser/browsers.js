// Finds and starts the machine's own Chromium and Firefox.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

/** @typedef {{ name: string, debian: string, path?: string, options: import("puppeteer-core").LaunchOptions }} Kind */

/** How long anything may take on a busy machine. No test waits for it to pass. */
export const PATIENCE = 180_000;

/** @type {(...names: string[]) => string | undefined} */
function onPath(...names) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Chromium does not start as root with its sandbox on. */
const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

/** @type {Kind[]} */
export const BROWSERS = [
  {
    name: "Chromium",
    debian: "chromium",
    // Chrome comes first, because Ubuntu lets only that one set up its sandbox.
    path: process.env.CHROMIUM ?? onPath("google-chrome", "chromium", "chromium-browser"),
    options: { browser: "chrome", args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...sandbox] },
  },
  {
    name: "Firefox",
    debian: "firefox-esr",
    path: process.env.FIREFOX ?? onPath("firefox", "firefox-esr"),
    options: { browser: "firefox" },
  },
];

/** @type {(kind: Kind) => Promise<import("puppeteer-core").Browser>} */
export function launch({ name, path, options }) {
  if (!path) throw new Error(`${name} is not on PATH: run .ci/browsers, or set ${name.toUpperCase()} to its path`);
  return puppeteer.launch({ ...options, executablePath: path, timeout: PATIENCE, protocolTimeout: PATIENCE });
}
