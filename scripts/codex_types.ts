// Writes host/harnesses/codex/generated.ts from the pinned Codex's own types. Of its 900 types, only those that the
// adapter names are kept, with the ones that they need, and of those only the fields whose names it uses.
import { execFileSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";

const ADAPTER = "host/harnesses/codex";
const TARGET = `${ADAPTER}/generated.ts`;
const COMMENTS = /\/\*.*?\*\/|(?<=^|\s)\/\/[^\n]*/gs;

const scratch = mkdtempSync(join(tmpdir(), "agent-dock-codex-types-"));
const codex = (...args: string[]): string =>
  execFileSync("node", ["node_modules/@openai/codex/bin/codex.js", ...args], {
    env: { PATH: process.env.PATH, HOME: scratch, USERPROFILE: scratch },
    encoding: "utf8",
    stdio: "pipe",
  });
const version = codex("--version").trim();
codex("app-server", "generate-ts", "--experimental", "--out", join(scratch, "types"));

/** Each type's definition. Where two have one name, that of the protocol's second version counts. */
const definitions = new Map<string, string>();
for (const path of ["*.ts", "serde_json/*.ts", "v2/*.ts"].flatMap((files) => globSync(join(scratch, "types", files)))) {
  const definition = /export type \w+ =(.*);/s.exec(readFileSync(path, "utf8").replace(COMMENTS, ""))?.[1];
  if (definition) definitions.set(basename(path, ".ts"), definition.replace(/\s+/g, " "));
}
rmSync(scratch, { recursive: true });

const source = globSync(`${ADAPTER}/**/*.ts`).filter((path) => basename(path) !== basename(TARGET))
  .map((path) => readFileSync(path, "utf8").replace(COMMENTS, "")).join("\n");
const usedWords = new Set(source.match(/\w+/g));

/** Takes the unused fields out of every object type. Each field ends in a comma. */
function pruned(definition: string): string {
  const open = [{ kept: "", field: "" }];
  for (const token of definition.split(/([{}<>[\],])/)) {
    if (/^[{<[]$/.test(token)) open.push({ kept: token, field: "" });
    else if (/^[}>\]]$/.test(token)) {
      const { kept, field } = open.pop()!;
      open.at(-1)!.field += kept + field + token;
    } else if (token === ",") {
      const inner = open.at(-1)!;
      const name = /^ "?(\w+)"?\??:/.exec(inner.field)?.[1];
      if (!name || usedWords.has(name)) inner.kept += `${inner.field},`;
      inner.field = "";
    } else open.at(-1)!.field += token;
  }
  return open[0]!.field.replaceAll("{ }", "Record<never, never>");
}

const imports = source.match(/import type \{[^}]*\} from "[./]+generated\.ts"|wire\.\w+/g) ?? [];
const typesIn = (text: string): string[] =>
  (text.match(/(?<!")\b[A-Z]\w+/g) ?? []).filter((name) => definitions.has(name));
const needed = new Set(imports.flatMap(typesIn));
for (const name of needed) for (const other of typesIn(pruned(definitions.get(name)!))) needed.add(other);

writeFileSync(
  TARGET,
  `// Generated from ${version} by \`deno run -A scripts/codex_types.ts\`. Do not edit.\n\n` +
    [...needed].sort().map((name) => `export type ${name} =${pruned(definitions.get(name)!)};\n`).join(""),
);
execFileSync(Deno.execPath(), ["fmt", "-q", TARGET]);
