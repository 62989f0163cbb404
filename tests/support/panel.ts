import type { Locator, Page } from "playwright-core";
import type { AllMessages } from "../../l10n/en.ts";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import { until } from "./scratch.ts";

/** The panel's controls, found by their roles and their names in one language. */
export class Panel {
  constructor(readonly page: Page, readonly t: AllMessages) {}

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  combobox(name: string) {
    return this.page.getByRole("combobox", { name, exact: true });
  }

  get composer() {
    return this.page.getByRole("textbox", { name: this.t.chat.composer.message, exact: true });
  }

  get status() {
    return this.page.getByRole("group", { name: this.t.shell.status });
  }

  get dialog() {
    return this.page.locator("dock-dialog");
  }

  /** A delegation's node in the chat. */
  node(name: string) {
    return this.page.locator("dock-chat dock-delegation-tree").getByRole("button", { name });
  }

  /** Sends a prompt, and waits for the reply and for the turn's end. */
  async turn(prompt: string, reply: string) {
    await this.send(prompt);
    await this.page.locator("dock-transcript").getByText(reply, { exact: true }).waitFor();
    await this.button(this.t.chat.composer.stop).waitFor({ state: "hidden" });
  }

  async send(prompt: string) {
    await this.composer.fill(prompt);
    await this.composer.press("Enter");
  }

  /** Picks an option, and waits for the host to have taken it. */
  async choose(name: string, value: string) {
    await this.combobox(name).selectOption(value);
    await this.page.locator(`select[aria-label="${name}"][data-value="${value}"]`).waitFor();
  }

  /** Gives a picker an id through "Other model id…". */
  async typeModel(name: string, id: string) {
    await this.combobox(name).selectOption({ label: this.t.shell.otherModel });
    await this.dialog.getByRole("textbox").fill(id);
    await this.button(this.t.shell.useModel).click();
    await this.page.locator(`select[aria-label="${name}"][data-value="${id}"]`).waitFor();
  }

  async menu(item: string) {
    await this.button(this.t.shell.more).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }
}

export const chips = (page: Page) => page.locator("dock-composer").getByRole("listitem");

export function chipsBecome(page: Page, ...labels: string[]) {
  const shown = async () => (await chips(page).allInnerTexts()).map((text) => text.trim()).join();
  return until(async () => await shown() === labels.join(), `the chips ${labels}`);
}

export function untilValue(control: Locator, value: string) {
  return until(async () => await control.inputValue() === value, `${control} to hold "${value}"`);
}

export function untilFocused(control: Locator) {
  return until(() => control.evaluate((element) => element.matches(":focus")), `${control} to have the focus`);
}

/** A reply that starts subagents, each with its name as its prompt. */
export function launch(...agents: { description: string; [input: string]: unknown }[]): ClaudeReply {
  return {
    tools: agents.map((agent) => ({
      name: "Agent",
      input: { subagent_type: "general-purpose", prompt: agent.description, ...agent },
    })),
  };
}
