import type { AllMessages } from "../../l10n/en.ts";
import type { Environment } from "../store/place.ts";

/** The command line's strings: in the language that the settings name, else in the locale's. */
export async function loadMessages(env: Environment, dataDir: string): Promise<AllMessages> {
  const { SettingsFile } = await import("../store/settings_file.ts");
  const settings = new SettingsFile(dataDir);
  settings.close();
  const chosen = settings.values.language;
  const language = chosen === "auto" ? env.LC_ALL || env.LC_MESSAGES || env.LANG || navigator.language : chosen;
  return language.startsWith("ja") ? (await import("../../l10n/ja.ts")).ja : (await import("../../l10n/en.ts")).en;
}
