import assert from "node:assert/strict";
import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { approvalRequest } from "../../host/harnesses/claude/permissions.ts";
import { ruleFiles } from "../../host/harnesses/claude/rule_files.ts";
import { ruleFile } from "../../host/harnesses/codex/rule_file.ts";
import { posixTest } from "../support/posix_test.ts";
import { Scratch, write } from "../support/scratch.ts";

posixTest(
  "symbolic links",
  "revoking takes only the rule out of Claude Code's file, however that was saved",
  async () => {
    using scratch = new Scratch();
    const [file] = await ruleFiles({ cwd: scratch.project, env: scratch.env });
    const target = join(scratch.root, "dotfiles.json");
    write(join(scratch.project, ".claude/other"), "");
    symlinkSync(target, file.path);
    const cases = [
      ['"A", "B"', ' "B"'],
      ['"B", "A"', '"B" '],
      ['"A","B","A"', '"B"'],
      ['\r\n  "B", // mine\r\n  "A"\r\n', '\r\n  "B" // mine\r\n'],
      ['\n  // why\n  "A",\n  "B",\n', '\n  // why\n  "B",\n'],
    ];
    for (const [before, after] of cases) {
      const saved = (allow: string) => `\uFEFF{ "permissions": { "allow": [${allow}], "deny": ["A"] } }`;
      write(target, saved(before));
      file.remove("A");
      assert.equal(readFileSync(target, "utf8"), saved(after));
      assert.deepEqual(file.read(), ["B"]);
    }
    assert.ok(lstatSync(file.path).isSymbolicLink());
  },
);

Deno.test("revoking takes only the rule out of Codex's file", () => {
  using scratch = new Scratch();
  const file = ruleFile({ cwd: scratch.project, env: scratch.env });
  assert.deepEqual(file.read(), []);
  const rest = '# mine\r\nprefix_rule(pattern=["rm"], decision="forbidden")\r\n' +
    'prefix_rule(pattern=["/bin/bash", "-lc", "a > b"], decision="allow")';
  write(file.path, `\uFEFFprefix_rule(pattern=["git", "push"], decision="allow")\r\n${rest}`);
  assert.deepEqual(file.read(), ["Bash(git push:*)", "Bash(a > b)"]);
  file.remove("Bash(git push:*)");
  assert.equal(readFileSync(file.path, "utf8"), `\uFEFF${rest}`);
});

Deno.test("a card follows what Claude Code says of its request", async () => {
  const rules = [{ toolName: "WebFetch" }];
  const cardFor = (said: object) =>
    approvalRequest({
      tool: "WebFetch",
      input: {},
      place: { cwd: "/p", env: {} },
      suggestions: [{ type: "addRules", rules, behavior: "allow", destination: "session" }],
      ...said,
    } as never);
  assert.partialDeepStrictEqual(await cardFor({ defaultToNo: true }), {
    defaultToNo: true,
    alwaysAllows: ["WebFetch"],
  });
  for (const said of [{ suppressAlwaysAllowRule: true }, { autoModeUnchecked: true }, { matchedAskRule: {} }]) {
    assert.deepEqual(Object(await cardFor(said)).alwaysAllows, []);
  }
});
