import assert from "node:assert/strict";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { type Source, sources, visit } from "./sources.ts";

function leaves(node: unknown, path = ""): [string, unknown][] {
  if (typeof node !== "object") return [[path, node]];
  return Object.entries(node!).flatMap(([key, value]) => leaves(value, path ? `${path}.${key}` : key));
}

/** A phrase's kind and, for a function, which of its arguments change what it says. */
function shape([path, phrase]: [string, unknown]) {
  if (typeof phrase !== "function") return `${path}: ${phrase === "" ? "empty" : typeof phrase}`;
  const args = Array.from({ length: phrase.length }, (_, index) => String(101 + index));
  return `${path}(${args.map((_, index) => phrase(...args) !== phrase(...args.with(index, "")))})`;
}

const WORDS = /\p{L}{2}|\p{Script=Han}/u;
const SPOKEN_NAME = /^(label|title|placeholder|alt|aria-label|closeLabel|fieldLabel|accept)$/;
const TAG = /<(?:"[^"]*"|[^">])*>/g;

/** Words that a person would read or hear, written in a template or handed to a control. */
function literalStrings(file: Source) {
  const found: string[] = [];
  const check = (text: unknown) => typeof text === "string" && WORDS.test(text) && found.push(text.trim());
  const checkValue = (node?: Deno.lint.Node) => {
    if (node?.type === "Literal") check(node.value);
    if (node?.type === "TemplateLiteral") node.quasis.forEach(({ raw }) => check(raw));
    if (node?.type === "ConditionalExpression") [node.consequent, node.alternate].forEach(checkValue);
    if (node?.type === "LogicalExpression") checkValue(node.right);
  };
  visit(file, {
    TaggedTemplateExpression({ tag, quasi }) {
      if (tag.type !== "Identifier" || tag.name !== "html") return;
      let markup = "";
      quasi.quasis.forEach(({ raw }, index) => {
        markup += raw;
        if (!markup.replace(TAG, "").includes("<")) checkValue(quasi.expressions[index]);
        markup += "…";
      });
      markup.replace(/&\w+;/g, "").split(TAG).forEach(check);
      for (const [, name, value] of markup.matchAll(/([\w-]+)="([^"]*)"/g)) if (SPOKEN_NAME.test(name)) check(value);
    },
    Property({ key, value }) {
      if (key.type === "Identifier" && SPOKEN_NAME.test(key.name)) checkValue(value);
    },
    CallExpression({ callee, arguments: args }) {
      if (callee.type !== "Identifier") return;
      if (["hint", "badge", "field"].includes(callee.name)) checkValue(args[0]);
      if (callee.name === "helpBox") checkValue(args[1]);
    },
  });
  return found;
}

Deno.test("English and Japanese have the same keys, and use the same arguments", () => {
  assert.deepEqual(leaves(ja).map(shape).sort(), leaves(en).map(shape).sort());
});

Deno.test("no English sentence is left in the Japanese", () => {
  const untranslated = leaves(ja).filter(([, phrase]) => {
    const text = String(typeof phrase === "function" ? phrase(...Array(phrase.length).fill("1")) : phrase);
    return /([a-z]+ ){3}/i.test(text) && !/[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u.test(text);
  });
  assert.deepEqual(untranslated, []);
});

Deno.test("the panel holds no literal UI string", () => {
  const sample = 'html`<b class="x" title="Tip">Hi ${a ? "Yes" : t.no}</b>`; button({ label: "Go" }); hint("Note");';
  assert.deepEqual(literalStrings({ path: "sample.ts", text: sample }).sort(), ["Go", "Hi …", "Note", "Tip", "Yes"]);
  const found = sources("panel", ".ts").flatMap((file) => literalStrings(file).map((text) => `${file.path}: ${text}`));
  assert.deepEqual(found, []);
});
