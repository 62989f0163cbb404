const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const fence = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

/** Replies that cost a Markdown lexer, a highlighter or the page far more than their length. */
export const COSTLY_REPLIES: Record<string, string> = {
  "quotes of falling depth": lines(30, (n) => `${">".repeat(30 - n)} a`),
  "C# that could all be one type": fence("cs", "a ".repeat(29_000)),
  "code of many colours": fence("json", lines(3000, () => "[1,2,3,4,5,6,7,8,9]")),
  "many code blocks": lines(3000, () => fence("js", "1")),
  "rows that leave out their cells": `${"|a".repeat(1000)}|\n${"|-".repeat(1000)}|\n${lines(3000, () => "a")}`,
  "lists in lists": lines(200, (n) => `${"  ".repeat(n)}- a`),
  "marks that never close": "*a _b [c ".repeat(6000) + "d* e_ f]",
  "nearly an address": `${"/".repeat(30_000)}@ http://a.test${"'".repeat(30_000)}`,
  "a run of spaces": `a${" ".repeat(60_000)}b`,
  "one long address, often": `[a]: https://example.test/${"a".repeat(30_000)}\n\n${"[a]\n\n".repeat(5000)}`,
  "entities and files": "&amp; a/b.ts ".repeat(5000),
  "short paragraphs": "a\n\n".repeat(20_000),
  "one line of Japanese": "扉が開くのを待つ。".repeat(40_000),
};
