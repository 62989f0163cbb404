import assert from "node:assert/strict";
import { appendFileSync, renameSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { assetWarnings } from "../../host/editor/unity/asset_warnings.ts";
import { LogFile } from "../../host/editor/unity/log_file.ts";
import { LogFollower } from "../../host/editor/unity/log_follower.ts";
import { findUnityProject, sharedLogPath } from "../../host/editor/unity/unity_project.ts";
import { write } from "../support/scratch.ts";
import { failedCompile, folderWith, lines, SUCCEEDED } from "../support/unity.ts";

const failing = (message: string) => failedCompile([`Assets/A.cs(1,1): error CS1002: ${message}`]);

function follow(root: string) {
  const place = { root, project: root };
  const [own, shared] = [join(root, "Editor.log"), join(root, "shared.log")];
  const follower = new LogFollower([
    new LogFile(own, place, { isShared: false }),
    new LogFile(shared, place, { isShared: true }),
  ]);
  return { own, shared, messages: async () => (await follower.read()).entries.map(({ message }) => message) };
}

Deno.test("a Unity project is found from a subfolder, whatever its version file's BOM and line ends", () => {
  using folder = folderWith({
    "ゲーム/ProjectSettings/ProjectVersion.txt":
      "\uFEFFm_EditorVersion: 6000.3.9f1\r\nm_EditorVersionWithRevision: 6000.3.9f1 (abc)\r\n",
    "ゲーム/Assets/Scripts/A.cs": "",
    "other/Assets/logo.png": "",
  });
  const root = join(folder.path, "ゲーム");
  assert.deepEqual(findUnityProject(join(root, "Assets/Scripts")), { root, name: "ゲーム", version: "6000.3.9f1" });
  assert.equal(findUnityProject(join(folder.path, "other")), undefined);
});

Deno.test("the shared log has its own place on each system", () => {
  const env = { HOME: "/home/a", LOCALAPPDATA: "/local" };
  assert.equal(sharedLogPath(env, "linux"), join("/home/a/.config/unity3d/Editor.log"));
  assert.equal(sharedLogPath(env, "darwin"), join("/home/a/Library/Logs/Unity/Editor.log"));
  assert.equal(sharedLogPath(env, "windows"), join("/local/Unity/Editor/Editor.log"));
});

Deno.test("a log is followed as it appears, grows, is truncated, rewritten longer, replaced and removed", async () => {
  using folder = folderWith();
  const { own, messages } = follow(folder.path);
  assert.deepEqual(await messages(), []);
  write(own, failing("first"));
  assert.deepEqual(await messages(), ["first"]);
  appendFileSync(own, failing("second"));
  assert.deepEqual(await messages(), ["second"]);
  truncateSync(own);
  assert.deepEqual(await messages(), []);
  write(own, failing("third"));
  assert.deepEqual(await messages(), ["third"]);
  write(own, failing("again") + "Refreshing\n".repeat(100));
  assert.deepEqual(await messages(), ["again"]);
  renameSync(own, join(folder.path, "Editor-prev.log"));
  write(own, "Starting\n".repeat(500));
  assert.deepEqual(await messages(), []);
  appendFileSync(own, failing("fourth"));
  assert.deepEqual(await messages(), ["fourth"]);
  renameSync(own, join(folder.path, "Editor-prev.log"));
  assert.deepEqual(await messages(), []);
});

Deno.test("the latest compile is found in the middle of a 300 MB log", async () => {
  using folder = folderWith();
  const { own, messages } = follow(folder.path);
  const pad = () => truncateSync(own, statSync(own).size + 150 * 2 ** 20);
  write(own, failing("old"));
  pad();
  appendFileSync(own, `\n${failing("latest")}`);
  pad();
  appendFileSync(own, lines("", "IOException: at the end"));
  assert.deepEqual(await messages(), ["latest", "IOException: at the end"]);
  appendFileSync(own, lines(SUCCEEDED));
  assert.deepEqual(await messages(), ["IOException: at the end"]);
});

Deno.test("the shared log counts only while it names this project", async () => {
  using folder = folderWith({ "My ゲーム/Assets/A.cs": "", "My ゲーム 2/Assets/A.cs": "" });
  const root = join(folder.path, "My ゲーム");
  const { shared, messages } = follow(root);
  const heads = (path: string) => [
    `COMMAND LINE ARGUMENTS:\r\nUnity\r\n-projectpath\r\n${path}\r\n-useHub\r\n`,
    `Unity -projectPath "${path}/" -batchmode\n`,
    `\uFEFFSuccessfully changed project path to: ${path}\r\n`,
  ];
  for (const [index, head] of heads(root).entries()) {
    write(shared, head + failing("ours"));
    assert.deepEqual(await messages(), ["ours"], head);
    write(shared, heads(`${root} 2`)[index] + failing("theirs"));
    assert.deepEqual(await messages(), [], head);
  }
  write(shared, failing("nobody's"));
  assert.deepEqual(await messages(), []);
});

Deno.test("a project's own log counts unless it names another folder of this machine", async () => {
  using original = folderWith();
  using copy = folderWith();
  const { own, messages } = follow(copy.path);
  write(own, lines(`Successfully changed project path to: ${original.path}`) + failing("the original's"));
  assert.deepEqual(await messages(), []);
  for (const path of ["/in/a/container", "."]) {
    write(own, lines("-projectPath", path) + failing("ours"));
    assert.deepEqual(await messages(), ["ours"]);
  }
});

Deno.test("of two logs about the project, the one written last counts", async () => {
  using folder = folderWith();
  const { own, shared, messages } = follow(folder.path);
  write(own, failing("own"));
  utimesSync(own, 1000, 1000);
  write(shared, lines(`Successfully changed project path to: ${folder.path}`) + failing("shared"));
  assert.deepEqual(await messages(), ["shared"]);
  utimesSync(shared, 500, 500);
  assert.deepEqual(await messages(), ["own"]);
});

Deno.test("only commands and edits that touch a scene, a prefab or a .meta file carry a warning", () => {
  const codes = (tool: string, input: Record<string, unknown>) => assetWarnings(tool, input).map(({ code }) => code);
  assert.deepEqual(codes("Edit", { file_path: "Assets/Main.UNITY" }), ["unitySceneRisk"]);
  assert.deepEqual(codes("Write", { file_path: "Assets/Main.unity.meta" }), ["unityMetaRisk"]);
  assert.deepEqual(codes("Bash", { command: `sed -i s/a/b/ "Assets/A B.prefab" *.prefab; rm Assets/*.meta` }), [
    "unityPrefabRisk",
    "unityMetaRisk",
  ]);
  assert.deepEqual(codes("Bash", { command: "git mv Assets/A.cs Assets/B.cs" }), ["unityMoveRisk"]);
  assert.deepEqual(codes("Bash", { command: "rm -r Assets" }), ["unityMoveRisk"]);
  assert.deepEqual(codes("ApplyPatch", { "update A.prefab": "", "add B.cs": "Main.unity" }), ["unityPrefabRisk"]);
  assert.deepEqual(codes("Bash", { command: "grep com.unity.ugui Packages/manifest.json a.metadata" }), []);
  assert.deepEqual(codes("Edit", { file_path: "Assets/A.cs", new_string: "Main.unity" }), []);
  assert.deepEqual(codes("Read", { file_path: "Assets/Main.unity" }), []);
});
