import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { marked } from "marked";
import { toMarkdown } from "../../host/history/markdown_export.ts";
import { redactor } from "../../host/history/redact.ts";
import { terminalCommand } from "../../host/history/terminal_command.ts";
import { posixTest } from "../support/posix_test.ts";
import { write } from "../support/scratch.ts";
import { temporaryFolder } from "../support/transcript.ts";

Deno.test("toMarkdown keeps markup in titles, prompts and output as text, and closes a stopped code block", async () => {
  const markup = "<img src=x> ![a](http://127.0.0.1/a)";
  const items = [
    { kind: "prompt", id: "1", text: markup, attachments: [{ kind: "text", label: markup, text: "" }] },
    { kind: "tool", id: "2", name: markup, input: {}, result: { text: `\`\`\`\n${markup}`, isError: false } },
    { kind: "text", id: "3", text: "```ts\nconst stopped" },
    { kind: "prompt", id: "4", text: "next", attachments: [] },
  ];
  const html = marked.parse(
    await toMarkdown({ title: markup, runs: [{ items }], delegations: [], agentName: "Claude" }, "ja", {}),
  );
  assert.doesNotMatch(html, /<img/);
  assert.deepEqual([...html.matchAll(/<h2>(.*)<\/h2>/g)].map(([, name]) => name), ["あなた", "Claude", "あなた"]);
});

async function renderedReplies(...replies: string[]) {
  const items = replies.map((text, id) => ({ kind: "text", id: String(id), text }));
  return marked.parse(
    await toMarkdown({ title: "Title", runs: [{ items }], delegations: [], agentName: "Claude" }, "en", {}),
  );
}

Deno.test("toMarkdown keeps a reply's HTML and images inert, and its code and styles as they are", async () => {
  const code = "1. **Use** `List<int>` <b>now</b>:\n   ```cs\n   List<int> a = ![b];\n   ```";
  const html = await renderedReplies(`${code}\n\n![plot](http://127.0.0.1/a.png)`);
  assert.match(html, /<strong>Use<\/strong> <code>List&lt;int&gt;<\/code> &lt;b&gt;now/);
  assert.match(html, /"language-cs">List&lt;int&gt; a = !\[b\];/);
  assert.match(html, /!<a href="http:\/\/127.0.0.1\/a.png">plot/);

  const live = ["<img src=x>", "<script>", "![a](http://127.0.0.1/a)", "![r]", "[a](javascript:b)"];
  const marks = ["[r]: http://127.0.0.1/r", "`", "```", "~~~", "\\", "\n", "\n\n", " ", "    ", "- ", "> ", "|", "a"];
  const reply = fc.array(fc.constantFrom(...live, ...marks), { maxLength: 12 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(reply, reply, async (first, second) => {
      assert.doesNotMatch(await renderedReplies(first, second), /<img|<script|href="javascript/);
    }),
    { seed: 20261226, numRuns: 1000 },
  );
});

Deno.test("toMarkdown leaves out a secret that escaping would otherwise disguise", async () => {
  const secret = 'a_b*c"d-123456';
  const items = [{ kind: "tool", id: "1", name: "Fetch", input: { header: secret, file_path: secret } }];
  const markdown = await toMarkdown({ title: secret, runs: [{ items }], delegations: [], agentName: "Claude" }, "en", {
    MY_TOKEN: secret,
  });
  assert.doesNotMatch(markdown, /123456/);
  assert.match(markdown, /"header": "\[redacted\]"/);
});

Deno.test("redactor removes keys by their shape, and leaves ordinary code alone", () => {
  const random = "a1B2".repeat(8);
  const cases = [
    [`use sk-ant-api03-${random} now`, "use # now"],
    [`ghp_${random}`, "#"],
    [`Authorization: Bearer ${random}`, "Authorization: Bearer #"],
    [`http://127.0.0.1:4000/?token=${random}&a=1`, "http://127.0.0.1:4000/?token=#&a=1"],
    ["postgres://me:hunter2@localhost/db", "postgres://me:#@localhost/db"],
    [`export OTHER_API_KEY="${random}"`, 'export OTHER_API_KEY="#"'],
    [`-----BEGIN RSA PRIVATE KEY-----\n${random}\n-----END RSA PRIVATE KEY-----\nAfter it`, "#\nAfter it"],
  ];
  for (const [text, expected] of cases) assert.equal(redactor({}, "#")(text), expected);
  const code = "const token = readToken(); // true for task-list-item-checkbox-1 and npm_config_build_from_source";
  assert.equal(redactor({ USE_KEYRING: "true" }, "#")(code), code);
});

posixTest("a POSIX shell", "terminalCommand passes awkward paths through a real shell intact", () => {
  using folder = temporaryFolder();
  const project = join(folder.path, `設計 it's $HOME "x" !`);
  const program = join(folder.path, "my claude");
  mkdirSync(project);
  write(program, '#!/bin/sh\nprintf "%s\\n" "$PWD" "$CLAUDE_CONFIG_DIR" "$@"');
  chmodSync(program, 0o755);
  const line = terminalCommand({
    folder: project,
    env: { CLAUDE_CONFIG_DIR: "/a b" },
    program,
    args: ["--resume", "id"],
  });
  assert.equal(execFileSync("/bin/sh", ["-c", line], { encoding: "utf8" }), `${project}\n/a b\n--resume\nid\n`);
});

Deno.test("terminalCommand quotes for PowerShell on Windows", () => {
  assert.equal(
    terminalCommand({ folder: "C:\\My [Game]'s", env: {}, program: "claude", args: ["--resume", "id"] }, "windows"),
    "Set-Location -LiteralPath 'C:\\My [Game]''s'; & 'claude' --resume id",
  );
});
