import assert from "node:assert/strict";
import { matchSpans } from "../../panel/state/match_spans.ts";

const marked = (query, text) => matchSpans(query, text).map((span) => text.slice(...span));

Deno.test("matchSpans gives each match as it is written, in any letter case, width and spacing", () => {
  assert.deepEqual(marked("ジャンプ", "大ｼﾞｬﾝﾌﾟとジャンプ"), ["ｼﾞｬﾝﾌﾟ", "ジャンプ"]);
  assert.deepEqual(marked("ｅｒｒｏｒ　CS", "an Error   cs0103"), ["Error   cs"]);
  assert.deepEqual(marked("f(a.b)", "f(axb) f(a.b)"), ["f(a.b)"]);
  assert.deepEqual(marked("", "anything"), []);
});
