// Packs the VS Code extension from the built package, which it also carries, and prints the path of the .vsix.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { build } from "vite";
import { vscode as english } from "../l10n/en/vscode.ts";
import { vscode as japanese } from "../l10n/ja/vscode.ts";
import { checks } from "./build_panel.ts";
import { packagedProgram } from "./test_programs.ts";

const SOURCE = "editors/vscode";

const readJson = (path: string): Record<string, unknown> => JSON.parse(readFileSync(path, "utf8"));
const node = (args: string[], cwd?: string): string =>
  execFileSync("node", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** The extension gets the element and the relay as any embedder does, from the built package. */
async function bundle(folder: string): Promise<void> {
  const alias = {
    "agent-dock/relay": resolve("dist/element/relay.js"),
    "agent-dock": resolve("dist/element/elements.js"),
  };
  const shared = { configFile: false, logLevel: "warn", base: "./", resolve: { alias } } as const;
  const output = { target: "es2023", emptyOutDir: false };
  await build({
    ...shared,
    ssr: { noExternal: true },
    build: {
      ...output,
      ssr: `${SOURCE}/extension.ts`,
      outDir: folder,
      license: { fileName: "third-party-licenses.md" },
      rolldownOptions: { checks, external: ["vscode"], output: { format: "cjs", entryFileNames: "extension.cjs" } },
    },
  });
  await build({
    ...shared,
    build: {
      ...output,
      outDir: join(folder, "page"),
      rolldownOptions: { checks },
      lib: { entry: `${SOURCE}/page/page.ts`, formats: ["es"], fileName: "page" },
    },
  });
  cpSync("dist/element/third-party-licenses.md", join(folder, "page/third-party-licenses.md"));
}

/** Puts the package's tarball in the folder, and gives a name for its contents. */
function addPackage(folder: string): string {
  const name = node([process.env.npm_execpath!, "pack", "--silent", "--ignore-scripts", "--pack-destination", folder]);
  const tarball = join(folder, "agent-dock.tgz");
  renameSync(join(folder, name.trim().split("\n").at(-1)!), tarball);
  return createHash("sha256").update(readFileSync(tarball)).digest("hex").slice(0, 12);
}

export async function packExtension(path: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "agent-dock-vsix-"));
  try {
    await bundle(folder);
    for (const file of ["README.md", "icon.svg", "page/page.css"]) cpSync(join(SOURCE, file), join(folder, file));
    cpSync("LICENSE", join(folder, "LICENSE"));
    const own = { version: readJson("package.json").version, hostDigest: addPackage(folder), files: ["**"] };
    const files = {
      "package.json": { ...readJson(`${SOURCE}/package.json`), ...own },
      "package.nls.json": english.manifest,
      "package.nls.ja.json": japanese.manifest,
    };
    for (const [name, value] of Object.entries(files)) {
      writeFileSync(join(folder, name), JSON.stringify(value, null, 2));
    }
    const vsce = packagedProgram("@vscode/vsce", "3.9.2", "vsce");
    node([vsce, "package", "--no-dependencies", "--allow-missing-repository", "--out", resolve(path)], folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (import.meta.main) {
  const path = resolve(`agent-dock-${readJson("package.json").version}.vsix`);
  await packExtension(path);
  console.log(path);
}
