import assert from "node:assert/strict";
import { posix } from "node:path";
import { type Source, sources, visit } from "./sources.ts";

/** Every import of the files, with relative ones given from the repository's root. */
function importsOf(files: Source[]) {
  const found: { from: string; to: string; typeOnly: boolean }[] = [];
  for (const file of files) {
    const add = (node: { source?: unknown; importKind?: string; exportKind?: string }) => {
      const specifier = (node.source as { value?: string } | null)?.value;
      if (!specifier) return;
      const to = specifier.startsWith(".") ? posix.join(posix.dirname(file.path), specifier) : specifier;
      found.push({ from: file.path, to, typeOnly: (node.importKind ?? node.exportKind) === "type" });
    };
    visit(file, {
      ImportDeclaration: add,
      ImportExpression: add,
      ExportNamedDeclaration: add,
      ExportAllDeclaration: add,
    });
  }
  return found;
}

const imports = importsOf(["host", "panel", "l10n"].flatMap((folder) => sources(folder, ".ts")));

function assertNoImports(from: RegExp, to: RegExp) {
  const own = imports.filter((each) => from.test(each.from));
  assert.ok(own.length > 0);
  assert.deepEqual(own.filter((each) => to.test(each.to)), []);
}

Deno.test("the panel imports nothing of the host but its protocol and its rules", () => {
  assertNoImports(/^(panel|host\/rules)\//, /^(host\/(?!protocol\/|rules\/)|node:)/);
});

Deno.test("the protocol imports nothing else of the host", () => {
  assertNoImports(/^host\/protocol\//, /^(host\/(?!protocol\/)|node:)/);
});

Deno.test("the host imports nothing of the panel", () => {
  assertNoImports(/^host\//, /^(panel|styles)\//);
});

Deno.test("the kit knows nothing of agents", () => {
  assertNoImports(/^panel\/kit\//, /^(host\/|l10n\/|panel\/(?!kit\/))/);
});

Deno.test("nothing that the panel runs imports zod", () => {
  const reached = new Set(imports.map(({ from }) => from).filter((path) => path.startsWith("panel/")));
  for (const path of reached) {
    for (const { from, to, typeOnly } of imports) if (from === path && !typeOnly) reached.add(to);
  }
  assert.ok(reached.has("host/protocol/reducer.ts"));
  assert.deepEqual(
    imports.filter(({ from, to, typeOnly }) => reached.has(from) && !typeOnly && to.startsWith("zod")),
    [],
  );
});

/** Each imports only from those after it. Those in one row stand side by side. */
const LAYERS = [
  ["main.ts"],
  ["cli"],
  ["server"],
  ["running_host.ts"],
  ["history", "usage", "permissions", "running", "changes", "worktrees", "delegation", "editor"],
  ["host.ts"],
  ["sessions"],
  ["harnesses"],
  ["store"],
  ["rules"],
  ["protocol"],
  ["demo"],
];

const withinHost = imports.filter(({ from, to }) => from.startsWith("host/") && to.startsWith("host/"));

Deno.test("a folder of the host imports only from those below it", () => {
  const partOf = (path: string) => path.split("/")[1]!;
  const rank = (path: string) => LAYERS.findIndex((layer) => layer.includes(partOf(path)));
  const upwards = withinHost.filter(({ from, to }) =>
    partOf(from) !== partOf(to) && (rank(from) < 0 || rank(from) >= rank(to))
  );
  assert.deepEqual(upwards, []);
});

Deno.test("the host has no circle of imports, not even of types", () => {
  const targets = Map.groupBy(withinHost, ({ from }) => from);
  const cleared = new Set<string>();
  const follow = (file: string, path: string[]) => {
    assert.ok(!path.includes(file), [...path.slice(path.indexOf(file)), file].join(" → "));
    if (cleared.has(file)) return;
    for (const { to } of targets.get(file) ?? []) follow(to, [...path, file]);
    cleared.add(file);
  };
  for (const file of targets.keys()) follow(file, []);
  assert.ok(cleared.size > 100);
});

Deno.test("an adapter's folder is reached only through the registry", () => {
  const adapterOf = (path: string) => /^host\/harnesses\/(?!process\/)(\w+)\//.exec(path)?.[1];
  const reaching = withinHost.filter(({ from, to }) => adapterOf(to) && adapterOf(to) !== adapterOf(from));
  assert.deepEqual([...new Set(reaching.map(({ from }) => from))], ["host/harnesses/registry.ts"]);
});
