import assert from "node:assert/strict";
import fc from "fast-check";
import type { PlaceState, RunConfig } from "../../host/protocol/children.ts";
import type { HarnessId } from "../../host/protocol/models.ts";
import { problem } from "../../host/protocol/problem.ts";
import {
  harnessOptions,
  isKnownModel,
  offeredModels,
  placeProblem,
  type RunChoices,
} from "../../host/rules/run_choices.ts";
import { resolveWish } from "../../host/rules/run_match.ts";
import {
  applyChange,
  canLaunch,
  editedConfig,
  modelOptions,
  type RunChange,
  type RunEdit,
  startEdit,
} from "../../panel/delegation/children/run_edit.ts";
import { HARNESS_IDS } from "../support/harnesses.ts";

const models = (...ids: string[]) => ids.map((id) => ({ id, displayName: id.toUpperCase(), levels: [] }));
const CATALOGS = { claude: ["opus", "haiku"], codex: ["gpt-a", "gpt-b"], gemini: ["auto", "flash"] };

const CAPABILITIES = { claude: { anyModelId: true }, codex: { localModelsOptIn: true } };

function place(catalogs: Record<string, string[]> = CATALOGS, disabled: string[] = [], remote?: string): PlaceState {
  return {
    remote,
    harnesses: HARNESS_IDS.map((id) => ({
      id,
      displayName: id,
      capabilities: CAPABILITIES[id],
      enabled: !disabled.includes(id),
      reason: disabled.includes(id) ? problem("harnessNotInstalled", id) : undefined,
    })),
    catalogs: Object.fromEntries(Object.entries(catalogs).map(([id, ids]) => [id, { models: models(...ids) }])),
    checkout: { branch: "main", commit: "abc", dirty: false },
  };
}

const BOX = place({ claude: ["opus"], codex: ["default", "gpt-a", "gpt-c"], gemini: ["flash"] }, [], "box");

function choicesWith(patch: Partial<RunChoices> = {}): RunChoices {
  const sessionCatalog = models("default", "opus", "haiku");
  const sessionHarness = { id: "claude", displayName: "claude" };
  const base = { sessionHarness, sessionCatalog, sessionModel: "haiku", localCodexModels: false, remotes: ["box"] };
  return { places: [place(), BOX], ...base, ...patch };
}

const CHOICES = choicesWith();
const on = (harness: HarnessId, modelId = "", remote?: string) =>
  startEdit({ harness, modelId, mode: remote ? "remote" : "local", ...remote && { remote } });
const listed = (edit: RunEdit, choices = CHOICES) =>
  modelOptions(edit, choices).map((option) => option.kind === "model" ? option.id : `<${option.kind}>`);
const modelAfter = (edit: RunEdit, change: RunChange, choices = CHOICES) =>
  editedConfig(applyChange(edit, change, choices), choices).modelId;

Deno.test("enabled harnesses come first, and a disabled one is listed but cannot be chosen", () => {
  const choices = choicesWith({ places: [place(CATALOGS, ["codex"])] });
  const edit = on("builtin", "opus");
  assert.deepEqual(harnessOptions(edit.config, choices).map(({ id }) => id), ["builtin", "claude", "gemini", "codex"]);
  assert.equal(applyChange(edit, { type: "harness", harness: "codex" }, choices), edit);
  assert.deepEqual(harnessOptions(edit.config, choicesWith({ places: [] })), []);
});

Deno.test("a chosen harness that becomes disabled stays chosen, with the reason, and Launch goes off", () => {
  const edit = on("gemini", "flash");
  assert.ok(canLaunch(edit, CHOICES));
  const later = choicesWith({ places: [place(CATALOGS, ["gemini"])] });
  assert.deepEqual(editedConfig(edit, later), edit.config);
  assert.equal(placeProblem(edit.config, later)?.code, "harnessNotInstalled");
  assert.ok(!canLaunch(edit, later));
});

Deno.test("Built-in offers the header's models, here and on a remote", () => {
  assert.deepEqual(listed(on("builtin", "opus")), ["default", "opus", "haiku", "<other>"]);
  assert.deepEqual(listed(on("builtin", "opus", "box")), ["default", "opus", "haiku", "<other>"]);
});

Deno.test("Built-in is the session's own harness: its catalog, what it takes, and whether it can run there", () => {
  const sessionOn = (id: string, patch = {}) =>
    choicesWith({
      sessionHarness: { id, displayName: id },
      sessionCatalog: models("gpt-a"),
      sessionModel: "gpt-a",
      ...patch,
    });
  assert.deepEqual(listed(on("builtin"), sessionOn("codex")), ["gpt-a"]);
  assert.ok(canLaunch(on("builtin"), sessionOn("codex")));
  assert.ok(!isKnownModel(on("claude", "gpt-a").config, sessionOn("codex")));
  const withoutCodex = sessionOn("codex", { places: [place(), place(CATALOGS, ["codex"], "box")] });
  assert.equal(placeProblem(on("builtin", "", "box").config, withoutCodex)?.code, "harnessNotInstalled");
  assert.equal(placeProblem(on("builtin").config, sessionOn("my-agent"))?.code, "harnessRunsNoChildren");
});

Deno.test("Claude Code offers Default model, its catalog, then a typed id", () => {
  assert.deepEqual(listed(on("claude")), ["<default>", "opus", "haiku", "<other>"]);
  const empty = applyChange(on("claude"), { type: "typedModel", text: " " }, CHOICES);
  assert.ok(!canLaunch(empty, CHOICES));
  const typed = applyChange(empty, { type: "typedModel", text: " opus[1m] " }, CHOICES);
  assert.equal(editedConfig(typed, CHOICES).modelId, "opus[1m]");
  assert.ok(canLaunch(typed, CHOICES));
  assert.equal(modelAfter(on("gemini"), { type: "typedModel", text: "x" }), "");
});

Deno.test("Codex offers its catalog on a remote, and here only with localCodexModels", () => {
  assert.deepEqual(listed(on("codex", "", "box")), ["<default>", "default", "gpt-a", "gpt-c"]);
  assert.deepEqual(listed(on("codex")), ["<default>"]);
  assert.deepEqual(listed(on("codex"), choicesWith({ localCodexModels: true })), ["<default>", "gpt-a", "gpt-b"]);
});

Deno.test("a change of place resets a model that is unavailable there, and keeps any other", () => {
  const withLocal = choicesWith({ localCodexModels: true });
  assert.equal(modelAfter(on("codex", "gpt-a", "box"), { type: "place" }), "");
  assert.equal(modelAfter(on("codex", "gpt-a", "box"), { type: "place" }, withLocal), "gpt-a");
  assert.equal(modelAfter(on("codex", "default", "box"), { type: "place" }, withLocal), "");
  assert.equal(modelAfter(on("claude", "claude-pinned-1"), { type: "place", remote: "box" }), "claude-pinned-1");
  const notOwn = choicesWith({ sessionModel: "opus" });
  assert.equal(modelAfter(on("claude", "haiku"), { type: "place", remote: "box" }, notOwn), "");
});

Deno.test("a change of place keeps the model while the catalog there loads, which then decides", () => {
  const loading = choicesWith({ places: [place()], sessionModel: "other" });
  const loaded = { ...loading, places: CHOICES.places };
  for (
    const [harness, picked, after] of [["gemini", "flash", "flash"], ["gemini", "auto", ""], ["claude", "haiku", ""]]
  ) {
    const edit = applyChange(on(harness, picked), { type: "place", remote: "box" }, loading);
    assert.equal(editedConfig(edit, loading).modelId, picked);
    assert.ok(!canLaunch(edit, { ...loading, places: [place(), place({}, [], "box")] }));
    assert.equal(editedConfig(edit, loaded).modelId, after);
  }
});

Deno.test("Gemini CLI offers Default model, then its models by raw id", () => {
  assert.deepEqual(modelOptions(on("gemini"), CHOICES), [
    { kind: "default" },
    { kind: "model", id: "auto" },
    { kind: "model", id: "flash" },
  ]);
  assert.equal(modelAfter(on("gemini"), { type: "model", modelId: "flash" }), "flash");
});

Deno.test("a new config gets the orchestrator's model on Built-in, and Default model elsewhere", () => {
  assert.deepEqual(resolveWish({}, undefined, CHOICES), { harness: "builtin", modelId: "haiku", mode: "local" });
  for (const harness of ["claude", "codex", "gemini"] as const) {
    assert.equal(resolveWish({ harness }, undefined, CHOICES).modelId, "");
  }
});

Deno.test("changing the harness resets the model, even where both have the same id", () => {
  assert.equal(modelAfter(on("builtin", "opus"), { type: "harness", harness: "claude" }), "");
  assert.equal(modelAfter(on("claude", "opus"), { type: "harness", harness: "builtin" }), "default");
  assert.equal(modelAfter(on("gemini", "flash"), { type: "harness", harness: "codex" }), "");
  assert.equal(modelAfter(on("gemini", "flash"), { type: "harness", harness: "gemini" }), "flash");
});

Deno.test("until a catalog arrives there is only Default model, which then stays selected", () => {
  const waiting = choicesWith({ places: [place({})] });
  for (const harness of ["claude", "gemini"] as const) {
    const edit = applyChange(on("builtin", "opus"), { type: "harness", harness }, waiting);
    assert.deepEqual(listed(edit, waiting), ["<default>"]);
    assert.ok(canLaunch(edit, waiting));
    assert.ok(listed(edit).length > 2);
    assert.equal(editedConfig(edit, CHOICES).modelId, "");
  }
});

Deno.test("a stored model waits for its catalog instead of being dropped", () => {
  const waiting = choicesWith({ places: [place({})] });
  assert.equal(editedConfig(on("gemini", "flash"), waiting).modelId, "flash");
  assert.ok(!canLaunch(on("gemini", "flash"), waiting));
});

Deno.test("an empty catalog leaves only Default model and an empty id", () => {
  const empty = choicesWith({ places: [place({ claude: [], gemini: [] })], sessionCatalog: [] });
  for (const edit of [on("gemini", "flash"), on("claude"), on("builtin")]) {
    assert.deepEqual(listed(edit, empty), ["<default>"]);
    assert.equal(editedConfig(edit, empty).modelId, "");
  }
});

Deno.test("an id is matched against the chosen harness's catalog, never another's", () => {
  assert.equal(editedConfig(on("gemini", "opus"), CHOICES).modelId, "");
  assert.equal(editedConfig(on("codex", "haiku", "box"), CHOICES).modelId, "");
  assert.equal(modelAfter(on("claude"), { type: "model", modelId: "gpt-a" }), "");
});

Deno.test("a worktree is off by default, needs a commit, and does not go to a remote", () => {
  const edit = applyChange(on("claude"), { type: "worktree", worktree: true }, CHOICES);
  assert.equal(edit.config.worktree, true);
  assert.equal(applyChange(edit, { type: "place", remote: "box" }, CHOICES).config.worktree, undefined);
  assert.ok(!canLaunch(edit, choicesWith({ places: [{ ...place(), checkout: undefined }] })));
});

const anyId = fc.constantFrom("", "default", "opus", "haiku", "gpt-a", "gpt-c", "flash", "nonsense");
const anyHarness = fc.constantFrom(...HARNESS_IDS);
const anyChange: fc.Arbitrary<RunChange> = fc.oneof(
  fc.record({ type: fc.constant("harness"), harness: anyHarness }),
  fc.record({ type: fc.constant("place"), remote: fc.constantFrom(undefined, "box") }),
  fc.record({ type: fc.constant("model"), modelId: anyId }),
  fc.record({ type: fc.constant("typedModel"), text: fc.constantFrom("", "typed-id") }),
  fc.record({ type: fc.constant("worktree"), worktree: fc.boolean() }),
);
const anyChoices = fc.record({
  catalogs: fc.constantFrom<Record<string, string[]>>(CATALOGS, {}, { claude: [], codex: [], gemini: [] }),
  disabled: fc.subarray([...HARNESS_IDS]),
  hasBox: fc.boolean(),
  localCodexModels: fc.boolean(),
}).map(({ catalogs, disabled, hasBox, localCodexModels }) =>
  choicesWith({ places: [place(catalogs, disabled), ...hasBox ? [BOX] : []], localCodexModels })
);

/** Checks each step of random edits, with catalogs that come and go between the steps. */
function holdsAfterEveryChange(check: (edit: RunEdit, choices: RunChoices, before: RunConfig) => void) {
  const property = fc.property(anyHarness, fc.array(fc.tuple(anyChange, anyChoices)), (harness, steps) => {
    let edit = on(harness);
    for (const [change, choices] of steps) {
      const before = editedConfig(edit, choices);
      edit = applyChange(edit, change, choices);
      check(edit, choices, before);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
}

Deno.test("after any edits, the picker shows the model that Launch would send, once", () => {
  holdsAfterEveryChange((edit, choices) => {
    const shown = edit.typing ? "<other>" : editedConfig(edit, choices).modelId || "<default>";
    assert.equal(listed(edit, choices).filter((id) => id === shown).length, 1);
  });
});

Deno.test("after any edits, what can launch has an enabled harness and a model of that harness", () => {
  holdsAfterEveryChange((edit, choices) => {
    if (!canLaunch(edit, choices)) return;
    const config = editedConfig(edit, choices);
    assert.ok(harnessOptions(config, choices).find(({ id }) => id === config.harness)!.enabled);
    assert.ok(!(config.worktree && config.mode === "remote"));
    const valid = {
      builtin: ["default", "opus", "haiku", "typed-id"],
      claude: ["", "opus", "haiku", "typed-id"],
      codex: ["", ...(offeredModels(config, choices) ?? []).map(({ id }) => id)],
      gemini: ["", "auto", "flash"],
    };
    assert.ok(valid[config.harness].includes(config.modelId), JSON.stringify(config));
  });
});

Deno.test("after any edits, only Default model carries over to another harness", () => {
  holdsAfterEveryChange((edit, choices, before) => {
    const { harness, modelId } = editedConfig(edit, choices);
    if (harness !== before.harness) assert.equal(modelId, harness === "builtin" ? "default" : "");
  });
});
