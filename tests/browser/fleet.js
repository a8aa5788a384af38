// A few made-up repositories, and the real command's report on them.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** @typedef {Record<string, string>} Files */

const BINARY = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/whyrule");

/** @type {(count: number) => string} */
const filler = (count) => Array.from({ length: count }, (_, at) => `- Shelf ${at} holds parcel ${at}.\n`).join("");

/** @type {(name: string, description: string) => string} */
const described = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nFollow the steps.\n`;

export const LONG_IMPORTS = ["northern", "southern"].map(
  (side) => `docs/${side}/warehouse/handling-of-fragile-parcels/conventions-for-everyone.md`,
);

export const HOSTILE = [
  "</script><script>document.title = 'ran'</script>",
  "<img src=x.png onerror=\"document.title = 'ran'\">",
  "[a link](javascript:document.title='ran') and ![a picture](picture.png)",
  "<style>body { display: none }</style> &lt;b&gt;",
];

/** @type {Files} */
export const FLEET = {
  // Claude Code's launch is the heavier one here, and Codex's in depot.
  "shop/CLAUDE.md": `# Shop\n\n- Always use \`pnpm\` here.\n\n@gone.md\n\n@docs/schema.prisma\n\n@${LONG_IMPORTS.join("\n\n@")}\n\n${filler(150)}\n- The last word is **wombat**.\n`,
  "shop/AGENTS.md": "# Shop\n\n- Keep prices in cents.\n\n@docs/prices.md\n",
  "shop/docs/prices.md": "Prices include tax.\n",
  "shop/docs/schema.prisma": "model Parcel {}\n",
  ...Object.fromEntries(LONG_IMPORTS.map((path) => [`shop/${path}`, `Read ${path.split("/")[1]} labels.\n`])),
  "shop/src/cart.ts": "",
  "shop/.claude/rules/cart.md": "---\npaths:\n  - src/**/*.ts\n---\nRound each total once.\n",
  "shop/.claude/rules/eaten.md": "---\nNever round a price twice.\n---\nShow the currency.\n",
  "shop/.claude/settings.json": '{\n  "claudeMdExcludes": [\n    "**/nowhere/CLAUDE.md"\n  ]\n}\n',
  "shop/.claude/skills/release/SKILL.md": described("release", "Cuts a release."),
  "shop/.claude/skills/wordy/SKILL.md": described("wordy", "Use it for refunds. ".repeat(100)),
  "shop/.claude/agents/reviewer.md": described("reviewer", "Reviews a change."),
  "shop/.claude/agents/nameless.md": "---\ndescription: Has no name.\n---\nReview.\n",
  "depot/CLAUDE.md": "- **Use** [pnpm](docs/pnpm.md) for every script.\n",
  "depot/docs/pnpm.md": "",
  "depot/AGENTS.md": `# Depot\n\n${filler(20)}`,
  "long/CLAUDE.md": "@AGENTS.md\n",
  "long/AGENTS.md": Array.from({ length: 210 }, (_, at) => `- ${at % 10}\n`).join(""),
  "tidy/CLAUDE.md": "- Indent with two spaces.\n",
  "one/twin/CLAUDE.md": "- The first twin likes tabs.\n",
  "two/twin/CLAUDE.md": "- The second twin likes spaces.\n",
  "<b>odd&#/CLAUDE.md": `${HOSTILE.map((text) => `- Say ${text}`).join("\n")}\n- Turn \u202eround.\n\n@../absent.md\n\n@../outside.md\n\n@../tidy\n`,
  "<b>odd&#/CLAUDE.local.md": "HUSH local\n",
  "<b>odd&#/.gitignore": "CLAUDE.local.md\n",
  "outside.md": "HUSH outside\n",
  "../home/.claude/CLAUDE.md": "HUSH user\n",
};

/** Lays `files` out under `folder`, with a home and a store of their own, and returns the address of their report.
 * @type {(folder: string, files: Files) => string} */
export function report(folder, files) {
  const [work, page] = [join(folder, "work"), join(folder, "report.html")];
  const env = { HOME: join(folder, "home"), WHYRULE_MANAGED_DIR: join(folder, "managed"), PATH: process.env.PATH };
  for (const [name, text] of Object.entries(files)) {
    const path = join(work, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    if (/^[^.].*\/CLAUDE\.md$/.test(name))
      execFileSync("git", ["init", "--quiet", dirname(path)], { env, stdio: "pipe" });
  }
  execFileSync(BINARY, ["report", work, "--output", page], { cwd: folder, env, stdio: "pipe" });
  return pathToFileURL(page).href;
}
