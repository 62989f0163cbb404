import { execFileSync } from "node:child_process";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FolderWatch } from "../../host/changes/folder_watch.ts";
import { SessionChanges } from "../../host/changes/session_changes.ts";
import type { RevertRequest } from "../../host/protocol/changes.ts";
import { write } from "./scratch.ts";

/** Runs the user's git. */
export function gitIn(cwd: string, env: Record<string, string>, ...args: string[]) {
  return execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

/** Makes a folder a repository, with all its files in one commit. */
export function commitAll(cwd: string, env: Record<string, string>) {
  write(join(env.HOME, ".gitconfig"), "[user]\nname = Tester\nemail = t@example.test\n[init]\ndefaultBranch = main\n");
  for (const args of ["init -q", "add -A", "commit -q --allow-empty -m first"]) gitIn(cwd, env, ...args.split(" "));
}

/** Every file's bytes and mode. */
export function filesOf(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(paths.flatMap((path) => {
    const [at, stats] = [join(folder, path), lstatSync(join(folder, path))];
    if (stats.isDirectory()) return [];
    return [[path, `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(at, "latin1") : readlinkSync(at)}`]];
  }));
}

/** A session whose turns are functions, with no agent. */
export class ScriptedSession extends SessionChanges {
  async turn(work: () => unknown) {
    const promptId = crypto.randomUUID();
    this.startTurn(promptId, "a prompt");
    await this.claim("turn", "anything");
    await work();
    await this.stopWork();
    return promptId;
  }

  async brief(promptId?: string) {
    const { files } = await this.list(promptId);
    return files.map(({ status, path, added, removed, opaque }) =>
      `${status} ${path} ${opaque ?? `+${added} -${removed}`}`
    );
  }

  /** Reverts the listed files that are named, or all. Gives the revert's id. */
  async revert({ paths, ...request }: Partial<RevertRequest> & { paths?: string[] } = {}) {
    const files = (await this.list(request.promptId)).files.filter(({ path }) => paths?.includes(path) ?? true);
    const id = crypto.randomUUID();
    await this.reverts.revert({ id, files, ...request });
    return id;
  }
}

/** A folder, a data folder and a HOME of their own. */
export class ChangesRig {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "agent-dock-test-")));
  readonly project = join(this.root, "project");
  readonly env = { HOME: join(this.root, "home"), PATH: "/usr/bin:/bin" };
  readonly #watches: FolderWatch[] = [];

  constructor(files: Record<string, string | Uint8Array> = {}) {
    mkdirSync(this.project);
    this.write(files);
  }

  at(path: string) {
    return join(this.project, path);
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [path, content] of Object.entries(files)) write(this.at(path), content);
  }

  read(path: string) {
    return readFileSync(this.at(path), "utf8");
  }

  git(...args: string[]) {
    return gitIn(this.project, this.env, ...args);
  }

  /** As a host that has just started has it. */
  watch(folder = this.project) {
    this.#watches.push(new FolderWatch({ folder, dataDir: join(this.root, "data"), env: this.env }));
    return this.#watches.at(-1)!;
  }

  session(watch = this.watch(), id: string = crypto.randomUUID()) {
    return new ScriptedSession(watch, id);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#watches.map((watch) => watch.close()));
    rmSync(this.root, { recursive: true, force: true });
  }
}
