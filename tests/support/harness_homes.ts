import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { ChildScript } from "../../host/demo/child_script.ts";
import { configureCodex, startCodexApi } from "../../host/demo/codex_api.ts";
import { configureGemini, startGeminiApi } from "../../host/demo/gemini_api.ts";
import { ROOT, type Scratch } from "./scratch.ts";

/** Installs the real Codex and Gemini CLI into a scratch environment, each pointed at a scripted API. */
export class HarnessHomes {
  /** Answers the model calls of both; may be replaced at any time. */
  script: ChildScript;
  readonly codex = startCodexApi((request) => this.script(request));
  readonly gemini = startGeminiApi((request) => this.script(request));

  constructor(scratch: Scratch, script: ChildScript = () => undefined) {
    this.script = script;
    for (const name of ["codex", "gemini"]) symlinkSync(join(ROOT, "node_modules/.bin", name), join(scratch.bin, name));
    Object.assign(scratch.env, this.configure(scratch.home));
  }

  /** Writes both CLIs' config into a HOME, with the models that its user chose, and returns their variables. */
  configure(home: string, models: { codex?: string; gemini?: string } = {}) {
    return {
      ...configureCodex(home, this.codex.url, models.codex),
      ...configureGemini(home, this.gemini.url, models.gemini),
    };
  }

  [Symbol.dispose]() {
    this.codex.close();
    this.gemini.close();
  }
}
