import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import which from "which";
import { socketUrl } from "../../host/protocol/socket_url.ts";
import { TestClient } from "../support/client.ts";
import { copySources, pack, run } from "../support/packed.ts";
import { Scratch, until, write } from "../support/scratch.ts";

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
    const env = { ...scratch.env, npm_config_offline: "true", npm_config_update_notifier: "false" };

    const { stdout } = await run(npx, ["agent-dock", "run", "--json", "hello"], { cwd, env });
    assert.equal(JSON.parse(stdout.trim().split("\n").at(-1)!).result, "インストール済み");

    const demo = spawn(npx, ["agent-dock", "--demo", "--no-open", "--json"], { cwd, env, detached: true });
    const closed = once(demo, "close");
    let output = "";
    for (const stream of [demo.stdout, demo.stderr]) stream.on("data", (text) => output += text);
    try {
      await until(() => output.includes("\n"));
      const { url } = JSON.parse(output);
      assert.match(await (await fetch(url)).text(), /<agent-dock/);
      const client = await TestClient.connect(socketUrl(url).href);
      assert.equal(await (await client.session()).turn("hello"), "completed");
      await until(() => client.state.editor?.unity?.errorCount === 1);
      await client.close();
    } finally {
      process.kill(-demo.pid!, "SIGTERM");
      await closed;
    }
  });
}
