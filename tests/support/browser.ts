import assert from "node:assert/strict";
import process from "node:process";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

export interface PageOptions extends BrowserContextOptions {
  width?: number;
  height?: number;
  /** The system's theme and language, which the panel follows unless its settings say otherwise. */
  theme?: "dark" | "light";
  language?: "en" | "ja";
}

export const WIDTHS = [300, 480, 1000];
/** The pages' own font, and a wide one such as an embedded panel may fall back to. */
export const FONTS = ["Inter Variable", "DejaVu Sans"];
const FONTCONFIG_FILE = fileURLToPath(new URL("fonts.conf", import.meta.url));

/** A headless Chromium. Disposing of it fails the test if a page threw or broke the content security policy. */
export class TestBrowser {
  readonly errors: string[] = [];

  private constructor(readonly browser: Browser) {}

  static async launch() {
    const env = { ...process.env, FONTCONFIG_FILE };
    return new TestBrowser(await chromium.launch({ executablePath: process.env.CHROMIUM, env }));
  }

  async open(url: string, { width = 480, height = 700, theme = "dark", language = "en", ...rest }: PageOptions = {}) {
    const page = await this.browser.newPage({
      viewport: { width, height },
      colorScheme: theme,
      locale: language === "ja" ? "ja-JP" : "en-US",
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
      ...rest,
    });
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.errors.push(message.text());
    });
    await page.goto(url);
    return page;
  }

  async [Symbol.asyncDispose]() {
    await this.browser.close();
    assert.deepEqual(this.errors, []);
  }
}

/** Types into the composer and presses Enter. */
export async function sendMessage(page: Page, text: string) {
  const box = page.getByRole("textbox", { name: /^(Message|メッセージ)$/ });
  await box.fill(text);
  await box.press("Enter");
}

/** Sets the width and waits for the layout that follows from it. */
export async function resize(page: Page, width: number) {
  await page.setViewportSize({ width, height: page.viewportSize()!.height });
  await page.evaluate(async () => {
    await document.fonts.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
}

/** Runs a check at each width in each font, then gives the page its own width and font back. */
export async function inEachLayout(page: Page, widths: number[], check: (layout: string) => Promise<void>) {
  const original = page.viewportSize()!.width;
  const setFont = (font: string) =>
    page.evaluate((font) => document.documentElement.style.setProperty("--agent-dock-font", font), font);
  for (const font of FONTS) {
    await setFont(`"${font}", sans-serif`);
    for (const width of widths) {
      await resize(page, width);
      await check(`at ${width} px in ${font}`);
    }
  }
  await setFont("");
  await resize(page, original);
}

/**
 * Measures the page through its shadow roots: what overflows sideways, and which controls are cut off or crushed.
 * Code, tables and tab strips may scroll sideways, as may anything marked `data-scrolls-sideways`.
 */
export function geometryFaults(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const SCROLLERS = "pre, pre > code, table, :has(> table), [role=tablist], [data-scrolls-sideways]";
    const CONTROLS = "button, select, input, textarea, summary, [role=tab], [role=menuitem]";
    const within = (root: ParentNode): Element[] =>
      [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])]);
    const ancestors = (element: Element): Element[] => {
      const parent = element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
      return parent && !element.matches(":modal, :popover-open") ? [parent, ...ancestors(parent)] : [];
    };
    const name = (element: Element) =>
      `<${element.localName} class="${element.className}"> ${
        (element.ariaLabel ?? element.textContent!).trim().slice(0, 40)
      }`;

    const faults: string[] = [];
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page overflows sideways");
    for (const element of within(document)) {
      if (!element.checkVisibility({ visibilityProperty: true })) continue;
      const chain = [element, ...ancestors(element)];
      const forScreenReaders = (each: Element) => getComputedStyle(each).clipPath === "inset(50%)";
      if (chain.some((each) => each.matches(SCROLLERS) || forScreenReaders(each))) continue;
      const { overflowX, textOverflow } = getComputedStyle(element);
      const cutOnPurpose = textOverflow === "ellipsis" || element.matches("input, textarea");
      if (overflowX !== "visible" && !cutOnPurpose && element.scrollWidth > element.clientWidth + 1) {
        faults.push(`${name(element)} overflows sideways: ${element.scrollWidth} in ${element.clientWidth}`);
      }
      if (!element.matches(CONTROLS)) continue;
      const box = element.getBoundingClientRect();
      if (box.width < 12 || box.height < 12) faults.push(`${name(element)} is crushed to ${box.width}×${box.height}`);
      const frames = chain.slice(1).filter((each) => getComputedStyle(each).overflowX !== "visible");
      const edges = [new DOMRect(0, 0, innerWidth, innerHeight), ...frames.map((each) => each.getBoundingClientRect())];
      const scrolls = frames.some((each) => /auto|scroll/.test(getComputedStyle(each).overflowY));
      const outside = edges.some((edge) =>
        box.left < edge.left - 1 || box.right > edge.right + 1 ||
        !scrolls && (box.top < edge.top - 1 || box.bottom > edge.bottom + 1)
      );
      if (outside) faults.push(`${name(element)} is out of view`);
    }
    return faults;
  });
}

/** Asserts that the page as it stands fits each width in each font. */
export function assertFits(page: Page, what = "the page", widths = WIDTHS) {
  return inEachLayout(page, widths, async (layout) => {
    const faults = await geometryFaults(page);
    assert.deepEqual(faults, [], `${what} ${layout}:\n${faults.join("\n")}`);
  });
}

/** Asserts that axe finds no violation in either theme. It leaves the system's theme dark. */
export async function assertAccessible(page: Page, what = "the page") {
  if (!await page.evaluate(() => "axe" in globalThis)) await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>(
      "axe.run({ preload: false, resultTypes: ['violations'] })",
    );
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`)
    );
    assert.deepEqual(faults, [], `${what}, ${colorScheme}:\n${faults.join("\n")}`);
  }
}
