import type { AllMessages } from "./en.ts";
import { commands } from "./ja/commands.ts";
import { markdownExport } from "./ja/markdown_export.ts";
import { panel } from "./ja/panel.ts";
import { permissions } from "./ja/permissions.ts";
import { problems } from "./ja/problems.ts";

export const ja: AllMessages = { ...panel, problems, markdownExport, commands, permissions };
