import { cpSync, readFileSync } from "node:fs";
import postcss from "postcss";
import { build, type Plugin } from "vite";

/** On a busy machine the bundler would warn of slow plugins. */
export const checks = { bundlerTimings: false };

/** Serves `virtual:dockview.css?inline`. The package ships its styles only inside its script-tag bundle. */
function dockviewStyles(): Plugin {
  return {
    name: "dockview-styles",
    resolveId: (id) => id === "virtual:dockview.css?inline" ? "\0dockview-styles" : undefined,
    load(id) {
      if (id !== "\0dockview-styles") return;
      const bundle = readFileSync("node_modules/dockview-core/dist/dockview-core.js", "utf8");
      const [, styles] = /\.textContent = (".*\.dv-groupview.*");/.exec(bundle) ?? [];
      if (!styles) return this.error("Cannot find the style sheet in dockview-core's bundle");
      const sheet = postcss.parse(JSON.parse(styles));
      sheet.walkRules(/\.dockview-theme-/, (rule) => void rule.remove());
      return `export default ${JSON.stringify(sheet.toString())}`;
    },
  };
}

/** Lit lists its versions, and keeps what only decorators need, in globals. An embedded element leaves none. */
function litWithoutGlobals(): Plugin {
  return {
    name: "lit-without-globals",
    transform: {
      filter: { id: /node_modules\/(@lit\/|lit-)/ },
      handler: (code) =>
        code.replace(/(?:\w+\.(?:\w+Versions|litPropertyMetadata)|Symbol\.metadata)\?\?=/g, "")
          .replaceAll("litPropertyMetadata", "new WeakMap()"),
    },
    renderChunk(code) {
      const left = /\b(?:(?:lit|reactive)\w+Versions|litPropertyMetadata)\b|Symbol\.metadata\s*\?\?=/.exec(code);
      if (left) this.error(`Cannot keep Lit from setting a global: "${left[0]}" is still in the bundle`);
    },
  };
}

/** Builds the host's two pages into `dist/panel`, and the elements for other pages into `dist/element`. */
export async function buildPanel(): Promise<void> {
  const shared = { configFile: false, logLevel: "warn", base: "./" } as const;
  const license = { fileName: "third-party-licenses.md" };
  await build({
    ...shared,
    root: "panel",
    plugins: [dockviewStyles()],
    build: {
      outDir: "../dist/panel",
      target: "es2023",
      license,
      modulePreload: { polyfill: false },
      emptyOutDir: true,
      chunkSizeWarningLimit: 600,
      rolldownOptions: { checks, input: ["panel/index.html", "panel/workbench.html"] },
    },
  });
  // The bundler lists only the licences of scripts.
  cpSync("node_modules/@fontsource-variable/inter/LICENSE", "dist/panel/inter-license.txt");
  await build({
    ...shared,
    plugins: [litWithoutGlobals()],
    build: {
      outDir: "dist/element",
      target: "es2023",
      license,
      rolldownOptions: { checks },
      lib: { entry: ["panel/embed/elements.ts", "panel/embed/relay.ts"], formats: ["es"] },
    },
  });
  cpSync("panel/embed/types", "dist/element", { recursive: true });
}
