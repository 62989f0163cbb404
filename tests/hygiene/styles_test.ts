import assert from "node:assert/strict";
import axe from "axe-core";
import postcss, { type Declaration } from "postcss";
import { type Source, sources } from "./sources.ts";

const TOKENS = "styles/tokens.css";
const sheets = sources("styles", ".css");

function declarations(...files: Source[]) {
  const found: Declaration[] = [];
  for (const { path, text } of files) postcss.parse(text, { from: path }).walkDecls((each) => void found.push(each));
  return found;
}

/** What the rules with exactly that selector declare. */
function declared(path: string, selector: string) {
  const matching = declarations(...sheets.filter((sheet) => sheet.path === path))
    .filter(({ parent }) => parent?.type === "rule" && parent.selectors.includes(selector));
  return Object.fromEntries(matching.map(({ prop, value }) => [prop, value]));
}

/** A hex value, a colour function, or one of the named colours that axe knows. */
function holdsColour(value: string) {
  const words = value.replace(/--[\w-]+|"[^"]*"/g, "").toLowerCase().match(/[a-z-]+/g) ?? [];
  return /#[\da-f]{3,8}\b|\b(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color)\(/i.test(value) ||
    words.some((word) => Object.hasOwn(axe.utils.getStandards().cssColors, word));
}

function luminance(hex: string) {
  const [red, green, blue] = hex.match(/\w\w/g)!.map((pair) => parseInt(pair, 16) / 255)
    .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

Deno.test("a per-type row's fields shrink to 80 px with an ellipsis, and its remove button never does", () => {
  const row = (selector: string) => declared("styles/settings/overrides.css", selector);
  for (const field of [row(".override-name"), row(".override-model")]) {
    assert.deepEqual([field["min-width"], field.overflow, field["text-overflow"]], ["80px", "hidden", "ellipsis"]);
    assert.equal(field.flex.split(" ")[1], "1");
  }
  assert.equal(row(".override-name").flex, "0 1 160px");
  assert.equal(row(".override-remove")["flex-shrink"], "0");
});

Deno.test("the layout never shrinks a permission card", () => {
  assert.equal(declared("styles/chat/chat.css", "dock-approvals")["flex-shrink"], "0");
});

Deno.test("no colour is written outside the tokens", () => {
  assert.deepEqual(["#fff", "1px solid Red", "rgb(0 0 0)", "var(--dock-ansi-red)", "transparent"].map(holdsColour), [
    true,
    true,
    true,
    false,
    false,
  ]);
  const outside = declarations(...sheets.filter(({ path }) => path !== TOKENS)).filter(({ value }) =>
    holdsColour(value)
  );
  assert.deepEqual(outside.map((each) => `${each.source?.input.file}: ${each}`), []);
});

Deno.test("every token that is used is defined", () => {
  const all = declarations(...sheets);
  const defined = new Set(all.map(({ prop }) => prop));
  const used = all.flatMap(({ value }) => value.match(/(?<=var\()--dock-[\w-]+(?=\))/g) ?? []);
  assert.ok(used.length > 100);
  assert.deepEqual(used.filter((name) => !defined.has(name)), []);
});

Deno.test("text colours pass WCAG AA on the surfaces that they are meant for, in both themes", () => {
  const colours = Object.entries(declared(TOKENS, ":host")).map(([name, value]) => ({
    name: name.replace("--dock-", ""),
    hexes: value.match(/#\w{6}/g)!,
  }));
  const named = (pattern: RegExp) => colours.filter(({ name }) => pattern.test(name));
  const faults = [
    [/^(text(-\w+)?|link|accent|error|warning|success)$/, /^(window|toolbar|titlebar|box|field|row-hover|code)$/],
    [/^(syntax|ansi)-/, /^code$/],
    [/^(syntax-.*|text)$/, /^diff-/],
    [/^text-strong$/, /^(match|word-\w+|popup(-hover)?|button(-hover|-pressed)?)$/],
    [/^selection-text$/, /^selection(-hover)?$/],
  ].flatMap(([texts, surfaces]) => {
    assert.ok(named(texts).length > 0 && named(surfaces).length > 0);
    return named(texts).flatMap((text) =>
      named(surfaces).flatMap((surface) =>
        ["light", "dark"].flatMap((theme, index) => {
          const pair = [text, surface].map(({ hexes }) => luminance(hexes[index]) + 0.05);
          const ratio = Math.max(...pair) / Math.min(...pair);
          return ratio >= 4.5 ? [] : `${text.name} on ${surface.name}, ${theme}: ${ratio.toFixed(2)}`;
        })
      )
    );
  });
  assert.deepEqual(faults, []);
});
