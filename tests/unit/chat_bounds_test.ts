import assert from "node:assert/strict";
import fc from "fast-check";
import { Lexer, Tokenizer } from "marked";
import { inertMarkdown } from "../../host/history/inert_markdown.ts";
import { styleOutput } from "../../panel/chat/content/ansi.ts";
import { diffLines, sideBySide } from "../../panel/chat/content/diff_lines.ts";
import { paint } from "../../panel/chat/content/diff_paint.ts";
import { tokenize, tokensInWindows } from "../../panel/chat/content/highlight.ts";
import { pieces } from "../../panel/chat/content/pieces.ts";
import { BlockStream } from "../../panel/chat/markdown/block_stream.ts";
import { lexBlocks } from "../../panel/chat/markdown/lex.ts";
import { splitAtFiles } from "../../panel/chat/markdown/links.ts";
import { COSTLY_REPLIES } from "../support/costly_texts.ts";

/** Texts of a few parts, each a short pattern said many times, or a little more or less often on each line. */
function repetitive(...atoms: string[]) {
  const pattern = fc.array(fc.constantFrom(...atoms), { minLength: 1, maxLength: 3 }).map((each) => each.join(""));
  const run = fc.tuple(pattern, fc.constantFrom(1, 40, 900, 9000)).map(([text, times]) => text.repeat(times));
  const stairs = fc.tuple(pattern, fc.boolean()).map(([text, falls]) =>
    Array.from({ length: 40 }, (_, n) => `${text.repeat(falls ? 40 - n : n)} a\n`).join("")
  );
  return fc.array(fc.oneof(run, stairs), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
}

const markdown = repetitive(
  ...["*", "**", "_", "~~", "`", "```\n", "[", "](b)", "<b>", ">", "> ", "- ", "1. ", "|", "|-", "# ", "\\", "&lt;"],
  ...["\n", "\n\n", " ", "a", "扉", "a/b.ts ", "http://a.test "],
);

/** Counts inside marked itself, so apart from the meter. It stops what would otherwise never end. */
function withinBounds<Result>(passes: number, action: () => Result): Result {
  let [calls, characters] = [0, 0];
  const isWithin = () => calls <= passes * 20_000 && characters <= passes * 1_500_000;
  const steps = [[Lexer, "blockTokens"], [Lexer, "inlineTokens"], [Lexer, "inline"], [Tokenizer, "blockquote"]];
  const undo = steps.map(([{ prototype }, name]) => {
    const original = prototype[name];
    prototype[name] = function (source, ...rest) {
      calls++;
      if (name.endsWith("Tokens")) characters += source.length;
      assert.ok(isWithin());
      return original.call(this, source, ...rest);
    };
    return () => prototype[name] = original;
  });
  try {
    return action();
  } finally {
    for (const each of undo) each();
    assert.ok(isWithin(), `${calls} calls on ${characters} characters`);
  }
}

function elementsIn(tokens): number {
  return tokens.reduce((sum, token) => {
    const within = token.tokens ?? token.items ?? [];
    const links = token.type === "text" && !token.tokens ? (splitAtFiles(token.text).length - 1) / 2 : 0;
    const cells = token.type === "table" ? [token.header, ...token.rows].flat() : [];
    return sum + (token.type === "code" ? 6 : 1) + links + elementsIn(within) + elementsIn(cells);
  }, 0);
}

function assertBounded(text: string) {
  const whole = withinBounds(1, () => lexBlocks(`${text}\n\nEnd`));
  assert.ok(elementsIn(whole) <= 6001, `${elementsIn(whole)} elements`);
  assert.match(whole.at(-1).raw, /End$/);

  const stream = new BlockStream();
  const size = Math.ceil(text.length / 5);
  for (let at = 0; at < text.length; at += size) withinBounds(3, () => stream.append(text.slice(at, at + size)));
  stream.append("\n\nEnd");
  assert.ok(elementsIn(stream.blocks) <= 6001, `${elementsIn(stream.blocks)} elements, streamed`);
  assert.match(stream.blocks.at(-1).text, /End$/);

  assert.match(withinBounds(2, () => inertMarkdown(`${text}\n\n[End]`)), /\[End\]/);
}

Deno.test("any reply is lexed, streamed and exported with bounded work and elements, to its end", () => {
  Object.values(COSTLY_REPLIES).forEach(assertBounded);
  fc.assert(fc.property(markdown, assertBounded), { seed: 14, numRuns: 40, endOnFailure: true });
});

Deno.test("what comes before a costly part keeps its format, and the rest is as written", () => {
  for (const name of ["quotes of falling depth", "rows that leave out their cells", "a run of spaces"]) {
    const rest = `${COSTLY_REPLIES[name]}\n\n**After**`;
    const [before, plain, ...others] = lexBlocks(`**Before**\n\n${rest}`);
    assert.deepEqual([before.tokens[0].type, plain.type, others], ["strong", "plain", []], name);
    assert.ok(plain.text === rest, name);
  }
  assert.equal(inertMarkdown(`${"*a ".repeat(9000)}<b>`).slice(0, 4), "```\n");
});

Deno.test("a long ordinary reply is formatted whole", () => {
  const section = "## Door\n\nThe **door** in `Door.cs` opens _late_. ".concat(
    "It waits for the hinge to settle. ".repeat(8),
    "\n\n- One\n  - Two\n\n> Note\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```cs\n",
    "door.Open();\n".repeat(20),
    "```\n\n",
  );
  assert.equal(lexBlocks(section.repeat(50)).filter(({ type }) => type === "table").length, 50);
});

const code = repetitive("a ", "1,", "\n", '"', "/*", "*/", "(", "<", "`", "if ", "🙂");
const joined = (stretches) => stretches.map(({ text }) => text).join("");

Deno.test("a grammar reads any code in short windows, a bounded number of them, and all of it shows", async () => {
  await fc.assert(
    fc.asyncProperty(code, async (text) => {
      const windows: string[] = [];
      const tokens = await tokensInWindows(text, (window) => {
        windows.push(window);
        return window.split(/(?<=[\n,])/).map((text) => ({ text }));
      });
      assert.ok(windows.length <= 80 && windows.every(({ length }) => length <= 1500) && tokens.length <= 8000);
      assert.ok(joined(tokens) === text);
    }),
    { seed: 14, numRuns: 25, endOnFailure: true },
  );
});

Deno.test("colours carry across windows, through a comment longer than one", async () => {
  const comment = `/*\n${"if it is\n".repeat(400)}*/`;
  const text = `${'if (a) return "b";\n/* c\nif */\n'.repeat(200)}${comment}\nreturn;`;
  const tokens = await tokenize(text, "cs");
  const coloured = (name) => joined(tokens.filter((token) => token.class === `syntax-${name}`));
  assert.equal(joined(tokens), text);
  assert.equal(coloured("keyword"), `${"ifreturn".repeat(200)}return`);
  assert.equal(coloured("comment"), "/* c\nif */".repeat(200) + comment);
});

Deno.test("a diff gets a bounded number of colours and marks", async () => {
  const side = (sign, word) => Array.from({ length: 300 }, () => sign + `${word}, 1, 2, `.repeat(10));
  const lines = diffLines([{ oldStart: 1, newStart: 1, lines: [...side("-", "a"), ...side("+", "b")] }]);
  const stretches = [...(await paint(lines, sideBySide(lines), "a.ts")).values()].flat().length;
  assert.ok(stretches > 1000 && stretches <= 3000, `${stretches}`);
});

Deno.test("any output has a bounded number of styles, and loses only its codes", () => {
  const output = repetitive("\x1b[1m", "\x1b[31m", "\x1b[0m", "\x1b[1;3;4;38;5;9m", "\x1b[2K", "a", "\n");
  fc.assert(
    fc.property(output, (text) => {
      const styled = styleOutput(text);
      assert.ok(styled.length <= 2002 && styled.every(({ classes }) => classes.length < 40));
      // deno-lint-ignore no-control-regex
      assert.ok(joined(styled) === text.replace(/\x1b\[[\d;]*[mK]/g, ""));
    }),
    { seed: 14, numRuns: 40, endOnFailure: true },
  );
});

Deno.test("any text is laid out in few pieces of bounded size, with no character cut", () => {
  fc.assert(
    fc.property(code, (text) => {
      const all = pieces(text);
      assert.ok(all.join("") === text && all.length <= 2 + text.length / 2000);
      assert.ok(all.every((piece) => piece.length <= 10_000 && piece.isWellFormed()));
    }),
    { seed: 14, numRuns: 100, endOnFailure: true },
  );
});
