import { commands } from "./en/commands.ts";
import { markdownExport } from "./en/markdown_export.ts";
import { panel } from "./en/panel.ts";
import { permissions } from "./en/permissions.ts";
import { problems } from "./en/problems.ts";

export const en = { ...panel, problems, markdownExport, commands, permissions };

/** What a page has from its start. */
export type Messages = typeof panel;
export type AllMessages = typeof en;
