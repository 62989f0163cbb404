import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { findEditor, launcherTarget } from "../../host/editor/files/editor_program.ts";
import { installedEditors } from "../../host/editor/files/installed_editors.ts";
import { editorArguments } from "../../host/editor/files/open_in_editor.ts";
import { posixTest } from "../support/posix_test.ts";
import { folderWith } from "../support/unity.ts";

const CODE_CMD = '@echo off\r\nset ELECTRON_RUN_AS_NODE=1\r\n"%~dp0..\\Code.exe" "%~dp0..\\resources\\cli.js" %*\r\n';

function programs(files: Record<string, string>) {
  const folder = folderWith(files);
  for (const name of Object.keys(files)) chmodSync(join(folder.path, name), 0o755);
  return folder;
}

/** What each editor under `root` would be started with. This machine's own editors are left out. */
async function launches(root: string, os: string, env: Record<string, string>) {
  const editors = await installedEditors({ PATH: join(root, "bin"), ...env }, os);
  return editors.filter(({ command }) => command.includes(root)).map(({ name, command }) => [
    name,
    ...editorArguments(command, { file: "a b.cs", line: 7, project: "" }).map((word) => word.replace(`${root}/`, "")),
  ]);
}

posixTest(
  "a POSIX shell",
  "editors are found on PATH, in the standard folders and in JetBrains Toolbox, on each system",
  async () => {
    const home = "$HOME's [1]";
    using linux = programs({
      "bin/cursor": "",
      [`${home}/.local/share/JetBrains/Toolbox/apps/rider/bin/rider.sh`]: "",
    });
    assert.deepEqual(await launches(linux.path, "linux", { HOME: join(linux.path, home) }), [
      ["Rider", `${home}/.local/share/JetBrains/Toolbox/apps/rider/bin/rider.sh`, "--line", "7", "a b.cs"],
      ["Cursor", "bin/cursor", "--goto", "a b.cs:7"],
    ]);

    const [code, rider] = [
      "Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
      "Library/Application Support/JetBrains/Toolbox/scripts/rider",
    ];
    using mac = programs({ [code]: "", [rider]: "", "Applications/Rider.app/Contents/MacOS/rider": "" });
    assert.deepEqual(await launches(mac.path, "darwin", { HOME: mac.path }), [
      ["VS Code", code, "--goto", "a b.cs:7"],
      ["Rider", rider, "--line", "7", "a b.cs"],
    ]);

    using windows = programs({
      "local/Programs/Microsoft VS Code/Code.exe": "",
      "local/JetBrains/Toolbox/scripts/Rider.cmd": 'start "" C:\\Uninstalled\\bin\\rider64.exe %*',
      "files/JetBrains/JetBrains Rider 2025.9/bin/rider64.exe": "",
      "files/JetBrains/JetBrains Rider 2025.10/bin/rider64.exe": "",
      "x86/Microsoft Visual Studio/Installer/vswhere.exe":
        `#!/bin/sh\necho '[{"displayName":"Visual Studio Community 2022","productPath":"'"\${0%/x86/*}"'/V S/devenv.exe"}]'`,
    });
    const [LOCALAPPDATA, ProgramFiles, x86] = ["local", "files", "x86"].map((name) => join(windows.path, name));
    const env = {
      HOME: windows.path,
      LOCALAPPDATA: LOCALAPPDATA!,
      ProgramFiles: ProgramFiles!,
      "PROGRAMFILES(X86)": x86!,
    };
    assert.deepEqual(await launches(windows.path, "windows", env), [
      ["VS Code", "local/Programs/Microsoft VS Code/Code.exe", "--goto", "a b.cs:7"],
      ["Rider", "files/JetBrains/JetBrains Rider 2025.10/bin/rider64.exe", "--line", "7", "a b.cs"],
      ["Visual Studio Community 2022", "V S/devenv.exe", "/Edit", "a b.cs"],
    ]);
  },
);

Deno.test("a .cmd launcher never runs: the editor that it names does, and any other script is refused", () => {
  using folder = programs({
    "Code/bin/code.cmd": CODE_CMD,
    "Code/Code.exe": "",
    "my.cmd": '"%~dp0vim.exe" --remote %*',
    "vim.exe": "",
  });
  const find = (name: string) => findEditor(name, { HOME: folder.path, PATH: join(folder.path, "Code/bin") });
  assert.equal(find("code.cmd"), join(folder.path, "Code/Code.exe"));
  assert.throws(() => find("~/my.cmd"), /editorIsScript/);
  const target = (text: string) => launcherTarget("/cursor/resources/app/bin/x.cmd", text);
  assert.equal(target('"%~dp0..\\..\\..\\Cursor.exe" "%~dp0..\\out\\cli.js" %*'), join("/cursor/Cursor.exe"));
  assert.equal(
    target('start "" %waitarg% C:\\Users\\山田 太郎\\Rider\\bin\\rider64.exe %args%'),
    join("C:/Users/山田 太郎/Rider/bin/rider64.exe"),
  );
});
