import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { defaultDataFolder } from "../../host/cli/data_folder.ts";
import { findCli, shimTarget, userBinFolders } from "../../host/harnesses/process/find_cli.ts";
import { windowsTreeKill } from "../../host/harnesses/process/windows_tree.ts";
import { homeFolder } from "../../host/store/home_folder.ts";
import { posixTest } from "../support/posix_test.ts";
import { Scratch, write } from "../support/scratch.ts";

Deno.test("each platform has its data folder", () => {
  assert.equal(
    defaultDataFolder({ LOCALAPPDATA: "C:\\Users\\太 郎\\AppData\\Local" }, "windows"),
    "C:\\Users\\太 郎\\AppData\\Local\\agent-dock",
  );
  assert.equal(defaultDataFolder({ HOME: "/Users/a" }, "darwin"), "/Users/a/Library/Application Support/agent-dock");
  assert.equal(defaultDataFolder({ HOME: "/home/a", XDG_DATA_HOME: "" }, "linux"), "/home/a/.local/share/agent-dock");
  assert.equal(defaultDataFolder({ HOME: "/home/a", XDG_DATA_HOME: "/x" }, "linux"), "/x/agent-dock");
});

Deno.test("a .cmd shim gives way to what it starts, so that no argument passes through cmd.exe", () => {
  const shim = "C:\\Users\\A B\\npm\\claude.cmd";
  const script =
    'IF EXIST "%dp0%\\node.exe" (\r\n SET "_prog=%dp0%\\node.exe"\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\c\\cli.js" %*';
  assert.equal(shimTarget(shim, script), "C:\\Users\\A B\\npm\\node_modules\\c\\cli.js");
  assert.equal(shimTarget(shim, '@"%~dp0\\..\\c\\claude.exe" %*'), "C:\\Users\\A B\\c\\claude.exe");
  assert.equal(shimTarget(shim, "@echo off"), undefined);
});

Deno.test("Windows ends a whole process tree", () => {
  const [program, args] = windowsTreeKill(12);
  assert.match(program, /^C:\\Windows\\System32\\taskkill\.exe$/i);
  assert.deepEqual(args, ["/pid", "12", "/t", "/f"]);
});

Deno.test("on Windows the CLIs' home is the profile, also where HOME is set", () => {
  const env = { HOME: "H:\\", USERPROFILE: "C:\\Users\\a" };
  assert.deepEqual([homeFolder(env, "windows"), homeFolder(env, "linux")], ["C:\\Users\\a", "H:\\"]);
});

Deno.test("the usual install folders are searched on macOS and Windows", () => {
  assert.ok(userBinFolders({ HOME: "/Users/a" }, "darwin").includes("/opt/homebrew/bin"));
  assert.ok(userBinFolders({ APPDATA: "C:\\A B" }, "win32").includes("C:\\A B\\npm"));
});

posixTest("file modes", "with a desktop's short PATH, a CLI in a user folder is found and gets its node", () => {
  using scratch = new Scratch();
  const folder = join(scratch.home, ".nvm/versions/node/v22.10.0/bin");
  for (const version of ["v22.9.0", "v22.10.0"]) {
    write(join(folder.replace("v22.10.0", version), "codex"), "");
    chmodSync(join(folder.replace("v22.10.0", version), "codex"), 0o755);
  }
  const env = { HOME: scratch.home, PATH: "/nowhere" };
  const found = findCli("codex", { configuredPath: "", env });
  assert.equal(found.program, join(folder, "codex"));
  assert.ok(found.env.PATH.split(":").includes(folder));
  assert.throws(() => findCli("gemini", { configuredPath: "", env }), /cliNotFound gemini \/nowhere, .*\.local\/bin/);
  assert.throws(() => findCli("codex", { configuredPath: "/gone", env }), /cliNotFound codex \/gone/);
});
