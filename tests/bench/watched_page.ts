import { setTimeout as delay } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import { installTestPrograms } from "../../scripts/test_programs.ts";

/** Runs in the page. Playwright's own waits poll too seldom to time anything. */
function installWatch() {
  const now = () => performance.timeOrigin + performance.now();
  const nodesIn = (root: Node): Node[] =>
    [...root.childNodes, ...(root as Element).shadowRoot?.childNodes ?? []].flatMap((node) => [node, ...nodesIn(node)]);
  const texts = () => nodesIn(document).filter((node): node is Text => node instanceof Text);
  const painted = () =>
    new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve, { priority: "user-blocking" })));

  function centreIfSeen(node: Text) {
    const range = document.createRange();
    range.selectNode(node);
    const { x, y, width, height } = range.getBoundingClientRect();
    const centre = { x: x + width / 2, y: y + height / 2 };
    const topmost = (node.getRootNode() as Document).elementFromPoint(centre.x, centre.y);
    return width > 0 && topmost?.contains(node) ? centre : undefined;
  }

  const watch = {
    longestTask: 0,
    clickedAt: 0,
    messages: 0,
    elements: () => nodesIn(document).filter((node) => node instanceof Element).length,
    /** Where and when the text is first painted within the viewport. */
    async seen(text: string) {
      for (const deadline = now() + 60_000; now() < deadline;) {
        await painted();
        const at = now();
        const place = texts().filter(({ data }) => data.includes(text)).map(centreIfSeen).find(Boolean);
        if (place) return { ...place, at };
      }
      throw new Error(`"${text}" never showed`);
    },
    /** For each word of the form `at<time>`, how long after that time it was painted, until `last` shows. */
    async delaysUntil(last: string) {
      const delays = new Map<string, number>();
      for (let text = "", deadline = now() + 60_000; !text.includes(last) && now() < deadline;) {
        await painted();
        const at = now();
        text = texts().map(({ data }) => data).join("");
        for (const [, time] of text.matchAll(/at(\d{13})/g)) if (!delays.has(time)) delays.set(time, at - Number(time));
      }
      return [...delays.values()];
    },
  };
  addEventListener("pointerdown", ({ timeStamp }) => watch.clickedAt = performance.timeOrigin + timeStamp, true);
  globalThis.WebSocket = class extends WebSocket {
    constructor(url: string | URL) {
      super(url);
      this.addEventListener("message", () => watch.messages++);
    }
  };
  new PerformanceObserver((tasks) => {
    watch.longestTask = Math.max(watch.longestTask, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  Object.assign(globalThis, { watch });
  return watch;
}

declare const watch: ReturnType<typeof installWatch>;

let executablePath: string | undefined;

/** A page in a browser of its own, so with nothing cached, that reports when things are painted. */
export class WatchedPage {
  private constructor(readonly browser: Browser, readonly page: Page) {}

  static async launch() {
    executablePath ??= (await installTestPrograms()).CHROMIUM;
    const browser = await chromium.launch({ executablePath, handleSIGTERM: false });
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US" });
    await page.addInitScript(installWatch);
    await settle();
    return new WatchedPage(browser, page);
  }

  get composer() {
    return this.page.getByRole("textbox", { name: "Message" });
  }

  seen(text: string) {
    return this.page.evaluate((text) => watch.seen(text), text);
  }

  /** The time from the button going down to the text being painted. */
  async timeClick(click: () => Promise<void>, text: string) {
    const [{ at }] = await Promise.all([this.seen(text), click()]);
    return at - await this.page.evaluate(() => watch.clickedAt);
  }

  delaysUntil(last: string) {
    return this.page.evaluate((last) => watch.delaysUntil(last), last);
  }

  /** How many of the host's messages the page has taken in. */
  messages() {
    return this.page.evaluate(() => watch.messages);
  }

  elements() {
    return this.page.evaluate(() => watch.elements());
  }

  /** The longest main-thread task during the action; 0 where none took over 50 ms. */
  async longestTaskIn(action: () => Promise<unknown>) {
    await this.page.evaluate(() => watch.longestTask = 0);
    await action();
    await settle();
    return this.page.evaluate(() => watch.longestTask);
  }

  [Symbol.asyncDispose]() {
    return this.browser.close();
  }
}

/** Lets start-up work and late reports die down, so that they fall into no measurement. */
export function settle() {
  return delay(1000);
}
