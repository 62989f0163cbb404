import { toolKind } from "../../../host/rules/tool_kind.ts";

export interface ProposedChange {
  oldText: string;
  newText: string;
  wholeFile: boolean;
}

/** Claude Code matches an edit whatever the file's line ends and byte order mark. */
function plain(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** What an edit would do: to the whole file, where its text is known and the call fits it. */
export function proposedChange(
  tool: string,
  input: Record<string, unknown>,
  fileText?: string,
): ProposedChange | undefined {
  if (toolKind(tool) !== "edit") return undefined;
  const { content, old_string: from, new_string: to } = input;
  const oldText = plain(fileText ?? "");
  if (typeof content === "string") return { oldText, newText: plain(content), wholeFile: true };
  if (tool === "Delete" && oldText) return { oldText, newText: "", wholeFile: true };
  if (typeof from !== "string" || typeof to !== "string") return undefined;
  const between = from ? oldText.split(plain(from)) : [];
  const fits = between.length === 2 || (between.length > 2 && input.replace_all === true);
  return fits
    ? { oldText, newText: between.join(plain(to)), wholeFile: true }
    : { oldText: from, newText: to, wholeFile: false };
}
