import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { pack, run } from "../support/packed.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const HOSTILE_CSS = `
  html { font-size: 40px; --dock-window: red; --dock-text: red; }
  body, body * { color: red !important; font: italic 30px/3 serif !important; letter-spacing: 9px; direction: rtl;
    text-transform: uppercase; text-align: center; white-space: pre; }
  button, textarea, select, dock-panel, dock-chat, .toolbar { display: none !important; }`;

/** Serves a folder as a plain web server would. A sandboxed frame has no origin, so its modules need CORS. */
function serveFolder(folder: string) {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = join(folder, new URL(url).pathname);
    if (!existsSync(path)) return new Response(null, { status: 404 });
    const type = path.endsWith(".js") ? "text/javascript" : "text/html; charset=utf-8";
    return new Response(readFileSync(path), { headers: { "content-type": type, "access-control-allow-origin": "*" } });
  });
}

const composer = (scope: Page | Locator | FrameLocator) =>
  scope.getByRole("textbox", { name: /^(Message|メッセージ)$/ });

async function converse(scope: Page | Locator | FrameLocator, text: string, reply = `Heard: ${text}`) {
  await composer(scope).fill(text);
  await composer(scope).press("Enter");
  await scope.getByText(reply, { exact: true }).waitFor();
}

Deno.test("a plain page embeds the packed elements", async (t) => {
  using scratch = new Scratch(({ prompt }) => ({ text: `Heard: ${prompt}` }));
  write(join(scratch.project, "src/door.ts"), "const a = 1;\nconst hinge = 2;\n");
  await run("tar", ["-xzf", await pack(scratch.root)], { cwd: scratch.root });
  const site = join(scratch.root, "package");
  const { exports } = JSON.parse(readFileSync(join(site, "package.json"), "utf8"));
  const [elements, relay] = [exports["."].default, exports["./relay"].default];
  await using server = serveFolder(site);
  const origin = `http://127.0.0.1:${server.addr.port}`;
  await using dock = await Dock.start(scratch, ["--allow-origin", origin]);
  await using browser = await TestBrowser.launch();

  function open(name: string, body: string, from = origin) {
    write(join(site, name), `<!DOCTYPE html><style>agent-dock, iframe { height: 600px; width: 400px }</style>${body}`);
    return browser.open(`${from}/${name}`, { width: 1300 });
  }
  const script = `<script type="module" src="${elements}"></script>`;

  await t.step("over a WebSocket: context goes in, events come out, and a moved element keeps its state", async () => {
    const page = await open(
      "socket.html",
      `${script}<agent-dock url="${dock.socketUrl}"></agent-dock><aside></aside><script type="module">
        const dock = window.dock = document.querySelector("agent-dock");
        window.heard = [];
        for (const type of ["open-file", "attention"]) {
          document.addEventListener(type, (event) => (event.preventDefault(), heard.push([type, event.detail])));
        }
        dock.addContext({ label: "Selection", text: "<b>扉</b>" });
        dock.addContext({ label: "The hinge", path: "src/door.ts", lines: [2, 2] });
      </script>`,
    );
    await page.getByText("The hinge").waitFor();
    await composer(page).fill("see `src/door.ts:2`");
    await composer(page).press("Enter");
    const sent = JSON.stringify((await scratch.request("see `src")).body.messages);
    assert.ok(sent.includes("<b>扉</b>") && sent.includes("const hinge") && !sent.includes("const a"));
    await page.waitForFunction("heard.length === 1");
    await page.getByRole("link", { name: "src/door.ts:2" }).last().click();
    const [attention, opened] = await page.evaluate<[string, { reason?: string }][]>("heard");
    assert.deepEqual([attention![0], attention![1].reason], ["attention", "finished"]);
    assert.deepEqual(opened, ["open-file", { path: "src/door.ts", line: 2 }]);
    await assert.rejects(page.evaluate("dock.addContext({ label: 'x' })"), /"text" or "path"/);

    await converse(page, "a line\n\n".repeat(60) + "the end", "the end");
    const lastLine = page.getByText("the end", { exact: true });
    let sockets = 0;
    page.on("websocket", () => sockets++);
    await composer(page).fill("下書き");
    await page.evaluate("document.querySelector('aside').append(dock)");
    assert.equal(await composer(page.locator("aside")).inputValue(), "下書き");
    await until(
      async () => {
        const [line, box] = [await lastLine.boundingBox(), await composer(page).boundingBox()];
        return line && line.y < box!.y;
      },
      "the conversation to stay at its end",
    );
    await converse(page, "after the move");
    assert.equal(sockets, 0);
    await page.evaluate("dock.remove()");
    await page.evaluate("document.body.append(dock)");
    await converse(page, "after a while away");
    await page.close();
  });

  await t.step("two panels and the settings share a page and a MessagePort, each in its own look", async () => {
    const page = await open(
      "port.html",
      `<script>delete Crypto.prototype.randomUUID /* as outside a secure context */</script>
      <style>agent-dock { display: inline-block } #two { --agent-dock-window: rgb(1, 2, 3) }</style>
      <agent-dock id="one" theme="light"></agent-dock><agent-dock id="two" language="ja"></agent-dock>
      <agent-dock-settings></agent-dock-settings><script type="module">
        import { relay } from "${relay}";
        const { port1, port2 } = new MessageChannel();
        for (const each of document.querySelectorAll("agent-dock, agent-dock-settings")) each.port = port2;
        await import("${elements}");
        window.startRelay = () => window.stopRelay = relay(port1, "${dock.url}");
        startRelay();
      </script>`,
    );
    const [one, two] = [page.locator("#one"), page.locator("#two")];
    await two.getByRole("button", { name: "設定", exact: true }).waitFor();
    await one.getByRole("button", { name: "New session" }).click();
    await one.getByRole("tab").nth(1).waitFor();
    await converse(one, "only in the first");
    assert.equal(await two.getByText("Heard: only in the first").count(), 0);
    const background = (scope: Locator) =>
      scope.locator("dock-panel").evaluate((panel) => getComputedStyle(panel).backgroundColor);
    assert.deepEqual([await background(one), await background(two)], ["rgb(200, 200, 200)", "rgb(1, 2, 3)"]);

    await page.evaluate("stopRelay(); void startRelay()");
    await page.locator("agent-dock-settings").getByRole("combobox", { name: "Default model" }).selectOption("haiku");
    const settingsFile = join(scratch.dataDir, "settings.json");
    await until(() => existsSync(settingsFile) && readFileSync(settingsFile, "utf8").includes("haiku"));
    await page.close();
  });

  await t.step("hostile global CSS changes nothing inside, and nothing leaks out", async () => {
    const page = await open("hostile.html", `<agent-dock url="${dock.url}"></agent-dock>`);
    const outside = () =>
      page.evaluate(() => [
        Object.getOwnPropertyNames(globalThis).filter((name) => !name.startsWith("__playwright")),
        document.styleSheets.length + document.adoptedStyleSheets.length,
        document.querySelectorAll("*").length,
        document.title,
      ]);
    const before = await outside();
    await page.evaluate(`import("${elements}").then(() => {})`);
    await converse(page, "under any style");
    await page.getByRole("button", { name: "Send", exact: true }).waitFor();
    assert.deepEqual(await outside(), before);

    const looks = () =>
      Promise.all(
        [composer(page), page.getByRole("tab").first(), page.getByText("Heard: under any")].map((part) =>
          part.evaluate((element) => {
            const style = getComputedStyle(element);
            const names = [
              "color",
              "font",
              "letter-spacing",
              "direction",
              "text-transform",
              "text-align",
              "white-space",
            ];
            return [...names.map((name) => style.getPropertyValue(name)), element.clientWidth];
          })
        ),
      );
    const clean = await looks();
    await page.addStyleTag({ content: HOSTILE_CSS });
    assert.deepEqual(await looks(), clean);
    await page.close();
  });

  await t.step("in a sandboxed frame that may open no socket, over postMessage", async () => {
    write(
      join(site, "frame.html"),
      `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src ${origin}">
      <agent-dock></agent-dock><script type="module" src="frame.js"></script>`,
    );
    const bridge = (target: string) =>
      `{ postMessage: (message) => ${target}.postMessage(message, "*"),
         addEventListener: addEventListener.bind(window), removeEventListener: removeEventListener.bind(window) }`;
    write(
      join(site, "frame.js"),
      `import "${elements}";
      Object.assign(document.querySelector("agent-dock"), { port: ${bridge("parent")} }).style.height = "560px";`,
    );
    const page = await open(
      "sandbox.html",
      `<iframe sandbox="allow-scripts" src="frame.html"></iframe><script type="module">
        import { relay } from "${relay}";
        relay(${bridge("frames[0]")}, "${dock.url}");
      </script>`,
    );
    await converse(page.frameLocator("iframe"), "from the sandbox");
    await page.close();
  });

  await t.step("an origin that the host was not started with is refused", async () => {
    await using other = serveFolder(site);
    const body = `${script}<agent-dock url="${dock.url}"></agent-dock>`;
    const page = await open("other.html", body, `http://127.0.0.1:${other.addr.port}`);
    await page.waitForEvent("console", (message) => message.text().includes("403"));
    assert.equal(await composer(page).count(), 0);
    await page.close();
  });

  await t.step("the type declarations serve an embedder", async () => {
    const user = join(site, "user.ts");
    const check = (code: string) => {
      const types = exports["."].types;
      write(user, `/// <reference lib="dom" />\nimport type {} from "${types}";\n${code}`);
      return run(Deno.execPath(), ["check", "--no-config", "--no-lock", user], { cwd: scratch.root });
    };
    const dock = 'document.createElement("agent-dock")';
    await check(`${dock}.addEventListener("open-file", ({ detail }) => ${dock}.addContext({ path: detail.path }));`);
    await assert.rejects(check(`${dock}.theme = "blue";`), /TS2322/);
  });
});
