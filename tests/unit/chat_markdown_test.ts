import assert from "node:assert/strict";
import fc from "fast-check";
import { BlockStream } from "../../panel/chat/markdown/block_stream.ts";
import { lexBlocks } from "../../panel/chat/markdown/lex.ts";
import { fileInCode, fileInLink, projectRelative, splitAtFiles, webAddress } from "../../panel/chat/markdown/links.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const LONG = {
  paragraphs: lines(400, (n) => `Paragraph **${n}** of the reply.\n`),
  "one paragraph": "Intro\n\n" + "Some **bold** words, a_b [1] and `code` in a [link](a.md). ".repeat(100),
  "plain words": "word ".repeat(1200),
  Japanese: "扉が**開く**のを待つ。".repeat(500),
  "lines with no gap": lines(400, (n) => `Line *${n}* of the reply`),
  code: "```cs\n" + lines(400, (n) => n % 7 ? `  var value${n} = ${n};` : "") + "\n```",
  list: lines(400, (n) => `${n + 3}. Step ${n}\n   - with a \`detail\``),
  "loose list": lines(400, (n) => `- Point ${n}\n`),
  table: "| a | b |\n|---|--:|\n" + lines(400, (n) => `| row ${n} | *${n}* |`),
};

/** What the renderer reads of the blocks. It draws loose and tight lists alike. */
function drawn(blocks) {
  return JSON.parse(JSON.stringify(blocks, function (key, value) {
    if (key === "raw" || key === "loose" || (key === "text" && this.tokens)) return undefined;
    if (key === "type" && value === "paragraph") return "text";
    return Array.isArray(value) ? value.filter((each) => each?.type !== "space") : value;
  }));
}

function streamed(text, size, onChunk = () => {}) {
  const stream = new BlockStream();
  for (let at = 0; at < text.length; at += size) {
    stream.append(text.slice(at, at + size));
    onChunk(stream);
  }
  return stream.blocks;
}

Deno.test("BlockStream gives the blocks of the whole text, however it is cut", () => {
  const piece = fc.constantFrom(
    ...[
      "# Title",
      "plain *text*",
      "日本語🙂",
      "- a",
      "  - b",
      "1. one",
      "2. two",
      "> quote",
      "```",
      "```js",
      "---",
      "===",
    ],
    ...[
      "| a | b |",
      "|---|---|",
      "    indented",
      "",
      "",
      "<div>",
      "#hash",
      "*open",
      "shut*",
      "`tick",
      "[a",
      "b](c)",
      "_x",
      "y_",
    ],
    ...Object.values(LONG).map((text) => text.slice(0, 1300).trimEnd()),
  );
  const ending = fc.constantFrom("\n", "\r\n");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), ending, fc.integer({ min: 1, max: 90 }), (pieces, end, size) => {
      const text = pieces.join("\n").replaceAll("\n", end);
      assert.deepEqual(drawn(streamed(text, text.length > 500 ? size + 40 : size % 9 + 1)), drawn(lexBlocks(text)));
    }),
    { seed: 5, numRuns: 200 },
  );
});

for (const [name, text] of Object.entries(LONG)) {
  Deno.test(`BlockStream lexes a bounded end of a long reply: ${name}`, () => {
    let longest = 0;
    const blocks = streamed(text, 37, (stream) => longest = Math.max(longest, stream.openLength));
    assert.deepEqual(drawn(blocks), drawn(lexBlocks(text)));
    assert.ok(text.length > 5000 && longest < 1200, `${longest} of ${text.length} characters were open`);
  });
}

Deno.test("bold text and addresses end where a Japanese reader expects", () => {
  const parts = (source) => lexBlocks(source)[0].tokens.map(({ type, text }) => `${type} ${text}`);
  assert.deepEqual(parts("これは**「扉」**と**`Door`**です"), [
    ...["text これは", "strong 「扉」", "text と", "strong `Door`", "text です"],
  ]);
  assert.deepEqual(parts("（https://example.test/設計）を参照"), [
    "text （",
    "link https://example.test/設計",
    "text ）を参照",
  ]);
  assert.deepEqual(parts("2 ** 3 と 4 ** 5"), ["text 2 ** 3 と 4 ** 5"]);
});

Deno.test("only a double tilde strikes", () => {
  const parts = (source) => lexBlocks(source)[0].tokens.map(({ type, text }) => `${type} ${text}`);
  assert.deepEqual(parts("3~5秒、距離は10~20m"), ["text 3~5秒、距離は10~20m"]);
  assert.deepEqual(parts("~a~ and ~~3~5 s~~"), ["text ~a~ and ", "del 3~5 s"]);
});

Deno.test("a Windows path keeps its backslashes, and an escape is still one", () => {
  const parts = (source) => lexBlocks(source)[0].tokens.map(({ text }) => text);
  for (const path of ["Assets\\_Project\\Door.cs:3", "C:\\Users\\me\\.claude", "Assets\\敵\\_Base.cs"]) {
    assert.deepEqual(parts(`See ${path} now`), [`See ${path} now`]);
  }
  assert.equal(parts("max\\_hit\\_points \\*").join(""), "max_hit_points *");
});

Deno.test("text nested too deeply to lex is kept as it is", () => {
  const text = `${">".repeat(20_000)} deep`;
  assert.deepEqual(lexBlocks(text).map((block) => [block.type, block.text]), [["plain", text]]);
});

Deno.test("webAddress passes only addresses that run nothing", () => {
  assert.equal(webAddress("HTTPS://example.test/a"), "https://example.test/a");
  assert.equal(webAddress("mailto:a@example.test"), "mailto:a@example.test");
  for (
    const href of ["javascript:ran=1", " JaVa\tScript:ran=1", "data:text/html,x", "//example.test", "/a", "file:///a"]
  ) {
    assert.equal(webAddress(href), undefined, href);
  }
});

Deno.test("fileInCode tells files from other code", () => {
  assert.deepEqual(fileInCode("src/a.ts:12"), { path: "src/a.ts", line: 12 });
  assert.deepEqual(fileInCode("Assets\\敵\\Slime.cs(22,13)"), { path: "Assets\\敵\\Slime.cs", line: 22 });
  assert.deepEqual(fileInCode("Assets/Boss (old)/Wave (2).cs:7-9"), { path: "Assets/Boss (old)/Wave (2).cs", line: 7 });
  assert.deepEqual(fileInCode("README.md"), { path: "README.md" });
  for (const code of ["player.position", "npm test a/b.ts", "https://a.test/b.js", "1.5", "a.b(3)", "example.com:80"]) {
    assert.equal(fileInCode(code), undefined, code);
  }
});

Deno.test("fileInLink reads relative and file links, and no other scheme", () => {
  assert.deepEqual(fileInLink("docs/My%20Notes.md#L3"), { path: "docs/My Notes.md", line: 3 });
  assert.deepEqual(fileInLink("file:///C:/Game/Door.cs"), { path: "C:/Game/Door.cs" });
  for (const href of ["javascript:window.ran", "//example.test/a.js", "vscode://file/a.md", "#usage", ""]) {
    assert.equal(fileInLink(href), undefined, href);
  }
  assert.deepEqual(fileInLink("docs/chat.md#find"), { path: "docs/chat.md" });
});

Deno.test("any name that a file can have is a link", () => {
  const inProse = ["src/C#Notes.md", "docs/C#/a.md", "src/100%.md", "src/設計メモ.md"];
  for (const path of [...inProse, 'src/say "hi".md', "src/it's R&D, v2!.md", "src/10:30.md", "src/「案」・一.md"]) {
    assert.deepEqual(fileInCode(`${path}:3`), { path, line: 3 });
    for (const href of [path, path.split("/").map(encodeURIComponent).join("/")]) {
      assert.deepEqual(fileInLink(`${href}#L3`), { path, line: 3 });
    }
  }
  for (const path of inProse) assert.deepEqual(splitAtFiles(`See ${path}.`)[1], { text: path, file: { path } });
  for (const path of ["Makefile", "a:b.md", "src/.gitignore"]) assert.deepEqual(fileInLink(path), { path });
  for (const code of ["OUT=a/b.md", 'read("a/b").json', "src/**/*.ts", "$HOME/a.sh"]) {
    assert.equal(fileInCode(code), undefined, code);
  }
});

Deno.test("splitAtFiles finds references in prose and keeps all of the text", () => {
  assert.deepEqual(splitAtFiles("Node.js reads src/a.ts:12. 次にAssets/Door.csを見る"), [
    "Node.js reads ",
    { text: "src/a.ts:12", file: { path: "src/a.ts", line: 12 } },
    ". 次に",
    { text: "Assets/Door.cs", file: { path: "Assets/Door.cs" } },
    "を見る",
  ]);
  assert.deepEqual(splitAtFiles("Assets/ScriptsとAssets/敵/ボス2/Slime.cs(22,13): error"), [
    "Assets/Scriptsと",
    { text: "Assets/敵/ボス2/Slime.cs(22,13)", file: { path: "Assets/敵/ボス2/Slime.cs", line: 22 } },
    ": error",
  ]);
});

Deno.test("projectRelative shortens only paths inside the project", () => {
  assert.equal(projectRelative("/game/Assets/a.cs", "/game"), "Assets/a.cs");
  assert.equal(projectRelative("/game2/a.cs", "/game"), "/game2/a.cs");
});
