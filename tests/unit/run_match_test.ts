import assert from "node:assert/strict";
import fc from "fast-check";
import { levelFor } from "../../host/delegation/selection.ts";
import { Slots } from "../../host/delegation/slots.ts";
import { waitMilliseconds } from "../../host/delegation/tools.ts";
import { type RunConfig, runConfigSchema } from "../../host/protocol/children.ts";
import type { Level } from "../../host/protocol/models.ts";
import { differences, isAboveParent, resolveWish, type RunWish } from "../../host/rules/run_match.ts";
import { HARNESS_IDS } from "../support/harnesses.ts";

const CHOICES = { sessionModel: "opus", remotes: ["box", "lab"] };
const departures = (wish: RunWish, active: RunConfig) => differences(active, resolveWish(wish, active, CHOICES));

const anyConfig: fc.Arbitrary<RunConfig> = fc.record({
  harness: fc.constantFrom(...HARNESS_IDS),
  modelId: fc.constantFrom("haiku", "gpt-a", "default"),
  where: fc.constantFrom<Pick<RunConfig, "mode" | "remote" | "worktree">>(
    { mode: "local" },
    { mode: "local", worktree: true },
    { mode: "remote", remote: "box" },
  ),
}).map(({ harness, modelId, where }) => ({ harness, modelId, ...where }));

Deno.test("a call that repeats some fields of the active config and leaves the rest empty resolves to it", () => {
  const kept = fc.subarray(["harness", "modelId", "mode", "remote", "worktree"] as const);
  fc.assert(
    fc.property(anyConfig, kept, (active, keys) => {
      const empty = { harness: "", modelId: "", mode: "", remote: "" } as const;
      const wish = { ...empty, ...Object.fromEntries(keys.map((key) => [key, active[key]])) };
      assert.deepEqual(resolveWish(wish, active, CHOICES), active);
      assert.deepEqual(departures(wish, active), []);
    }),
    { seed: 21 },
  );
});

Deno.test("the model must be equal as an exact string, alike for every harness", () => {
  for (const harness of HARNESS_IDS) {
    const active: RunConfig = { harness, modelId: "haiku", mode: "local" };
    for (const modelId of ["Haiku", "haiku[1m]", "claude-haiku-5-5"]) {
      assert.deepEqual(departures({ modelId }, active), ["model"]);
    }
  }
  assert.deepEqual(departures({ modelId: "default" }, { harness: "codex", modelId: "", mode: "local" }), ["model"]);
});

Deno.test("another harness or place is a difference, and the model is not inherited across harnesses", () => {
  const active: RunConfig = { harness: "codex", modelId: "gpt-a", mode: "remote", remote: "box" };
  assert.equal(resolveWish({ harness: "gemini" }, active, CHOICES).modelId, "");
  assert.deepEqual(departures({ harness: "gemini" }, active), ["harness", "model"]);
  assert.deepEqual(departures({ remote: "lab" }, active), ["place"]);
  assert.deepEqual(departures({ mode: "local" }, active), ["place"]);
});

Deno.test("dropping an approved worktree is a difference, and adding one is not", () => {
  const active: RunConfig = { harness: "claude", modelId: "", mode: "local" };
  assert.deepEqual(departures({ worktree: true }, active), []);
  assert.deepEqual(departures({ worktree: false }, { ...active, worktree: true }), ["worktree"]);
});

Deno.test("a level is above the parent's only when it is higher, and any level is above none", () => {
  assert.deepEqual([isAboveParent("high", "medium"), isAboveParent("medium", "medium")], [true, false]);
  assert.deepEqual([isAboveParent("low", "omit"), isAboveParent("off", undefined)], [true, false]);
});

Deno.test("a level is clamped to the nearest below, else the lowest, and is off on a model with none", () => {
  const model = (...levels: Level[]) => ({ id: "m", displayName: "M", levels });
  assert.equal(levelFor("xhigh", model("low", "high", "max"), {}), "high");
  assert.equal(levelFor("off", model("low", "high"), {}), "low");
  assert.equal(levelFor("high", model(), {}), "off");
  assert.equal(levelFor(undefined, model(), {}), "off");
  assert.equal(levelFor(undefined, model("low"), {}), undefined);
});

Deno.test("a typed run config takes any letter case and omitted keys, but no misspelt key", () => {
  assert.deepEqual(runConfigSchema.parse({ harness: " Codex", remote: "box" }), {
    harness: "codex",
    modelId: "",
    mode: "remote",
    remote: "box",
  });
  assert.deepEqual(runConfigSchema.parse({ mode: "LOCAL", remote: null }), {
    harness: "builtin",
    modelId: "",
    mode: "local",
  });
  assert.ok(!runConfigSchema.safeParse({ harness: "codex", model: "gpt-a" }).success);
});

Deno.test("a wait lasts 600 seconds unless told otherwise, and never more than 900", () => {
  assert.deepEqual([undefined, 2, 5000].map((seconds) => waitMilliseconds(seconds)), [600_000, 2000, 900_000]);
});

Deno.test("slots go to waiters in order, and one that gives up loses none", async () => {
  const slots = new Slots(1);
  const [staying, leaving] = [new AbortController(), new AbortController()];
  const first = await slots.take(staying.signal);
  const [second, third] = [slots.take(leaving.signal), slots.take(staying.signal)];
  leaving.abort();
  assert.equal(await second, undefined);
  first!();
  assert.ok(slots.full);
  (await third)!();
  assert.ok(!slots.full);
});
