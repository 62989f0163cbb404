import assert from "node:assert/strict";
import type { Delegation } from "../../host/protocol/delegation.ts";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { modelLabel } from "../../panel/delegation/label.ts";
import { spendByModel } from "../../panel/delegation/usage.ts";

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

Deno.test("spendByModel adds children, and keeps apart what has no price", () => {
  const usage = { inputTokens: 10, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const spend = spendByModel({
    spend: { big: { ...usage, costUsd: 2 } },
    childSpend: { big: { ...usage, costUsd: 1 }, other: usage },
  });
  const figures = [...spend].map(([model, each]) => [model, each.inputTokens, each.costUsd, each.unpricedTokens]);
  assert.deepEqual(figures, [["big", 20, 3, 0], ["other", 10, 0, 11]]);
});
