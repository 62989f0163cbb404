import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeTranscripts } from "../../host/harnesses/claude/transcripts.ts";
import { calling, inTerminal, obey, OPUS } from "../support/claude_scripts.ts";
import { Scratch } from "../support/scratch.ts";

function storeOf(scratch: Scratch) {
  const place = () => ({ cwd: scratch.project, env: scratch.env });
  const find = (id: string) => claudeTranscripts.find(place(), id)!;
  return {
    find,
    listed: () => claudeTranscripts.list(place()).filter((each) => each.label()).map(({ nativeId }) => nativeId).sort(),
    /** Resumes where the label says, and gives the numbered prompts that reached the model. */
    async resume(id: string, prompt: string, ...args: string[]) {
      const project = find(id).label()!.folder ?? scratch.project;
      await inTerminal({ ...scratch, project } as Scratch, ["--resume", id, ...args, prompt]);
      return [...new Set(JSON.stringify(scratch.api.requests.at(-1)!.body.messages).match(/prompt-\d+/g))].join(" ");
    },
  };
}

Deno.test("Claude Code's terminal goes on from a rewind, also in a fork and across a compaction", async () => {
  using scratch = new Scratch();
  const { find, resume } = storeOf(scratch);
  const lastPrompt = async (id: string) => (await find(id).facts()).lastPromptId!;
  const id = await inTerminal(scratch, ["prompt-1"]);
  const first = await lastPrompt(id);
  await resume(id, "prompt-2");
  const second = await lastPrompt(id);
  assert.equal((await find(id).findPrompt!(first))!.isFirst, true);
  assert.equal((await find(id).findPrompt!(second))!.isFirst, false);

  await find(id).rewind!(second);
  assert.equal(await lastPrompt(id), first);
  assert.equal(await resume(await find(id).fork!(), "prompt-3"), "prompt-1 prompt-3");
  assert.equal(await resume(id, "prompt-4"), "prompt-1 prompt-4");
  const fourth = await lastPrompt(id);

  await resume(id, "/compact");
  await resume(id, "prompt-5");
  await find(id).rewind!(fourth);
  assert.equal(await resume(id, "prompt-6"), "prompt-1 prompt-6");
});

Deno.test("a session stays the project's in a worktree, out of it, without it and after a rename", async () => {
  using scratch = new Scratch(obey);
  const { find, listed, resume } = storeOf(scratch);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: scratch.project, env: scratch.env });
  git("init", "-q");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "Start");
  const id = await inTerminal(scratch, ["prompt-1"]);
  const call = (name: string, input: Record<string, unknown>) =>
    resume(id, calling({ name, input }), `--allowedTools=${name}`);
  const ownFolder = dirname(find(id).path);

  await call("EnterWorktree", { name: "one" });
  const worktree = join(scratch.project, ".claude/worktrees/one");
  assert.partialDeepStrictEqual(find(id).label(), { title: "prompt-1", folder: worktree, modelId: OPUS });
  assert.equal(await resume(id, "prompt-2"), "prompt-1 prompt-2");
  const copy = await find(id).fork!();
  assert.deepEqual(listed(), [id, copy].sort());
  assert.equal(find(copy).label()!.folder, worktree);
  assert.equal(await resume(copy, "prompt-3"), "prompt-1 prompt-2 prompt-3");

  await call("ExitWorktree", { action: "keep" });
  assert.equal(find(id).label()!.folder, undefined);

  git("worktree", "remove", "-f", "-f", worktree);
  assert.deepEqual(listed(), [id, copy].sort());
  assert.equal(find(copy).label()!.folder, undefined);
  assert.equal(await resume(copy, "prompt-4"), "prompt-1 prompt-2 prompt-3 prompt-4");

  renameSync(scratch.project, scratch.project += "2");
  renameSync(ownFolder, `${ownFolder}2`);
  assert.ok(listed().includes(id));
  assert.equal(await resume(id, "prompt-5"), "prompt-1 prompt-2 prompt-5");
});
