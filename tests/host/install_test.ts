import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import which from "which";
import { socketUrl } from "../../host/protocol/socket_url.ts";
import { TestClient } from "../support/client.ts";
import { copySources, pack, run } from "../support/packed.ts";
import { noProcessLeft, processesOf } from "../support/processes.ts";
import { ROOT, Scratch, until, write } from "../support/scratch.ts";

async function gitUrl(folder: string) {
  const cwd = join(folder, "repository");
  await copySources(cwd);
  const env = { PATH: process.env.PATH, HOME: folder };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Sources"]]) {
    await run("git", args, { cwd, env });
  }
  return `git+${pathToFileURL(cwd)}`;
}

const offline = ({ env }: Scratch) => ({ ...env, npm_config_offline: "true", npm_config_update_notifier: "false" });

/** Starts the demo through npm or npx, and waits for its URL. */
async function startDemo(scratch: Scratch, [program, ...args]: string[], cwd: string) {
  const npm = spawn(program!, [...args, "--demo", "--no-open", "--json", "--port", "0"], {
    cwd,
    env: offline(scratch),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(npm, "close");
  let output = "";
  npm.stdout.on("data", (text) => output += text);
  await until(() => output.includes("\n") || npm.exitCode !== null, "the demo's URL");
  return {
    npm,
    url: JSON.parse(output).url as string,
    async [Symbol.asyncDispose]() {
      for (const { pid } of processesOf(scratch.home)) process.kill(pid, "SIGKILL");
      await closed;
    },
  };
}

for (const [origin, source] of Object.entries({ "its tarball": pack, "a git URL": gitUrl })) {
  Deno.test(`installed from ${origin}, in a path with spaces and Japanese, --demo and run work`, async () => {
    using scratch = new Scratch(() => ({ text: "インストール済み" }));
    const cwd = join(scratch.root, "My ゲーム 開発");
    mkdirSync(cwd);
    // Keeps npm from taking a folder above for the project.
    write(join(cwd, "package.json"), {});
    await run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await source(scratch.root)], { cwd });

    // From here on nothing of the checkout is in reach: Deno and Claude Code are the ones that npm installed.
    rmSync(join(scratch.bin, "claude"));
    const npx = which.sync("npx");
    const { stdout } = await run(npx, ["agent-dock", "run", "--json", "hello"], { cwd, env: offline(scratch) });
    assert.equal(JSON.parse(stdout.trim().split("\n").at(-1)!).result, "インストール済み");

    await using demo = await startDemo(scratch, [npx, "agent-dock"], cwd);
    assert.match(await (await fetch(demo.url)).text(), /<agent-dock/);
    const client = await TestClient.connect(socketUrl(demo.url).href);
    assert.equal(await (await client.session()).turn("hello"), "completed");
    await until(() => client.state.editor?.unity?.errorCount === 1);
    await client.close();
    demo.npm.kill("SIGKILL");
    await noProcessLeft(scratch.home);
  });
}

for (const victim of ["npm", "its child"]) {
  Deno.test(`the host of npm start ends when ${victim} is killed`, async () => {
    using scratch = new Scratch();
    await using demo = await startDemo(scratch, [which.sync("npm"), "start", "--silent", "--"], ROOT);
    const { pid } = demo.npm;
    const child = Number(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
    assert.ok(child > 0);
    process.kill(victim === "npm" ? pid! : child, "SIGKILL");
    await noProcessLeft(scratch.home);
  });
}
