import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join, relative } from "node:path";
import fc from "fast-check";
import type { Job } from "./sequence_cast.ts";
import { Turn } from "./sequence_turn.ts";
import type { SequenceWorld } from "./sequence_world.ts";

interface Plan {
  /** A delegate makes a file too. */
  via?: "background" | "child";
  undoes: boolean;
}

/** A turn makes files in the project. Changes lists just those, and the user reverts the turn and may undo that. */
export const revert = {
  weight: 3,
  args: fc.record({ via: fc.constantFrom(undefined, "background", "child"), undoes: fc.boolean() }),
  async run(world: SequenceWorld, { via, undoes }: Plan) {
    const { root, project } = world.scratch;
    const folder = world.info.folder ?? project;
    const job: Job = {
      command: true,
      launches: via && [{ via, type: via === "child" ? via : "plain", command: true }],
    };
    const turn = new Turn(world, { job });
    const parts = turn.part.withDelegates;
    for (const part of parts) Object.assign(part, { file: relative(root, join(folder, part.file)) });
    await turn.run();
    const existing = () =>
      parts.filter(({ file }) => existsSync(join(root, file))).map(({ file }) => basename(file)).sort();
    const made = existing();
    const promptId = world.page.view.items.findLast(({ kind }) => kind === "prompt")!.id;
    const listed = async () => (await world.page.call("changes.list", { promptId })).files;
    const files = await listed();
    assert.deepEqual(files.map(({ path }) => path), made, "The turn's changes");
    if (made.length === 0) return turn;

    const id = crypto.randomUUID();
    await world.act("changes.revert", { id, promptId, files });
    assert.deepEqual([existing(), await listed()], [[], []], "After the revert");
    if (!undoes) return turn;
    await world.act("changes.undoRevert", { id });
    assert.deepEqual([existing(), await listed()], [made, files], "After undoing the revert");
    return turn;
  },
  when: ({ info, scratch }: SequenceWorld) => (info.folder ?? scratch.project) === scratch.project,
};
