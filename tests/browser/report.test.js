// The report's main paths, in each browser.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { BROWSERS, launch } from "./browsers.js";
import { FLEET, HOSTILE, LONG_IMPORTS, report } from "./fleet.js";
import { Reader } from "./reader.js";

const PHONE = { width: 375, height: 667 };
const folder = realpathSync(mkdtempSync(join(tmpdir(), "whyrule-browser-")));
after(() => rmSync(folder, { recursive: true }));

const fleet = report(join(folder, "first"), FLEET);
/** The same in another place and store, after some changes. */
const rebuilt = report(join(folder, "second"), {
  ...Object.fromEntries(Object.entries(FLEET).filter(([path]) => !/^tidy|cart\.md$/.test(path))),
  "shop/CLAUDE.md": `Three\nnew lines.\n\n${FLEET["shop/CLAUDE.md"]?.replace("Always use", "Prefer")}`,
  "shop/gone.md": "It is back.\n",
});
const single = report(join(folder, "third"), { "alone/CLAUDE.md": "- Indent with tabs.\n" });

test("the page holds no local path and no private text", () => {
  const page = readFileSync(new URL(fleet), "utf8");
  assert.ok(page.includes("absent.md"));
  assert.doesNotMatch(page, new RegExp(`.{0,80}(HUSH|CLAUDE\\.local|${basename(folder)}).{0,80}`));
});

for (const kind of BROWSERS) {
  describe(kind.name, () => {
    /** @type {import("puppeteer-core").Browser} */
    let browser;
    /** @type {Reader} */
    let reader;
    before(async () => {
      browser = await launch(kind);
      reader = new Reader(await browser.newPage());
    });
    after(() => browser?.close());
    beforeEach(() => reader.page.setViewport({ width: 1200, height: 700 }));
    afterEach(() => assert.deepEqual(reader.faults.splice(0), []));

    test("each agent's view has every file, with the reason if it does not arrive", async () => {
      await reader.open(fleet);
      await reader.click(".repo", "shop");
      assert.match((await reader.rows("Never arrives")).join(), /AGENTS\.md Claude Code reads CLAUDE\.md instead/);
      const files = async () => (await reader.texts(".group .row a")).length;
      const all = await files();
      await reader.click(".tab", "Codex");
      assert.match((await reader.rows("At launch")).join(), /^AGENTS\.md 5 lines/);
      assert.equal((await reader.rows("Not read"))[0], "CLAUDE.md Codex does not read this file");
      assert.equal(await files(), all);
    });

    test("skills and subagents are shown, with what the listing drops", async () => {
      await reader.open(`${fleet}#repo=shop`);
      const [whole, short] = [await reader.rows("Listed in full"), await reader.rows("Dropped or cut")];
      assert.match(whole.join(), /^release skill listed.*,reviewer subagent listed/);
      assert.match(short.join("\n"), /^nameless.* not offered .*no name/m);
      assert.match(short.join("\n"), /^wordy skill description cut .*The model sees: - wordy: Use it/m);
    });

    test("a finding opens at its line, in the view of its agent", async () => {
      await reader.open(`${fleet}#rule=IMPORT009`);
      await reader.click(".finding a", "AGENTS.md:5");
      assert.match(await reader.text(".tab[aria-current=true]"), /^Codex/);
      assert.match(await reader.text(".target"), /IMPORT009/);
      assert.equal(await reader.text(".line:has(+ .target)"), "5 @docs/prices.md");
      // Both agents get this file, but the limit is Claude Code's.
      await reader.open(`${fleet}#rule=WEIGHT001`);
      assert.equal(await reader.text(".finding p:first-child"), "warning WEIGHT001 long: AGENTS.md:1 Claude Code");
      await reader.open(`${fleet}#repo=shop&view=codex&rule=LOAD003`);
      await reader.click(".finding a", "AGENTS.md:1");
      assert.equal(await reader.text(".tab[aria-current=true]"), "Claude Code never arrives");
    });

    test("a finding in a settings file opens at its entry", async () => {
      await reader.open(`${fleet}#rule=LOAD007`);
      await reader.click(".finding a", "settings.json:3");
      assert.equal(await reader.text("h1"), ".claude/settings.json");
      assert.equal(await reader.text(".line:has(+ .target)"), "3 claudeMdExcludes: **/nowhere/CLAUDE.md");
    });

    test("the numbers follow the filters", async () => {
      await reader.open(fleet);
      assert.match((await reader.rows("Heaviest"))[0] ?? "", /^shop \d\.\d kB/);
      await reader.page.select("#agent", "codex");
      const weights = ["long", "depot", "shop"].map((name) => `${name} ${FLEET[`${name}/AGENTS.md`]?.trim().length} B`);
      assert.deepEqual(await reader.rows("Heaviest"), weights);
      assert.deepEqual(await reader.texts(".repo"), ["shop 1 W", "depot clean", "long clean"]);
      assert.match(await reader.text(".tiles"), /^3 repositories 0 errors 1 warning 0 notes 3 files received/);
    });

    test("a rule and a severity must hold for one finding", async () => {
      await reader.open(`${fleet}#rule=IMPORT009&severity=warning`);
      assert.deepEqual(await reader.texts(".repo"), ["shop 1 W"]);
      await reader.page.select("#severity", "error");
      assert.deepEqual(await reader.texts(".repo"), []);
      await reader.page.select("#rule", "");
      assert.match(await reader.text(".repo"), /^shop \d E$/m);
    });

    test("frontmatter is red only if it swallows instructions", async () => {
      await reader.open(`${fleet}#repo=shop&file=.claude/rules/cart.md`);
      assert.deepEqual(await reader.texts(".lost"), []);
      assert.equal(await reader.text(".why"), "Not sent, lines 1–4: frontmatter");
      await reader.open(`${fleet}#repo=shop&file=.claude/rules/eaten.md`);
      assert.match(await reader.text(".lost"), /^Lost, lines 1–3: .*\n2 Never round a price twice\.$/);
    });

    test("a search ignores Markdown, lists its matches and goes to them", async () => {
      await reader.open(fleet);
      await reader.page.type("#q", "use pnpm");
      assert.deepEqual(await reader.texts("mark"), ["use `pnpm", "Use** [pnpm"]);
      await reader.open(`${fleet}#q=pnpm+for+every`);
      assert.deepEqual(await reader.texts("main h2"), ["depot"]);
      await reader.open(`${fleet}#q=${encodeURIComponent("is `wombat`.")}`);
      await reader.click(".match", "CLAUDE.md");
      assert.match(await reader.text(".target"), /The last word/);
      assert.ok(await reader.sees(".target mark"));
      await reader.open(`${fleet}#q=wombat&agent=codex`);
      assert.match(await reader.text("main"), /0 matches in 0 repositories/);
    });

    test("the address holds the filters, and Back undoes each", async () => {
      await reader.open(fleet);
      await reader.page.select("#agent", "claude");
      await reader.page.type("#q", "twin likes");
      const hash = await reader.hash();
      assert.equal(hash, "#q=twin+likes&agent=claude");
      await reader.back();
      assert.equal(await reader.hash(), "#agent=claude");
      assert.equal(await reader.text("#count"), "7 of 7 repositories");
      await reader.open(fleet + hash);
      const values = await reader.page.$$eval("input, select", (all) => all.map(({ value }) => value));
      assert.deepEqual(values, ["twin likes", "", "", "claude", ""]);
      assert.equal(await reader.text("#count"), "2 of 7 repositories");
    });

    test("Back restores the position, the focus and what was unfolded", async () => {
      await reader.open(`${fleet}#repo=shop`);
      await reader.click(".more", "Show more");
      const findings = await reader.texts(".finding");
      await reader.tabTo("reviewer");
      const position = await reader.scroll();
      assert.ok(position > 0);
      await reader.press("Enter");
      assert.deepEqual([await reader.text("h1"), await reader.scroll()], [".claude/agents/reviewer.md", 0]);
      await reader.back();
      assert.deepEqual([await reader.focused(), await reader.scroll()], ["reviewer", position]);
      assert.deepEqual(await reader.texts(".finding"), findings);
    });

    test("a link survives a rebuilt report, or says that its target is gone", async () => {
      /** @type {(from: string, selector: string) => Promise<void>} */
      const followInRebuilt = async (from, selector) => {
        await reader.open(fleet + from);
        await reader.click(selector, "CLAUDE.md");
        await reader.open(rebuilt + (await reader.hash()));
      };
      await followInRebuilt("#q=wombat", ".match");
      assert.match(await reader.text(".target"), /wombat/);
      await followInRebuilt("#repo=shop&rule=IMPORT007", ".finding a");
      assert.match(await reader.text(".target"), /IMPORT007/);
      await reader.open(`${fleet}#repo=shop&file=CLAUDE.md&line=13`);
      await reader.open(rebuilt + (await reader.hash()));
      assert.equal(await reader.text(".target"), "16 Shelf 0 holds parcel 0.");
      await followInRebuilt("#q=always+use", ".match");
      assert.match(await reader.text(".notice"), /line 3 has changed or is gone/);
      await followInRebuilt("#repo=shop&rule=IMPORT001", ".finding a");
      assert.match(await reader.text(".notice"), /line 5 has changed or is gone/);
      await reader.open(`${rebuilt}#repo=shop&file=.claude/rules/cart.md`);
      assert.match(await reader.text(".notice"), /cart\.md is not in this report/);
      await reader.open(`${rebuilt}#repo=tidy`);
      assert.match(await reader.text(".notice"), /tidy is not in this report/);
    });

    test("two repositories of one name have their own links", async () => {
      for (const which of ["first", "second"]) {
        await reader.open(`${fleet}#q=${which}+twin`);
        await reader.click(".match", "CLAUDE.md");
        await reader.open(fleet + (await reader.hash()));
        assert.match(await reader.text(".target"), new RegExp(which));
      }
    });

    test("the import tree shows whole paths, and causes in words", async () => {
      await reader.page.setViewport(PHONE);
      await reader.open(`${fleet}#repo=shop`);
      assert.deepEqual(await reader.texts(".box"), [
        "CLAUDE.md",
        "@gone.md line 5: there is no such file",
        "@docs/schema.prisma line 7: Claude Code does not load .prisma files; rename it to .md or .txt",
        `${LONG_IMPORTS[0]} line 9`,
        `${LONG_IMPORTS[1]} line 11`,
        "AGENTS.md never arrives",
        "@docs/prices.md line 5: the file that imports it never arrives",
      ]);
      const overflowing = (/** @type {Element[]} */ all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth).length;
      assert.equal(await reader.page.$$eval("html, .tree, .box", overflowing), 0);
    });

    test("on a phone, a new page starts at its top", async () => {
      await reader.page.setViewport(PHONE);
      await reader.open(fleet);
      const top = () => reader.page.$eval("main", (main) => Math.abs(Math.round(main.getBoundingClientRect().top)));
      await reader.click(".repo", "shop");
      assert.equal(await top(), 0);
      await reader.click(".tree a", "CLAUDE.md");
      assert.deepEqual([await reader.text("h1"), await top()], ["CLAUDE.md", 0]);
    });

    test("the keyboard reaches everything, and the focus is never lost", async () => {
      await reader.open(fleet);
      await reader.press("j", "j", "k");
      assert.match(await reader.focused(), /^shop/);
      await reader.press("Enter");
      assert.equal(await reader.focused(), "shop");
      await reader.tabTo("Show more");
      await reader.press("Enter");
      assert.match(await reader.focused(), /^(warning|note) /);
      await reader.tabTo("Codex");
      await reader.press("Enter");
      assert.deepEqual([await reader.focused(), await reader.text(".tab[aria-current=true]")], ["Codex", "Codex"]);
      await reader.press("/", "w", "o", "m");
      assert.equal(await reader.focused(), "#q");
      await reader.press("Enter", "Enter");
      assert.match(await reader.focused(), /wombat/);
      await reader.press("Escape");
      assert.equal(await reader.focused(), "CLAUDE.md");
      await reader.press("/", "t", "i", "d", "y");
      await reader.tabTo("Clear filters");
      await reader.press("Enter");
      assert.equal(await reader.focused(), "What agents are told");
    });

    test("a repository's text stays text", async () => {
      await reader.open(fleet);
      await reader.click(".repo", "<b>odd&#");
      await reader.click(".group a", "CLAUDE.md");
      const text = await reader.text(".lines");
      for (const written of [...HOSTILE, "Turn \\u{202e}round."]) assert.ok(text.includes(written), written);
      assert.deepEqual(await reader.texts("main :is(img, script, style, b), a:not([href^='#'])"), []);
      assert.equal(await reader.page.title(), "CLAUDE.md · <b>odd&# · whyrule report");
    });

    test("a report of one repository opens on it", async () => {
      await reader.open(single);
      assert.equal(await reader.text("h1"), "alone");
    });
  });
}
