import assert from "node:assert/strict";
import type { Delegation } from "../../host/protocol/delegation.ts";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { modelLabel } from "../../panel/delegation/label.ts";
import { spendByModel, sumUsage } from "../../panel/delegation/usage.ts";

Deno.test("modelLabel words every level above off, in both languages", () => {
  for (
    const [thinkingLevel, english, japanese] of [
      ["minimal", "m · Minimal thinking", "m · 思考: 最小"],
      ["low", "m · Low thinking", "m · 思考: 低"],
      ["medium", "m · Medium thinking", "m · 思考: 中"],
      ["high", "m · High thinking", "m · 思考: 高"],
      ["xhigh", "m · Extra high thinking", "m · 思考: 超高"],
      ["max", "m · Max thinking", "m · 思考: 最大"],
    ]
  ) {
    assert.equal(modelLabel({ modelId: "m", thinkingLevel }, en), english);
    assert.equal(modelLabel({ modelId: "m", thinkingLevel }, ja), japanese);
  }
});

Deno.test("modelLabel gives no level for off, omit, an unknown value or none", () => {
  for (const thinkingLevel of ["off", "omit", "ultra", "constructor", "", undefined]) {
    for (const messages of [en, ja]) assert.equal(modelLabel({ modelId: "m", thinkingLevel }, messages), "m");
  }
});

Deno.test("modelLabel never shows the requested model in place of an unknown one", () => {
  const record = { requestedModel: "opus" } as Delegation;
  assert.equal(modelLabel(record, en), "Model not reported");
});

Deno.test("spendByModel adds children, counts subagents once, and makes up no cost", () => {
  const usage = { inputTokens: 10, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const spend = spendByModel({ big: { ...usage, costUsd: 2 } }, [
    { type: "Explore", modelId: "big", usage },
    { type: "child", modelId: "big", usage: { ...usage, costUsd: 1 } },
    { type: "child", modelId: "other", usage },
    { type: "child", modelId: "other", usage },
  ] as Delegation[]);
  assert.deepEqual([...spend].map(([model, { inputTokens, costUsd }]) => [model, inputTokens, costUsd]), [[
    "big",
    20,
    3,
  ], ["other", 20, undefined]]);
  assert.equal(sumUsage([...spend.values()]).costUsd, 3);
});
