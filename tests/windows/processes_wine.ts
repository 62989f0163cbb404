import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { quote } from "../../host/harnesses/process/ssh.ts";
import { calling } from "../support/claude_scripts.ts";
import { until, write } from "../support/scratch.ts";
import { HOST, LAUNCHER, powerShell, WindowsUser } from "./windows_user.ts";

/** A command that starts a program of its own and waits for it, as a build does. */
function build(user: WindowsUser, name: string) {
  write(join(user.project, `${name}.js`), "setInterval(() => {}, 1000)");
  const isRunning = () => user.processes().some(({ command }) => new RegExp(`^\\S*node.exe ${name}.js`).test(command));
  return { command: `node ${name}.js`, isRunning };
}

for (const [name, target] of Object.entries({ launcher: LAUNCHER, host: HOST })) {
  Deno.test(`killing the ${name} leaves no process, not even one that a command started`, async () => {
    await using user = new WindowsUser();
    write(join(user.home, ".claude/settings.json"), { permissions: { allow: ["PowerShell"] } });
    const [agents, own] = [build(user, "agents"), build(user, "own")];
    const client = await (await user.serve()).connect();
    const session = await client.session();
    await session.send(calling(powerShell(agents.command)));
    await until(agents.isRunning);
    await session.call("running.shell", { jobId: crypto.randomUUID(), command: own.command });
    await until(own.isRunning);
    await client.close();
    user.signal(target, "SIGKILL");
    await user.noProcessLeft();
  });
}

Deno.test("Stop ends all that the user's command started, and a failed command gives its exit code", async () => {
  await using user = new WindowsUser();
  const { command, isRunning } = build(user, "own");
  const client = await (await user.serve()).connect();
  const session = await client.session();
  const jobId = crypto.randomUUID();
  await session.call("running.shell", { jobId, command });
  await until(isRunning);
  await session.call("running.stop", { jobId });
  await until(() => !isRunning());
  await session.call("running.shell", { jobId: crypto.randomUUID(), command: "exit 7" });
  await until(() => JSON.stringify(session.view).includes('"exitCode":7'));
  await client.close();
});

Deno.test("what a command starts to stand alone outlasts the command, but not the host", async () => {
  await using user = new WindowsUser();
  const { isRunning } = build(user, "editor");
  const client = await (await user.serve()).connect();
  const session = await client.session();
  const start =
    'require("child_process").spawn(process.execPath, ["editor.js"], { detached: true, stdio: "ignore" }).unref()';
  write(join(user.project, "start.js"), start);
  for (const [index, command] of ["node start.js", "exit 0"].entries()) {
    await session.call("running.shell", { jobId: crypto.randomUUID(), command });
    await until(() => JSON.stringify(session.view.info).split('"exitCode":0').length > index + 1);
  }
  assert.ok(isRunning());
  await client.close();
  user.signal(HOST, "SIGINT");
  await user.noProcessLeft();
});

Deno.test("Ctrl+C in a console lets the demo take its folder away", async () => {
  await using user = new WindowsUser();
  const demoFolders = () => readdirSync(join(user.home, "AppData/Local/Temp")).filter((name) => name.includes("demo"));
  // With a terminal of Linux's, Wine makes a console.
  const line = user.commandLine(["--demo", "--no-open"]).map(quote).join(" ");
  // The terminal stays open, as a person's does: Wine's cmd.exe ends without waiting for the launcher.
  const terminal = spawn("script", ["--quiet", "--command", `stty cols 200 rows 50; ${line}; cat`, "/dev/null"], {
    env: { PATH: process.env.PATH, SHELL: "/bin/bash" },
  });
  const closed = once(terminal, "close");
  let shown = "";
  terminal.stdout.on("data", (text) => shown += text);
  await until(() => shown.includes("token="), "the host's address");
  assert.equal(demoFolders().length, 1);
  terminal.stdin.write("\x03");
  await user.noProcessLeft();
  terminal.kill();
  await closed;
  assert.deepEqual(demoFolders(), [], shown);
});
