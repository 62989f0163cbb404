import claudeCode from "@lobehub/icons-static-svg/icons/claudecode-color.svg?raw";
import codex from "@lobehub/icons-static-svg/icons/codex.svg?raw";
import gemini from "@lobehub/icons-static-svg/icons/gemini.svg?raw";
import type { TemplateResult } from "lit";
import plain from "lucide-static/icons/bot.svg?raw";
import type { HarnessId } from "../../host/protocol/models.ts";
import { icon } from "../kit/controls.ts";

/** Agent Dock's own mark: a window with a pane docked at its side. */
const DOCK = `<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2">
<rect x="2" y="3" width="20" height="18" rx="3"/><path d="M14 4h7v16h-7z" fill="currentColor" stroke="none"/></svg>`;

/** A title would become part of an option's text, and the CSP forbids a style attribute. */
const bare = (svg: string): string => svg.replace(/<title>.*?<\/title>| style="[^"]*"/g, "");

const ICONS = new Map(
  Object.entries({ builtin: DOCK, claude: bare(claudeCode), codex: bare(codex), gemini: bare(gemini) }),
);

export function harnessIcon(harness: HarnessId): TemplateResult {
  return icon(ICONS.get(harness) ?? plain);
}
