import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { Attachment } from "./prompt.ts";

export type EditorState = Record<never, never>;

/** Context from `agent-dock send`, for the composer that is showing. */
export type EditorSignal = { type: "context"; attachment: Attachment };

export const editorCommands = {
  /** Project paths that match fuzzily, best first, for `@` completion. */
  "files.search": returning<string[]>()(z.object({ query: z.string() })),
  /** Opens a project file in the editor that the user configured. */
  "files.open": returning()(z.object({ path: z.string(), line: z.optional(z.int()) })),
};
