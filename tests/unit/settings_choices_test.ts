import assert from "node:assert/strict";
import fc from "fast-check";
import type { Catalog } from "../../host/protocol/models.ts";
import { en } from "../../l10n/en.ts";
import {
  hookModelChoices,
  hookRejects,
  levelChoices,
  modelChoices,
  overridesAreIgnored,
  subagentLevelChoices,
  subagentModelChoices,
  typeChoices,
} from "../../panel/settings/choices.ts";

const catalog: Catalog = {
  models: [
    { id: "default", displayName: "Default (recommended)", resolvedId: "big-2", levels: ["low", "high"] },
    { id: "big", displayName: "Big", resolvedId: "big-2", levels: ["low", "high"] },
    { id: "big[1m]", displayName: "Big, long context", resolvedId: "big-2[1m]", levels: ["low", "high"] },
    { id: "small", displayName: "Small", resolvedId: "small-1", levels: [] },
  ],
  agentTypes: [],
  commands: [],
  hookModels: ["big", "small"],
  cliDefaultModelId: "big-2",
  refreshing: false,
};
const values = (choices: { value: string }[]) => choices.map(({ value }) => value);
const named = (...names: string[]) => names.map((name) => ({ name, model: "small" }));

Deno.test("typeChoices joins the known types and the table's names, each once", () => {
  const choices = typeChoices(named("Plan", "general-purpose", "Explore"), named("retired", "Explore", "", "retired"));
  assert.deepEqual(choices, ["Explore", "general-purpose", "Plan", "retired"]);
});

Deno.test("typeChoices takes a name in another spelling for the type that Claude Code would", () => {
  assert.deepEqual(typeChoices(named("general-purpose"), named("General Purpose")), ["general-purpose"]);
});

Deno.test("typeChoices keeps its order however the sources are ordered, and as rows are added", () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-cA-C-]{1,3}$/));
  fc.assert(
    fc.property(names, (all) => {
      assert.deepEqual(typeChoices(named(...all.toReversed()), named(...all.slice(1))), typeChoices(named(...all), []));
    }),
    { seed: 1 },
  );
});

Deno.test("overridesAreIgnored holds only with a model, the force and a row together", () => {
  const all = { subagentModel: "small", forceSubagentModel: true, agentModelOverrides: named("Explore") };
  assert.equal(overridesAreIgnored(all), true);
  assert.equal(overridesAreIgnored({ ...all, subagentModel: "" }), false);
  assert.equal(overridesAreIgnored({ ...all, forceSubagentModel: false }), false);
  assert.equal(overridesAreIgnored({ ...all, agentModelOverrides: [] }), false);
});

Deno.test("modelChoices offers the CLI's default once, by the name of its model", () => {
  const choices = modelChoices(catalog, "", en);
  assert.deepEqual(values(choices), ["", "big", "big[1m]", "small"]);
  assert.equal(choices[0].label, "Big (CLI default)");
});

Deno.test("a saved model that the catalog lacks stays a choice, unchanged and marked", () => {
  for (const choices of [modelChoices, subagentModelChoices]) {
    const label = (saved: string) => choices(catalog, saved, en).find(({ value }) => value === saved)?.label;
    assert.equal(label("arn:aws:bedrock/Old"), "arn:aws:bedrock/Old (not listed)");
    assert.equal(label("small-1"), "Small (small-1)");
    assert.equal(label("default"), "Default (recommended)");
  }
});

Deno.test("a row offers only what the hook accepts, and marks a saved value that it rejects", () => {
  assert.deepEqual(values(hookModelChoices(catalog, "small", en)), ["", "big", "small"]);
  assert.deepEqual(hookModelChoices(catalog, "big[1m]", en).at(-1), {
    value: "big[1m]",
    label: "big[1m] (does not apply)",
  });
  assert.equal(hookRejects(catalog, ""), false);
  assert.equal(hookRejects({ ...catalog, hookModels: [] }, "small"), false);
});

Deno.test("levelChoices offers what the model supports, and marks a saved level that it does not", () => {
  const [, big, , small] = catalog.models;
  assert.deepEqual(values(levelChoices(big, "high", "None", en)), ["", "low", "high"]);
  assert.deepEqual(values(levelChoices(small, "", "None", en)), [""]);
  assert.deepEqual(levelChoices(big, "max", "None", en).at(-1), { value: "max", label: "Max (not supported)" });
});

Deno.test("a subagent model that the catalog lacks may have any of the catalog's levels", () => {
  const levels = (subagentModel: string) =>
    values(subagentLevelChoices(catalog, { subagentModel, subagentThinkingLevel: "" }, en));
  assert.deepEqual(levels("arn:aws:bedrock/Old"), ["", "low", "high"]);
  assert.deepEqual(levels("small"), [""]);
});
