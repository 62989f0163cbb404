import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { FileSearch } from "../../host/editor/files/file_search.ts";
import { editorArguments } from "../../host/editor/files/open_in_editor.ts";
import { ProjectTree } from "../../host/editor/files/project_tree.ts";
import { appBrowsers } from "../../host/editor/open_window.ts";
import { readAttachment } from "../../host/editor/read_attachment.ts";
import { LIMITS } from "../../host/protocol/limits.ts";
import { resolveInProject } from "../../host/store/project_path.ts";
import { run } from "../support/packed.ts";
import { posixTest } from "../support/posix_test.ts";
import { until, write } from "../support/scratch.ts";
import { folderWith } from "../support/unity.ts";

const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));
const filesOf = async (project: string, unityRoot?: string) =>
  (await new ProjectTree(project, unityRoot).files()).sort();

posixTest("symbolic links", "a path is confined to the project, through .. and symbolic links", async () => {
  using folder = folderWith(empty("game/src/a.txt", "game/..b.txt", "game-2/other.txt"));
  const project = join(folder.path, "game");
  symlinkSync("../game-2", join(project, "out"));
  symlinkSync("../game-2/other.txt", join(project, "out.txt"));
  symlinkSync("src", join(project, "in"));
  for (const path of ["../game-2/other.txt", "../none", join(folder.path, "game-2"), "out/other.txt", "out.txt"]) {
    await assert.rejects(resolveInProject(project, path), /fileOutsideProject/, path);
  }
  for (const path of ["in/a.txt", "src/../src/a.txt", join(project, "src/a.txt")]) {
    assert.equal((await resolveInProject(project, path)).relative, "src/a.txt");
  }
  await assert.rejects(resolveInProject(project, "a\0b"), /fileNotFound/);
  assert.deepEqual(await filesOf(project), ["..b.txt", "src/a.txt"]);
  assert.deepEqual((await new ProjectTree(project).list("")).map(({ name }) => name), ["in", "src", "..b.txt"]);
});

Deno.test("an attachment is read as text, lines or an image, or refused with the cause", async () => {
  using folder = folderWith({
    "敵.cs": "\uFEFFone\r\n二\r\nthree\r\n",
    "icon.PNG": new Uint8Array([137, 80, 0]),
    "game.dll": new Uint8Array([77, 90, 0]),
    "sjis.cs": new Uint8Array([0x93, 0x47, 0x82, 0xcc]),
    "Big.unity": "row\n".repeat(LIMITS.textAttachmentBytes / 2),
  });
  const read = (path: string, lines?: [number, number]) =>
    readAttachment(folder.path, { kind: "path", label: "", path, lines });
  assert.deepEqual(await read("敵.cs"), { kind: "text", label: "敵.cs", text: "one\n二\nthree\n" });
  assert.deepEqual(await read("敵.cs", [2, 9]), { kind: "text", label: "敵.cs:2-3", text: "二\nthree" });
  assert.deepEqual(await read("Big.unity", [7, 7]), { kind: "text", label: "Big.unity:7", text: "row" });
  assert.deepEqual(await read("icon.PNG"), {
    kind: "image",
    label: "icon.PNG",
    mediaType: "image/png",
    base64: "iVAA",
  });
  await assert.rejects(read("敵.cs", [4, 5]), /fileLinesOutOfRange/);
  await assert.rejects(read("Big.unity"), /fileTooLarge/);
  for (const name of ["game.dll", "sjis.cs"]) await assert.rejects(read(name), /fileNotText/);
  await assert.rejects(read("."), /fileNotRegular/);
});

Deno.test("ignore files count without git: nested, negated, with a BOM and CRLF", async () => {
  using folder = folderWith({
    ".gitignore": "\uFEFF*.log\r\n# built\r\n\r\n/out/\r\n出力/\r\n",
    "src/.gitignore": "!keep.log\n/local.txt",
    ...empty("a.log", "out/a", "出力/a", "local.txt", "src/keep.log", "src/b.log", "src/local.txt", "src/out/a"),
  });
  assert.deepEqual(await filesOf(folder.path), [
    ".gitignore",
    "local.txt",
    "src/.gitignore",
    "src/keep.log",
    "src/out/a",
  ]);
  const listed = await new ProjectTree(folder.path).list("src");
  assert.deepEqual(listed.map(({ name }) => name), ["out", ".gitignore", "keep.log"]);
});

posixTest("POSIX file names", "the files are those that git lists", async () => {
  using folder = folderWith({
    ".gitignore": "out/\nIcon\r\r\n/only/*\n!/only/*/\n\\#a\n**/deep/*.tmp \n",
    "src/.gitignore": "!out/",
    "old/.gitignore": "a\rb\r",
    ...empty("out/a", "src/out/a", "lib/out", "Icon/a", "only/a", "only/b/c", "#a", "x/deep/a.tmp", "old/a", "old/b"),
  });
  const git = (...args: string[]) => run("git", args, { cwd: folder.path, env: { PATH: Deno.env.get("PATH") } });
  await git("init");
  const { stdout } = await git("ls-files", "--others", "--exclude-standard");
  assert.deepEqual(await filesOf(folder.path), stdout.trim().split("\n").sort());
  assert.equal((await new ProjectTree(folder.path).files(3)).length, 3);
});

Deno.test("a repository's rules reach a project in its subfolder, unless they ignore that whole folder", async () => {
  using folder = folderWith({
    ".gitignore": "/app/dist\nscratch/",
    ".git/info/exclude": "*.mine",
    ...empty("app/dist/a", "app/a.mine", "app/main.ts", "scratch/note.txt"),
  });
  assert.deepEqual(await filesOf(join(folder.path, "app")), ["main.ts"]);
  assert.deepEqual(await filesOf(join(folder.path, "scratch")), ["note.txt"]);
});

Deno.test("what Unity generates is left out, in a Unity project only", async () => {
  const kept = ["Assets/A.cs", "Assets/Library/Book.cs"];
  const generated = ["Assets/A.cs.meta", "Game.csproj", "Library/a", "Temp/a", "obj/a"];
  using folder = folderWith(empty(...kept, ...generated));
  assert.deepEqual(await filesOf(folder.path, folder.path), kept);
  assert.deepEqual(await filesOf(join(folder.path, "Assets"), folder.path), ["A.cs", "Library/Book.cs"]);
  assert.deepEqual(await filesOf(folder.path), [...kept, ...generated].sort());
});

Deno.test("search is fuzzy, puts file names first, and finds new files", async () => {
  using folder = folderWith(empty("player/notes.md", "src/deep/PlayerController.cs", "敵/ドア.cs".normalize("NFD")));
  const files = new FileSearch(new ProjectTree(folder.path));
  assert.deepEqual(await files.search("plctl"), ["src/deep/PlayerController.cs"]);
  assert.deepEqual(await files.search("deep\\PLAYER"), ["src/deep/PlayerController.cs"]);
  assert.deepEqual(await files.search("ドア"), ["敵/ドア.cs".normalize("NFD")]);
  assert.deepEqual(await files.search("(.*"), []);
  write(join(folder.path, "src/deep/er/Player.cs"), "");
  await until(async () => (await files.search("player"))[0] === "src/deep/er/Player.cs");
  files.close();
});

Deno.test("search finds the one right file among 100,000 that also match", async () => {
  const paths = Array.from(
    { length: 100_000 },
    (_, index) => `docs/old/${index % 2 ? "readme" : "doorway"}${index}.cs`,
  );
  const wanted = "Assets/Scripts/Gameplay/Interactions/Door.cs";
  const files = new FileSearch({ files: () => Promise.resolve([...paths, wanted]) } as ProjectTree);
  assert.equal((await files.search("door"))[0], wanted);
  assert.equal((await files.search("readme99999"))[0], "docs/old/readme99999.cs");
  files.close();
});

Deno.test("the editor's command is split before the file is filled in", () => {
  const file = "/my game/$(x); {line} $&.cs";
  const split = (command: string) => editorArguments(command, { file, line: 7, project: "/my game" });
  assert.deepEqual(split("code --goto {file}:{line}"), ["code", "--goto", `${file}:7`]);
  assert.deepEqual(split(String.raw`"C:\Program Files\Rider\rider64.exe" --line {line}`), [
    String.raw`C:\Program Files\Rider\rider64.exe`,
    "--line",
    "7",
    file,
  ]);
  assert.deepEqual(split(String.raw`C:\Tools\edit.exe $HOME '{project}' {File}`), [
    String.raw`C:\Tools\edit.exe`,
    "$HOME",
    "/my game",
    file,
  ]);
  assert.throws(() => split("code {file} | cat"), /editorCommandNeedsShell/);
});

Deno.test("browsers with app windows are looked for where each system installs them", () => {
  assert.ok(appBrowsers({}, "darwin").includes("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"));
  assert.deepEqual(appBrowsers({ "PROGRAMFILES(X86)": "/x86" }, "windows"), [
    join("/x86/Google/Chrome/Application/chrome.exe"),
    join("/x86/Microsoft/Edge/Application/msedge.exe"),
  ]);
});
