import type { markdownExport as english } from "../en/markdown_export.ts";

export const markdownExport: typeof english = {};
