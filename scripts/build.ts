import { rmSync } from "node:fs";
import { build } from "vite";
import { buildPanel, checks } from "./build_panel.ts";

rmSync("dist", { recursive: true, force: true });
await buildPanel();
// Last, since `task.js` takes its date as that of the whole build.
await build({
  configFile: false,
  logLevel: "warn",
  // The SDK's licence forbids bundling it.
  ssr: { noExternal: true, external: ["@anthropic-ai/claude-agent-sdk"] },
  build: {
    ssr: true,
    outDir: "dist/host",
    target: "esnext",
    license: { fileName: "third-party-licenses.md" },
    rolldownOptions: { checks, input: ["host/main.ts", "host/usage/reading_worker.ts"] },
  },
});
