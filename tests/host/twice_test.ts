import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { connect } from "node:net";
import { panelFile } from "../../host/editor/running_panel.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { Scratch, until } from "../support/scratch.ts";

/** Writes a message and the socket's closing frame in one packet, so that no reply can come between them. */
async function sendAndDrop(dock: Dock, message: object) {
  const { host, port, search } = new URL(dock.url);
  const socket = connect(Number(port), "127.0.0.1");
  const headers = `Host: ${host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13`;
  socket.write(`GET /ws${search} HTTP/1.1\r\n${headers}\r\nSec-WebSocket-Key: ${btoa("0123456789abcdef")}\r\n\r\n`);
  await once(socket, "data");
  const text = Buffer.from(JSON.stringify(message));
  const noMask = [0, 0, 0, 0];
  socket.end(
    Buffer.from([0x81, 0xfe, text.length >> 8, text.length & 0xff, ...noMask, ...text, 0x88, 0x80, ...noMask]),
  );
  await once(socket, "close");
}

Deno.test("a fork that is sent again after its socket dropped is made once, with a key or without", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const watcher = await dock.connect();
  const session = await watcher.session();
  await session.turn("hello");
  const tabs = () => watcher.state.tabs.map(({ id }) => id);
  const ask = async (message: object) => {
    const client = await dock.connect();
    client.socket.send(JSON.stringify(message));
    return await until(() => client.messages.find(({ type }) => type === "reply" || type === "failure"));
  };

  for (const key of [undefined, "first key"]) {
    const before = tabs();
    const fork = { id: 7, key, command: "session.fork", args: { sessionId: session.id } };
    await sendAndDrop(dock, fork);
    const { result } = await ask(fork);
    await watcher.call("session.seen", { sessionId: session.id });
    assert.deepEqual(tabs().filter((id) => !before.includes(id)), [result.sessionId]);
    // Once its reply has gone out, only a key tells a repeat from another page's own message.
    assert.equal((await ask(fork)).result.sessionId === result.sessionId, key !== undefined);
  }

  const open = { id: 1, key: "second key", command: "session.open", args: { sessionId: session.id } };
  const { length } = (await ask(open)).result.view.items;
  await session.turn("more");
  assert.equal((await ask(open)).result.view.items.length, length + 2);
  assert.equal((await ask({ ...open, key: 5 })).problem.code, "badMessage");
});

Deno.test("two launches at once give one host, and a suspended one is named and not replaced", async () => {
  using scratch = new Scratch();
  const [one, other] = await Promise.all([Dock.start(scratch), Dock.start(scratch)]);
  await using _one = one;
  await using _other = other;
  assert.equal(one.url, other.url);
  const host = await Promise.race([one.closed.then(() => other), other.closed.then(() => one)]);

  const { pid } = JSON.parse(Deno.readTextFileSync(panelFile(scratch, "json")));
  Deno.kill(pid, "SIGSTOP");
  const refused = await Promise.all([["--no-open"], ["send", "--text", "a"]].map((args) => runCommand(scratch, args)))
    .finally(() => Deno.kill(pid, "SIGCONT"));
  for (const { code, stderr } of refused) {
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`process ${pid}, but does not answer`));
  }
  assert.equal((await runCommand(scratch, ["--no-open", "--json"])).last.url, host.url);
});
