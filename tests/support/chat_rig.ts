import type { Page } from "playwright-core";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import { assertAccessible, assertFits, sendMessage, TestBrowser } from "./browser.ts";
import { Dock } from "./dock.ts";
import { Scratch, until } from "./scratch.ts";

/** A host, the real CLI and one page, with the model's replies scripted prompt by prompt. */
export class ChatRig {
  readonly #replies = new Map<string, ClaudeReply[]>();
  readonly scratch = new Scratch(({ prompt, step }) => this.#replies.get(prompt)?.[step]);
  dock!: Dock;
  browser!: TestBrowser;
  page!: Page;

  #failed = false;

  private constructor(private readonly test: Deno.TestContext) {}

  static async start(test: Deno.TestContext, prepare: (scratch: Scratch) => unknown = () => {}) {
    const rig = new ChatRig(test);
    prepare(rig.scratch);
    [rig.dock, rig.browser] = await Promise.all([Dock.start(rig.scratch), TestBrowser.launch()]);
    rig.page = await rig.browser.open(rig.dock.url);
    await rig.box.waitFor();
    return rig;
  }

  /** Each step goes on from the page that the last one left, so those after a failure are skipped. */
  async step(name: string, run: () => Promise<void>) {
    if (!await this.test.step({ name, fn: run, ignore: this.#failed })) this.#failed = true;
  }

  get box() {
    return this.page.getByRole("textbox", { name: "Message", exact: true });
  }

  get log() {
    return this.page.getByRole("log", { name: "Conversation" });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** What the model says to that prompt, one reply for each step. */
  script(prompt: string, ...replies: ClaudeReply[]) {
    this.#replies.set(prompt, replies);
  }

  /** Sends a prompt and waits until the model has it. */
  async send(prompt: string, ...replies: ClaudeReply[]) {
    this.script(prompt, ...replies);
    await sendMessage(this.page, prompt);
    await this.scratch.request(prompt);
  }

  async turn(prompt: string, ...replies: ClaudeReply[]) {
    await this.send(prompt, ...replies);
    await this.idle();
  }

  async idle() {
    await this.button("Stop").waitFor({ state: "detached" });
  }

  /** What the model was told of the tool calls in its first reply to that prompt. */
  toolResults(prompt: string, step = 1) {
    return until(() =>
      this.scratch.api.requests.find((each) => each.prompt === prompt && each.step === step)?.toolResults
    );
  }

  async newSession() {
    await this.button("New session").click();
    await this.page.getByText("What shall we do").waitFor();
  }

  boxHolds(text: string) {
    return until(async () => await this.box.inputValue() === text, `the box to hold "${text}"`);
  }

  /** Measures the page in both languages, and leaves it in English. */
  async assertUsable(what: string) {
    const client = await this.dock.connect();
    for (const language of ["ja", "en"] as const) {
      await client.call("settings.update", { language });
      await this.page.locator(`html[lang=${language}]`).waitFor();
      await assertFits(this.page, `${what} (${language})`);
    }
    await assertAccessible(this.page, what);
  }

  async [Symbol.asyncDispose]() {
    using _scratch = this.scratch;
    await using _dock = this.dock;
    await this.browser[Symbol.asyncDispose]();
  }
}

export const tool = (name: string, input: Record<string, unknown>): ClaudeReply => ({ tools: [{ name, input }] });
