import type { OpenDiffDetail } from "agent-dock";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { commands, Disposable, FileSystemError, type FileSystemProvider, Uri, workspace } from "vscode";
import { placing, workspaceUri } from "./files.ts";
import { t } from "./words.ts";

const SCHEME = "agent-dock-diff";
const KEPT_MS = 14 * 86_400_000;

/** Opens diffs. Their sides are kept as read-only files, so that VS Code picks the encoding and a tab outlasts a reload. */
export class Diffs {
  constructor(private readonly folder: string) {}

  register(): Disposable {
    const kept = ({ query }: Uri): Uri => Uri.file(join(this.folder, basename(query)));
    const refuse = (): never => {
      throw FileSystemError.NoPermissions();
    };
    const nothing = (): Disposable => Disposable.from();
    const provider: FileSystemProvider = {
      stat: (uri) => workspace.fs.stat(kept(uri)),
      readFile: (uri) => workspace.fs.readFile(kept(uri)),
      readDirectory: () => [],
      onDidChangeFile: nothing,
      watch: nothing,
      createDirectory: refuse,
      writeFile: refuse,
      delete: refuse,
      rename: refuse,
    };
    this.#clearOld().catch(() => {/* There are none yet, or another window is at it. */});
    return workspace.registerFileSystemProvider(SCHEME, provider, { isReadonly: true, isCaseSensitive: true });
  }

  async open({ path, line, before, after }: OpenDiffDetail, project: Uri): Promise<void> {
    const file = workspaceUri(path, project);
    // While the file is as the agent left it, the right side is the file itself, and can be edited.
    const isCurrent = after !== undefined && after === await readFile(path, "base64").catch(() => undefined);
    const sides = [await this.#keep(file, before), isCurrent ? file : await this.#keep(file, after)];
    await commands.executeCommand("vscode.diff", ...sides, t.diffTitle(basename(path)), placing(line));
  }

  async #keep(file: Uri, base64 = ""): Promise<Uri> {
    const digest = createHash("sha256").update(base64).digest("hex");
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(join(this.folder, digest), Buffer.from(base64, "base64"));
    return file.with({ scheme: SCHEME, query: digest });
  }

  async #clearOld(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const path = join(this.folder, name);
      if (Date.now() - (await stat(path)).mtimeMs > KEPT_MS) await rm(path);
    }
  }
}
