import type { Settings } from "../../host/protocol/settings.ts";
import type { Messages } from "../../l10n/en.ts";

export type Language = "en" | "ja";

/** The chosen language or, for `auto`, the first of the system's that the panel speaks. */
export function resolveLanguage(choice: Settings["language"], systemTags: readonly string[]): Language {
  if (choice !== "auto") return choice;
  return systemTags.find((tag) => /^(en|ja)\b/i.test(tag))?.toLowerCase().startsWith("ja") ? "ja" : "en";
}

export async function loadMessages(language: Language): Promise<Messages> {
  return language === "ja" ? (await import("../../l10n/ja.ts")).ja : (await import("../../l10n/en.ts")).en;
}
