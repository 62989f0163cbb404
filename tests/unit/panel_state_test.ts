import assert from "node:assert/strict";
import type { SessionTab } from "../../host/protocol/session.ts";
import { resolveLanguage } from "../../panel/state/language.ts";
import { attentionBetween, successorTab } from "../../panel/state/tabs.ts";

const tab = (id: string, activity: SessionTab["activity"] = "idle") => ({ id, title: id, activity, unread: false });

Deno.test("resolveLanguage follows the first system language that the panel speaks, unless one is chosen", () => {
  assert.equal(resolveLanguage("auto", ["fr-FR", "ja-JP", "en"]), "ja");
  assert.equal(resolveLanguage("auto", ["en-GB", "ja"]), "en");
  assert.equal(resolveLanguage("auto", ["jam"]), "en");
  assert.equal(resolveLanguage("en", ["ja"]), "en");
});

Deno.test("attentionBetween names the sessions that began to wait or finished, once", () => {
  const before = [
    tab("a", "running"),
    tab("b", "running"),
    tab("c", "waiting"),
    tab("d", "waiting"),
    tab("e", "running"),
  ];
  const after = [tab("a", "waiting"), tab("b"), tab("c", "waiting"), tab("d", "running"), tab("f")];
  const attentions = attentionBetween(before, after).map(({ sessionId, reason }) => [sessionId, reason]);
  assert.deepEqual(attentions, [["a", "waiting"], ["b", "finished"]]);
});

Deno.test("successorTab is the closed tab's right neighbour, else its left one", () => {
  const [a, b, c] = [tab("a"), tab("b"), tab("c")];
  assert.equal(successorTab([a, b, c], [b, c], "a"), b);
  assert.equal(successorTab([a, b, c], [a, b], "c"), b);
  assert.equal(successorTab([a], [], "a"), undefined);
});
