import assert from "node:assert/strict";
import fc from "fast-check";
import { harnessIdSchema } from "../../host/protocol/settings.ts";
import {
  formatArguments,
  formatVariables,
  newAgentId,
  parseArguments,
  parseVariables,
} from "../../panel/settings/agent_fields.ts";

Deno.test("arguments split at spaces outside quotes, and nothing in them is expanded", () => {
  assert.deepEqual(parseArguments(String.raw` acp --cwd="C:\My Games" '$HOME' *.ts "" `), [
    "acp",
    String.raw`--cwd=C:\My Games`,
    "$HOME",
    "*.ts",
    "",
  ]);
  assert.equal(parseArguments('acp "open'), undefined);
});

Deno.test("variables are read as people paste them, and a line that is none is named", () => {
  assert.deepEqual(parseVariables('\uFEFF# keys\r\nexport A="x y"\r\n\r\nB = c=d\nC='), { A: "x y", B: "c=d", C: "" });
  assert.equal(parseVariables("A=1\nB"), "B");
});

Deno.test("saved arguments and variables come back from their fields unchanged", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a \"'\\=#$設") });
  fc.assert(
    fc.property(fc.array(text), text, (args, value) => {
      assert.deepEqual(parseArguments(formatArguments(args)), args);
      assert.deepEqual(parseVariables(formatVariables({ KEY: value })), { KEY: value });
    }),
    { seed: 1 },
  );
});

Deno.test("a new agent's id is valid and its own, whatever its name", () => {
  assert.equal(newAgentId(["Codex"], ["codex", "codex-2"]), "codex-3");
  assert.equal(newAgentId(["社内", "my_agent.exe"], []), "my-agent-exe");
  fc.assert(
    fc.property(fc.string({ size: "large" }), (name) => harnessIdSchema.safeParse(newAgentId([name], [])).success),
    { seed: 1 },
  );
});
