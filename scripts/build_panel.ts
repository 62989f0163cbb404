import { build } from "vite";

/** Builds the standalone page into `dist/panel`, which the host serves. */
export async function buildPanel(): Promise<void> {
  await build({
    configFile: false,
    logLevel: "warn",
    root: "panel",
    base: "./",
    build: { outDir: "../dist/panel", target: "es2023", modulePreload: { polyfill: false }, emptyOutDir: true },
  });
}
