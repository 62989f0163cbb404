import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import type { ThreadItem } from "../../host/harnesses/codex/generated.ts";
import { innerCommand, toItems } from "../../host/harnesses/codex/items.ts";
import { withModel } from "../../host/harnesses/codex/remote_home.ts";
import { commandLine } from "../../host/harnesses/codex/rollout/stored_items.ts";
import { sealsByHiding } from "../../host/harnesses/codex/windows_seal.ts";
import { quote, sshArguments } from "../../host/harnesses/process/ssh.ts";
import { timeLimitSeconds } from "../../host/harnesses/process/time_limits.ts";
import { uncarriedRules } from "../../host/harnesses/rights.ts";
import { harnessNamed } from "../support/harnesses.ts";
import { posixTest } from "../support/posix_test.ts";
import { Scratch, write } from "../support/scratch.ts";

Deno.test("uncarriedRules() names each deny rule that a harness cannot be held to", () => {
  const carriedByGemini = [
    "Bash(rm:*)",
    "Bash(git push *)",
    "Bash",
    "PowerShell(Remove-Item *)",
    "Edit(*)",
    "WebFetch",
  ];
  const carriedByNeither = ["Bash(git * main)", "Bash(make)", "Read(./.env)", "Edit(/Assets/**)", "mcp__db", "Agent"];
  const rules = ["WebSearch", "Agent(fork)", ...carriedByGemini, ...carriedByNeither, "constructor"];
  assert.deepEqual(uncarriedRules(harnessNamed("claude"), rules), []);
  assert.deepEqual(uncarriedRules(harnessNamed("gemini"), rules), [...carriedByNeither, "constructor"]);
  assert.deepEqual(uncarriedRules(harnessNamed("codex"), rules), [
    ...carriedByGemini,
    ...carriedByNeither,
    "constructor",
  ]);
});

posixTest("Bash", "quote() gives Bash back any word unchanged", () => {
  const unit = fc.oneof(fc.constantFrom(..."'\"\\$`!*~ \n\t;-#日"), fc.string({ minLength: 1, maxLength: 1 }));
  const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 });
  const printed = execFileSync("bash", ["-c", `printf '%s\\0' ${words.map(quote).join(" ")}`], { encoding: "utf8" });
  assert.deepEqual(printed.split("\0").slice(0, -1), words);
  assert.throws(() => quote("a\0b"), /remoteValueInvalid/);
});

Deno.test("sshArguments() takes a destination only as a value", () => {
  assert.deepEqual(sshArguments(" me@box\n").slice(-3, -1), ["--", "me@box"]);
  assert.deepEqual(sshArguments("ssh://me@box:2222").slice(-3, -1), ["--", "ssh://me@box:2222"]);
  for (const typed of ["", "-oProxyCommand=x", "box -p 22", "ssh box", "a\0b"]) {
    assert.throws(() => sshArguments(typed), /sshDestinationInvalid/);
  }
});

Deno.test("withModel() changes the top-level key alone, however the file was saved", () => {
  const rest = 'ratio = 1.0\nbig = 9007199254740993\nnote = """\nmodel = "text"\n"""\n[profiles.a]\nmodel = "inner"\n';
  const read = (text: string) => parse(text, { integersAsBigInt: true });
  for (const config of [rest, `model = "old"\n${rest}`, `\uFEFF# Mine\r\n\r\n"model"='old' # why\r\n${rest}`]) {
    assert.deepEqual({ ...read(withModel(config, 'new"\\')) }, { model: 'new"\\', ...read(rest) });
    assert.deepEqual(read(withModel(config, "default")), read(rest));
  }
  assert.equal(read(withModel("", "new")).model, "new");
});

Deno.test("timeLimitSeconds() has a default, and refuses what is no number of seconds", () => {
  const name = "AGENT_DOCK_START_SECONDS";
  assert.deepEqual([timeLimitSeconds(name, {}), timeLimitSeconds(name, { [name]: " 90\r" })], [60, 90]);
  for (const text of ["0", "-1", "1.5", "1m", "9999"]) {
    assert.throws(() => timeLimitSeconds(name, { [name]: text }), /badSeconds/);
  }
});

Deno.test("innerCommand() takes off Codex's shell, and hides nothing else", () => {
  assert.equal(innerCommand("/bin/bash -lc 'echo $A | wc'"), "echo $A | wc");
  assert.equal(innerCommand("/bin/zsh -lc ls"), "ls");
  assert.equal(innerCommand(`/bin/bash -lc "echo 'a b' \\"c\\" "'$HOME > x'`), `echo 'a b' "c" $HOME > x`);
  for (
    const command of ["/bin/bash -lc ls; rm a", "./bash -lc ls", '/bin/bash -lc "$(rm a)"', "/bin/bash -lc 'ls' 'more'"]
  ) {
    assert.equal(innerCommand(command), command);
  }
});

Deno.test("Codex's PowerShell is taken off too, live and stored, but only Windows' own", () => {
  const quoted = (word: string) => `"${word.replaceAll("\\", "\\\\")}"`;
  const [core, desktop] = [
    "C:\\Program Files\\PowerShell\\7\\pwsh.exe",
    "C:\\WINDOWS\\System32\\WindowsPowerShell\\v1.0\\powershell.exe",
  ];
  const script = "Get-Content $env:TEMP\\扉.txt";
  for (const words of [[core, "-Command"], [desktop, "-NoProfile", "-Command"]]) {
    assert.equal(innerCommand(`${quoted(words[0]!)} ${words.slice(1).join(" ")} '${script}'`), script);
    assert.equal(commandLine([...words, script]), script);
  }
  for (const command of [`${quoted("C:\\Game\\pwsh.exe")} -Command ls`, `${quoted(core)} -EncodedCommand bHM=`]) {
    assert.equal(innerCommand(command), command);
  }
});

Deno.test("without Codex's elevated Windows sandbox, plan hides no path, and is refused where a rule would leak", () => {
  using scratch = new Scratch();
  const place = { cwd: join(scratch.project, "Game"), env: { CODEX_HOME: scratch.home } };
  const hides = (sandbox?: string, os: "windows" | "linux" = "windows") =>
    sealsByHiding({ windows: sandbox && { sandbox } } as never, place, os);
  assert.deepEqual([hides(), hides("unelevated"), hides("elevated"), hides("mxc")], [false, false, true, true]);

  const own =
    '\uFEFF# prefix_rule(pattern=["a"])\r\nprefix_rule(\r\n  pattern=["rm"],\r\n  decision = "forbidden",\r\n)\r\n';
  write(join(scratch.home, "rules/default.rules"), own);
  assert.equal(hides(), false);
  write(join(scratch.project, ".codex/rules/team.rules"), 'prefix_rule(pattern=["git"])');
  assert.throws(hides, /codexCannotSeal .*team\.rules/);
  write(join(scratch.home, "rules/default.rules"), `${own}prefix_rule(pattern=["cp"], decision="allow")`);
  assert.throws(() => hides("unelevated"), /codexCannotSeal .*default\.rules/);
  assert.deepEqual([hides("elevated"), hides(undefined, "linux")], [true, true]);
});

Deno.test("toItems() shows Codex's patch as an Edit with its hunks, and skips a kind that it does not know", () => {
  const diff = "@@ -1,2 +1,2 @@\n a\n-b\n+c\n@@ -9 +9 @@\n-y\n+z\n\\ No newline at end of file\n";
  const changes = [{ path: "/p/a.cs", kind: { type: "update" as const, move_path: null }, diff }];
  assert.deepEqual(toItems({ type: "fileChange", id: "1", status: "completed", changes }, true), [{
    kind: "tool",
    id: "1:0",
    name: "Edit",
    input: { file_path: "/p/a.cs", old_string: "a\nb\ny", new_string: "a\nc\nz" },
    result: {
      text: "",
      isError: false,
      hunks: [{ oldStart: 1, newStart: 1, lines: [" a", "-b", "+c"] }, {
        oldStart: 9,
        newStart: 9,
        lines: ["-y", "+z"],
      }],
    },
  }]);
  assert.deepEqual(toItems({ type: "hologram", id: "2" } as unknown as ThreadItem, true), []);
});
