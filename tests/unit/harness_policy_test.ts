import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { policyFiles, readPolicy } from "../../host/store/policy.ts";
import { write } from "../support/scratch.ts";

const KNOWN = [
  { id: "builtin", name: "Built-in" },
  { id: "claude", name: "Claude Code" },
  { id: "codex", name: "Codex" },
  { id: "gemini", name: "Gemini CLI" },
  { id: "oc", name: "OpenCode", isUserAgent: true },
];

function policyOf(texts: { administrator?: string; project?: string }) {
  const folder = mkdtempSync(join(tmpdir(), "agent-dock-policy-"));
  try {
    return readPolicy(
      (["administrator", "project"] as const).map((owner) => {
        if (texts[owner] !== undefined) write(join(folder, owner), texts[owner]);
        return { owner, path: join(folder, owner) };
      }),
      KNOWN,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

Deno.test("a project's policy adds to the administrator's and lifts none of it", () => {
  const administrator = '{"disabledHarnesses": ["codex"], "reason": "No contract"}';
  const both = policyOf({ administrator, project: '{"disabledHarnesses": ["gemini", "codex"]}' });
  assert.equal(both.get("codex")!.code, "disabledByAdministrator");
  assert.equal(both.get("codex")!.args[2], "No contract");
  assert.equal(both.get("gemini")!.code, "disabledByProject");
  assert.deepEqual([...policyOf({ administrator, project: '{"disabledHarnesses": []}' }).keys()], ["codex"]);
});

Deno.test("a policy reads the same however it was saved or typed", () => {
  for (
    const project of [
      '\uFEFF{\r\n  // Not here\r\n  "disabledHarnesses": ["gemini",],\r\n}\r\n',
      '{"DisabledHarnesses": [" Gemini CLI ", ""], "reason": null, "version": 1}',
      '{"$schema": "x", "disabledHarnesses": ["GEMINI", "gemini-cli"]}',
    ]
  ) assert.deepEqual([...policyOf({ project }).keys()], ["gemini"], project);
  for (const project of [undefined, "", "// nothing yet\n", "{}"]) assert.equal(policyOf({ project }).size, 0);
});

Deno.test("a policy names a user's ACP agent by its id, or all of them as acp", () => {
  for (const name of ["OC", "acp"]) {
    assert.deepEqual([...policyOf({ project: `{"disabledHarnesses": ["${name}"]}` }).keys()], ["oc"]);
  }
});

Deno.test("a policy that cannot be understood disables every harness and names the mistake", () => {
  const cases = [
    ['{\n"disabledHarnesses": [codex]}', "policyInvalid", 2],
    ['{\n\n"disabledHarnesses": "codex"}', "policyInvalid", 3],
    ['{"version": 2}', "policyInvalid", 1],
    ['{"disableHarnesses": ["codex"]}', "policyUnknownName", "disableHarnesses"],
    ['{"disabledHarnesses": ["codx"]}', "policyUnknownName", "codx"],
  ] as const;
  for (const [project, code, detail] of cases) {
    const policy = policyOf({ project });
    assert.equal(policy.size, KNOWN.length);
    assert.deepEqual([policy.get("builtin")!.code, policy.get("builtin")!.args[1]], [code, detail]);
  }
});

Deno.test("AGENT_DOCK_POLICY adds a file and does not replace the system's", () => {
  const place = { project: "/p", dataDir: "/d", env: { AGENT_DOCK_POLICY: "/extra.json", ProgramData: "D:\\Data" } };
  assert.deepEqual(policyFiles(place, "linux").map(({ path }) => path), [
    "/etc/agent-dock/policy.json",
    "/extra.json",
    join("/p/.agent-dock/policy.json"),
  ]);
  assert.equal(policyFiles(place, "win32")[0]!.path, "D:\\Data\\agent-dock\\policy.json");
});
