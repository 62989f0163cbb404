import * as z from "zod/mini";
import { returning } from "./command.ts";
import { type Attachment, attachmentSchema } from "./prompt.ts";

/** A line of Unity's Console. */
export interface ConsoleEntry {
  /** The same for each repeat of the entry. */
  id: string;
  severity: "error" | "warning" | "info";
  message: string;
  /** The compiler's code, such as `CS0103`; empty where a compiler or importer gave none. Absent for running code. */
  code?: string;
  /** Stands for a compile that failed with no line that is understood. Its `stack` is the compiler's output. */
  isUnexplained?: true;
  /** A compiler's or importer's entry that `editor.clearConsole` removes, as it does all that running code logged. */
  isClearable?: true;
  /** Running code logged it before the latest compile that succeeded, and not since. */
  isBeforeCompile?: true;
  /** Relative to the host's project folder, with `/`. */
  path?: string;
  line?: number;
  column?: number;
  stack: string[];
  count: number;
}

/** How the latest compile of the scripts stands. */
export type CompileStatus = "unknown" | "compiling" | "failed" | "succeeded";

export interface UnityState {
  name: string;
  /** Empty where `ProjectVersion.txt` does not say. */
  version: string;
  /** The log that is followed; absent while no log is about this project. */
  logPath?: string;
  /** The log that the user named, for an editor started with `-logFile`; empty for Unity's usual places. */
  customLogPath: string;
  compile: CompileStatus;
  /** The errors of the latest compile, and those of shaders, packages and assets that still stand. */
  errorCount: number;
  /** The distinct errors that running code has logged since the latest compile that succeeded. */
  runtimeErrorCount: number;
  /** By the id of each session whose turns have changed scripts: whether a compile has started since. */
  scriptsCompiled: Record<string, boolean>;
  /** Changes whenever `editor.console` would answer differently. */
  consoleRevision: number;
  /** Where Unity's own `unity` command is installed. */
  mcpCommand?: string;
  mcpEnabled: boolean;
}

export interface EditorState {
  /** Absent outside a Unity project. */
  unity?: UnityState;
}

/** A code editor that is installed on the host's machine. */
export interface InstalledEditor {
  name: string;
  /** The value of the `editorCommand` setting that opens files in it. */
  command: string;
}

export interface FolderEntry {
  name: string;
  /** Relative to the project folder, with `/`. */
  path: string;
  isFolder: boolean;
}

export type FileContent =
  & { path: string; bytes: number }
  & (
    | { kind: "text"; text: string }
    | { kind: "image"; mediaType: Extract<Attachment, { kind: "image" }>["mediaType"]; base64: string }
    | { kind: "binary" | "tooLarge" }
  );

export type EditorSignal =
  /** Context from `agent-dock send`, for the composer that is showing. */
  | { type: "context"; attachment: Attachment }
  /** A file or folder that this client watches has changed. */
  | { type: "file_changed"; path: string };

const path = z.string().check(z.maxLength(4096));
const nothing = z.object({});
/** Where given, the command is about that session's folder, which may be a worktree. */
const sessionId = z.optional(z.guid());

export const editorCommands = {
  /** Project paths that match fuzzily, best first, for `@` completion. */
  "files.search": returning<string[]>()(z.object({ query: path, sessionId })),
  /** Indexes the project's paths, so that the first search need not. */
  "files.prepareSearch": returning()(nothing),
  /** The project file that a link means: the one at that path, else the only one whose path ends so. */
  "files.locate": returning<string>()(z.object({ path, sessionId })),
  /** Opens the file that a link means in the editor that the user configured. */
  "files.open": returning()(z.object({ path, line: z.optional(z.int()), sessionId })),
  /** A folder's entries, folders first. The project folder is `""`. */
  "files.list": returning<FolderEntry[]>()(z.object({ path })),
  "files.read": returning<FileContent>()(z.object({ path, sessionId })),
  /** Replaces the paths for which this client gets `file_changed`. */
  "files.watch": returning()(z.object({ paths: z.array(path).check(z.maxLength(1000)) })),
  "editor.installed": returning<InstalledEditor[]>()(nothing),
  /** Makes this client the one that gets context. A panel calls it when it connects and when it takes focus. */
  "editor.attend": returning()(nothing),
  /** Hands context to the panel that was used last; `delivered` is false where it waits for one to open. */
  "editor.send": returning<{ delivered: boolean }>()(z.object({ attachments: z.array(attachmentSchema) })),
  /** The errors and warnings of compilers and importers, then what running code logged. */
  "editor.console": returning<ConsoleEntry[]>()(nothing),
  /** Forgets what running code, shaders and assets have logged so far. What keeps scripts from compiling stays. */
  "editor.clearConsole": returning()(nothing),
  /** Takes a session out of `scriptsCompiled`. */
  "editor.dismissScripts": returning()(z.object({ sessionId: z.guid() })),
  "editor.configureUnity": returning()(z.partial(z.object({ mcpEnabled: z.boolean(), customLogPath: path }))),
  /** The workbench's layout for this project, as it was saved. */
  "editor.layout": returning<string | undefined>()(nothing),
  "editor.saveLayout": returning()(z.object({ layout: z.string().check(z.maxLength(100_000)) })),
};
