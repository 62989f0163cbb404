import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import type { RevertRequest } from "../../host/protocol/changes.ts";
import { FILE_COUNT } from "./fault_model.ts";
import type { FaultUser } from "./fault_user.ts";
import { type FaultWorld, settled } from "./fault_world.ts";

/** A turn that has written many files, which the user is about to revert. */
export class Revert {
  /** Set once the host has said that it is done. */
  isDone = false;
  readonly #folder: string;

  private constructor(private readonly world: FaultWorld, readonly number: number, readonly request: RevertRequest) {
    this.#folder = join(world.scratch.project, "made");
  }

  static async prepare(world: FaultWorld, user: FaultUser, number: number) {
    await user.send(`do files ${number}`, `[files ${number}]`);
    await settled(world.page);
    const promptId = world.page.view.items.findLast(({ kind }) => kind === "prompt")!.id;
    const { files } = await world.page.call("changes.list", { promptId });
    assert.equal(files.length, FILE_COUNT, "The turn's changes");
    return new Revert(world, number, { id: crypto.randomUUID(), promptId, files });
  }

  /** Resolves as the host first touches the folder. */
  async begun() {
    const watcher = watch(this.#folder);
    await once(watcher, "change").finally(() => watcher.close());
  }

  /** All of the files are as the turn left them or none is, and Changes says the same. */
  async check(when: string) {
    const { id, promptId } = this.request;
    const { files, lastRevert } = await this.world.page.call("changes.list", { promptId });
    const isLogged = lastRevert?.id === id;
    assert.ok(isLogged || !this.isDone, `${when}: the revert is forgotten`);
    const left = isLogged ? 0 : FILE_COUNT;
    assert.deepEqual([this.#countWritten(when), files.length], [left, left], `${when}: the files, and those listed`);
    return isLogged;
  }

  /** The files come back, so that the next revert has contents to restore. */
  async undo() {
    if (!await this.check("Before the undo")) return;
    await this.world.page.call("changes.undoRevert", { id: this.request.id });
    assert.equal(this.#countWritten("After the undo"), FILE_COUNT);
  }

  #countWritten(when: string) {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    assert.equal(names.find((name) => !name.endsWith(".txt")), undefined, `${when}: a stray file`);
    return names.filter((name) => readFileSync(join(this.#folder, name), "utf8") === `${this.number}\n`).length;
  }
}
