import { signal } from "@lit-labs/signals";
import { describeProblem, type Problem } from "../../host/protocol/problem.ts";
import type { Settings } from "../../host/protocol/settings.ts";
import type { AllMessages, Messages } from "../../l10n/en.ts";

export type Language = "en" | "ja";

/** The chosen language or, for `auto`, the first of the system's that the panel speaks. */
export function resolveLanguage(choice: Settings["language"], systemTags: readonly string[]): Language {
  if (choice !== "auto") return choice;
  return systemTags.find((tag) => /^(en|ja)\b/i.test(tag))?.toLowerCase().startsWith("ja") ? "ja" : "en";
}

export async function loadMessages(language: Language): Promise<Messages> {
  return (await (language === "ja" ? import("../../l10n/ja/panel.ts") : import("../../l10n/en/panel.ts"))).panel;
}

/** The wording of problems, which is two fifths of a language and so loads on first use. */
export class ProblemWording {
  readonly #loaded = signal<{ problems: Partial<AllMessages["problems"]> } | undefined>(undefined);
  #loading?: { language: Language; done: Promise<void> };

  load(language: Language): Promise<void> {
    if (this.#loading?.language === language) return this.#loading.done;
    const file = language === "ja" ? import("../../l10n/ja/problems.ts") : import("../../l10n/en/problems.ts");
    // Where the host has gone, a problem still shows its code and arguments.
    const done = file.catch(() => ({ problems: {} })).then((loaded) => {
      if (this.#loading?.done === done) this.#loaded.set(loaded);
    });
    return (this.#loading = { language, done }).done;
  }

  /** Empty until the wording has arrived. An element that asked then renders again. */
  describe(problem: Problem, language: Language, messages?: Messages): string {
    if (messages && problem.code in messages.problems) return describeProblem(messages, problem);
    this.load(language);
    const loaded = this.#loaded.get();
    return loaded ? describeProblem(loaded, problem) : "";
  }
}
