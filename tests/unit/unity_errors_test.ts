import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { LogFile } from "../../host/editor/unity/log_file.ts";
import { consoleLine, isCompileError, isRuntimeError } from "../../host/rules/console_text.ts";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { entryChip, groupChip, reviewed } from "../../panel/unity/error_chips.ts";
import { write } from "../support/scratch.ts";
import { FAILED, failedCompile, folderWith, lines, makeUnityProject, REQUESTED, SUCCEEDED } from "../support/unity.ts";

const REFRESHED = "Asset Pipeline Refresh (id=0a): Total: 0.1 seconds - Initiated by RefreshV2(NoUpdateAssetOptions)";
const DOOR = "Assets/Door.cs(14,9): error CS0103: The name 'hinge' does not exist";
const TRACING = [
  "UnityEngine.Debug:ExtractStackTraceNoAlloc (byte*,int,string)",
  "UnityEngine.StackTraceUtility:ExtractStackTrace ()",
];

/** A project, and the way to add lines to its log and see what that says then. */
function project(files: Record<string, string> = {}) {
  const folder = folderWith(files);
  const append = makeUnityProject(folder.path);
  const file = new LogFile(join(folder.path, "Logs/Editor.log"), { root: folder.path, project: folder.path }, {
    isShared: false,
  });
  async function log(...added: string[]) {
    append(lines(...added));
    await file.catchUp();
    const errors = file.content.entries.filter(isCompileError);
    return { ...file.content, errors, places: errors.map(({ path, line }) => [path, line].filter(Boolean).join(":")) };
  }
  return { ...folder, log, file };
}

Deno.test("an error of an IL post-processor or Burst counts, with no code or no place", async () => {
  using game = project();
  const { errors, status } = await game.log(failedCompile([
    "Assets\\Door.cs(19,9): error  - OpenRpc - cannot be serialized",
    "Unity.Netcode.Editor.CodeGen.NetworkBehaviourILPP: Assets\\Door.cs(19,9): error  - OpenRpc - cannot be serialized",
    "Mirror.Weaver.ILPostProcessorHook: (0,0): error CmdOpen must not be static (at Door::CmdOpen())",
    "D:\\Other (2)\\Key.cs(3,1): error Weaving failed",
    "Assets/Job.cs(8,13): Burst error BC1016: The managed function `Door.Open()` is not supported",
    "(0,0): Burst error BC1091: External calls are not allowed here",
    "Burst internal compiler error: Burst.Compiler.IL.CompilerException: bad module",
    "Something went wrong while Post Processing the assembly (Game.dll) :",
    "CSC : error CS0006: Metadata file 'Fog.dll' could not be found",
    "Assets/Door.cs(2,1): warning  - no error",
    "Tile(3,4): error in the player's own message",
  ]));
  assert.equal(status, "failed");
  assert.deepEqual(errors.map(consoleLine), [
    "Assets/Door.cs(19,9): error: OpenRpc - cannot be serialized",
    "error: CmdOpen must not be static (at Door::CmdOpen())",
    "D:/Other (2)/Key.cs(3,1): error: Weaving failed",
    "Assets/Job.cs(8,13): error BC1016: The managed function `Door.Open()` is not supported",
    "error BC1091: External calls are not allowed here",
    "error: Burst internal compiler error: Burst.Compiler.IL.CompilerException: bad module",
    "error: Something went wrong while Post Processing the assembly (Game.dll) :",
    "error CS0006: Metadata file 'Fog.dll' could not be found",
  ]);
});

Deno.test("timestamps and colour codes change nothing", async () => {
  const logged = [REQUESTED, DOOR, FAILED, "IOException: gone", "Door.Open () (at Assets/Door.cs:41)"];
  for (
    const dress of [
      (line: string) => `2025-01-02T03:04:05.678Z|0x1a2b|${line}`,
      (line: string) => `\x1b[91m${line}\x1b[0m`,
    ]
  ) {
    using game = project();
    const { entries } = await game.log(...logged.map(dress));
    assert.deepEqual(entries.map((entry) => [consoleLine(entry), entry.line]), [[DOOR, 14], ["IOException: gone", 41]]);
  }
});

Deno.test("a build that failed is an error though no line is understood, until the next", async () => {
  const output = ["##### Output", "Unhandled exception. Out of memory.", ""];
  const failures = [
    [REQUESTED, "[3/9 0s] Csc Game.dll", ...output, FAILED, "Total cache size 1"],
    [
      "-----CompilerOutput:-stdout--exitcode: 1--compilationhadfailure: True--outfile: Temp/Game.dll",
      output[1]!,
      "-----EndCompilerOutput---------------",
      "- Finished compile Library/ScriptAssemblies/Game.dll",
    ],
    [SUCCEEDED, "Internal build system error. BuildProgram exited with code 134."],
    ["Scripts have compiler errors."],
  ];
  for (const [index, failure] of failures.entries()) {
    using game = project();
    assert.equal((await game.log("Starting up")).status, "unknown");
    const { status, errors } = await game.log(...failure);
    assert.deepEqual([status, errors.map(({ isUnexplained }) => isUnexplained)], ["failed", [true]]);
    assert.deepEqual(errors[0]!.stack, [index < 2 ? output[1] : failure.at(-1)]);
    game.file.clear();
    assert.equal((await game.log()).errors.length, 1);
    assert.equal((await game.log(REQUESTED)).status, "compiling");
    assert.deepEqual(await game.log(SUCCEEDED).then(({ status, errors }) => [status, errors]), ["succeeded", []]);
  }
});

Deno.test("an older editor's clean compile, which prints no output, clears that assembly's errors", async () => {
  using game = project();
  const [started, finished] = ["Starting", "Finished"].map((word) =>
    `- ${word} compile Library/ScriptAssemblies/A.dll`
  );
  const output = "-----CompilerOutput:-stdout--exitcode: 1--compilationhadfailure: True--outfile: Temp/A.dll";
  const failed = await game.log(started!, output, DOOR, "-----EndCompilerOutput-----", finished!, DOOR);
  assert.deepEqual([failed.status, failed.places], ["failed", ["Assets/Door.cs:14"]]);
  const mended = await game.log(started!, finished!);
  assert.deepEqual([mended.status, mended.places], ["succeeded", []]);
});

Deno.test("errors of assembly definitions and packages stand until Unity has got past them", async () => {
  using game = project();
  const cause = "com.example.fog: Package [com.example.fog@9.0.0] cannot be found";
  const broken = await game.log(
    SUCCEEDED,
    "[Package Manager] Done resolving packages with errors in 0.2 seconds",
    ...["An error occurred while resolving packages:", "  Project has invalid dependencies:", `    ${cause}`, ""],
    "Assembly with name 'Game' already exists (Assets/Boss (old)/Game.asmdef)",
    "One or more cyclic dependencies detected between assemblies: Game, Enemies",
    "Assembly for Assembly Definition File 'Assets/E.asmdef' will not be compiled, because it has no scripts (Assets/E.asmdef)",
    REQUESTED,
  );
  assert.deepEqual([broken.status, broken.places], ["failed", [
    "Packages/manifest.json",
    "Assets/Boss (old)/Game.asmdef",
    "",
  ]]);
  assert.deepEqual(broken.errors[0]!.stack, ["Project has invalid dependencies:", cause]);
  assert.deepEqual((await game.log(SUCCEEDED)).places, ["Packages/manifest.json"]);
  assert.deepEqual((await game.log("[Package Manager] Done resolving packages in 1.1 seconds")).places, []);
});

Deno.test("a shader's or an asset's error leads to its file, and stands until that is imported again", async () => {
  using game = project({
    "Assets/Shaders/Sea.shader": '\uFEFF// Shader "Old"\r\nShader "Custom/Water" {}',
    "Assets/Shaders/Blur.compute": "",
    "Assets/Shaders/Fog.shader": 'Shader "Custom/Fog" {}',
    "Assets/Shaders/Noise.hlsl": "",
    "Assets/Door.prefab": "",
    "Assets/Wall 2.png": "",
    "Assets/Menu.uss": "",
  });
  const water = "Shader error in 'Custom/Water': undeclared identifier 'foam' at line 31 (on d3d11)";
  const all = await game.log(
    ...[water, "", "Compiling Subshader: 0, Pass: Sea", water],
    "Shader error in 'Blur': undeclared identifier 'radius' at kernel Main at Blur.compute(7) (on metal)",
    "Shader error in 'Custom/Fog': syntax error at Assets/Shaders/Noise.hlsl(4) (on vulkan)",
    "Shader warning in 'Custom/Fog': implicit truncation at line 9 (on vulkan)",
    "Start importing Assets/Door.prefab using Guid(0a) Importer(-1,00) Problem detected while importing the Prefab file: 'Assets/Door.prefab'.",
    ...["Errors:", "\tMissing Nested Prefab Asset", ""],
    "Could not create asset from Assets/Wall 2.png: File could not be read",
    ...[...TRACING, "UnityEditor.AssetDatabase:Refresh ()", ""],
    "Assets/Menu.uss (line 3): error: Unsupported selector",
    ...[REFRESHED, REQUESTED, SUCCEEDED],
  );
  const standing = [
    ...["Assets/Shaders/Sea.shader:31", "Assets/Shaders/Blur.compute:7", "Assets/Shaders/Noise.hlsl:4"],
    ...["Assets/Door.prefab", "Assets/Wall 2.png", "Assets/Menu.uss:3"],
  ];
  assert.deepEqual([all.status, all.places, all.entries.length], ["succeeded", standing, 7]);
  assert.deepEqual(all.errors[3]!.stack, ["Errors:", "Missing Nested Prefab Asset"]);

  for (const name of ["Sea.shader", "Noise.hlsl"]) {
    write(join(game.path, "Assets/Shaders", name), 'Shader "Custom/Water" { }');
  }
  write(join(game.path, "Assets/Shaders/Noise.hlsl"), "// mended");
  rmSync(join(game.path, "Assets/Wall 2.png"));
  assert.deepEqual((await game.log("Unity has not looked yet")).places, standing);
  const reimported = await game.log(
    water,
    "Start importing Assets/Door.prefab using Guid(0a) (PrefabImporter)",
    REFRESHED,
  );
  assert.deepEqual(reimported.places, [standing[0], standing[1], standing[5]]);
  game.file.clear();
  assert.deepEqual((await game.log(REFRESHED)).entries, []);
});

Deno.test("an error that the engine raises is kept, and the editor's own chatter is not", async () => {
  using game = project();
  const update = "Enemy:Update () (at Assets/Enemy.cs:21)";
  const destination = ['"SetDestination" can only be called on an active agent.'];
  const call = "UnityEngine.AI.NavMeshAgent:SetDestination (UnityEngine.Vector3)";
  const { entries } = await game.log(...[
    [...destination, call, update],
    [...destination, ...TRACING, call, update],
    [
      "DontDestroyOnLoad only works for root GameObjects.",
      "UnityEngine.Object:DontDestroyOnLoad (UnityEngine.Object)",
      update,
    ],
    ["A native plug-in's message", ...TRACING, update],
    ["Through the logger", ...TRACING, "UnityEngine.Logger:Log (object)", update],
    [
      "Generic",
      "UnityEngine.Logger:Log (object)",
      "UnityEngine.Debug:LogWarning (object)",
      "Pool`2<A, B>:Get ()",
      call,
      update,
    ],
    ["Quotes a stack", "  at Tween.Apply () [0x0] in <0a>:0", "", ...TRACING, "UnityEngine.Debug:Log (object)", update],
    ["Built-in packages:", "  com.unity.ugui@2.0.0 (location: /editor/com.unity.ugui)"],
    [
      "crit: Microsoft.AspNetCore.Server.Kestrel[0]",
      "      System.IO.IOException: Pipe is broken.",
      "         at Pipe.Write()",
    ],
  ].flatMap((entry) => [...entry, ""]));
  assert.deepEqual(entries.map(({ severity, message, line, count }) => [severity, message.slice(0, 8), line, count]), [
    ["error", '"SetDest', 21, 2],
    ["warning", "DontDest", 21, 1],
    ["info", "A native", 21, 1],
    ["info", "Through ", 21, 1],
    ["warning", "Generic", 21, 1],
    ["info", "Quotes a", 21, 1],
  ]);
  assert.deepEqual(entries[0]!.stack, [call, update]);

  const current = async (...added: string[]) => (await game.log(...added)).entries.filter(isRuntimeError).length;
  const chatter = Array.from({ length: 600 }, (_, frame) => lines(`Frame ${frame}`, "UnityEngine.Debug:Log (object)"));
  assert.equal(await current(...chatter, failedCompile([DOOR])), 1);
  assert.equal(await current(REQUESTED, SUCCEEDED), 0);
  assert.equal(await current(...destination, call, update), 1);
});

Deno.test("a failed build tool is an error, and the engine's warnings of several lines are none", async () => {
  using game = project();
  const stack = [...TRACING, "UnityEditor.AssetDatabase:Refresh ()", ""];
  const { entries } = await game.log(
    ...[
      "There are inconsistent line endings in 'Assets/A.cs'.",
      "This might lead to incorrect line numbers.",
      ...stack,
    ],
    ...["Serialization hierarchy:", "1: Tree.children", "0: Forest.trees", ...stack],
    ...["Key must be instantiated using the ScriptableObject.CreateInstance method instead of new Key.", ...stack],
    ...["CommandInvokationFailure: Gradle build failed.", "java -classpath gradle.jar", ""],
  );
  assert.deepEqual(entries.map(({ severity }) => severity), ["warning", "warning", "warning", "error"]);
  assert.equal(entries[3]!.message, "CommandInvokationFailure: Gradle build failed.");
});

Deno.test("a chip of errors is marked once the Console differs, in any language, and unmarked if it agrees again", async () => {
  using game = project();
  const thrown = ["IOException: gone", "Door.Open () (at Assets/Door.cs:41)", ""];
  const { entries } = await game.log(failedCompile([DOOR]), ...thrown);
  const words = en.editor.unity;
  const other = { label: "Compile errors", text: "typed by the user" };
  const chips = [groupChip("compile", entries, words)!, ...entries.map(entryChip), other];
  const more = (await game.log(failedCompile([DOOR, DOOR.replace("14", "15")]), ...thrown)).entries;
  const marked = chips.map((chip) => reviewed(reviewed(chip, more, words), more, ja.editor.unity));
  assert.deepEqual(marked.map(({ label }) => label), [
    "Out of date: Compile errors",
    "CS0103 Door.cs:14",
    "IOException Door.cs:41",
    other.label,
  ]);
  assert.deepEqual(marked.map((chip) => reviewed(chip, entries, words)), chips);
  assert.match(reviewed(chips[1]!, [], words).text, /^This is out of date.*CS0103/s);
});
