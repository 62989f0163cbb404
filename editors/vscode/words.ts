import { env } from "vscode";
import { vscode as english } from "../../l10n/en/vscode.ts";
import { vscode as japanese } from "../../l10n/ja/vscode.ts";

export const language: "en" | "ja" = /^ja\b/i.test(env.language) ? "ja" : "en";
export const t: typeof english = language === "ja" ? japanese : english;
