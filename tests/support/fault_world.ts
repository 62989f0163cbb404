import { mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isActive } from "../../host/protocol/delegation.ts";
import type { TestSession } from "./client.ts";
import { Dock } from "./dock.ts";
import { SmallDisk } from "./fault_disk.ts";
import { FaultModel } from "./fault_model.ts";
import { Wire } from "./fault_wire.ts";
import { HarnessHomes } from "./harness_homes.ts";
import { DeadEnd, openCode } from "./opencode.ts";
import { processesOf } from "./processes.ts";
import { ROOT, Scratch, until } from "./scratch.ts";
import { Sshd } from "./sshd.ts";

/** This command changes nothing, and is answered after a hand-over that is under way. */
export function afterEarlierCommands(page: TestSession) {
  return page.call("session.withdraw", { promptId: crypto.randomUUID() }).catch(() => {});
}

/**
 * Waits until a page sees no work left, also after a round trip: the end of one turn can start the next. Meanwhile the
 * user allows commands, and says no to any other card.
 */
export function settled(page: TestSession) {
  const isQuiet = () =>
    page.client.state.tabs.find(({ id }) => id === page.id)?.activity === "idle" && !page.view.info.running &&
    !page.view.delegations.some(isActive);
  return until(async () => {
    for (const { id: approvalId, request } of page.view.approvals) {
      const decision = request.kind === "permission" ? "allow" : "deny";
      await page.call("session.answer", { approvalId, answer: { decision } });
    }
    return isQuiet() && (await Promise.all([afterEarlierCommands(page), page.call("session.seen")]), isQuiet());
  }, "nothing to show as running");
}

/** The limit's signal would kill the host where a full disk only fails a write, and the launcher would un-ignore it. */
function surviveFileSizeLimit({ bin }: Scratch) {
  const node = join(bin, "node");
  const script = `#!/bin/sh
[ "$1" = "${join(ROOT, "bin/agent-dock.js")}" ] || exec "${realpathSync(node)}" "$@"
shift; trap '' XFSZ
exec "${Deno.execPath()}" run -A --no-check --no-config --node-modules-dir=manual "${ROOT}/dist/host/main.js" "$@"
`;
  rmSync(node);
  writeFileSync(node, script, { mode: 0o755 });
}

/** The built host with one page on one session, the four real CLIs, and a remote. */
export class FaultWorld {
  readonly model = new FaultModel();
  readonly scratch = new Scratch((request) => this.model.claude(request));
  readonly homes = new HarnessHomes(this.scratch, (request) => {
    return this.model.other(this.homes.codex.requests.includes(request) ? "codex" : "gemini", request);
  });
  readonly deadEnd = new DeadEnd();
  readonly disk = new SmallDisk(this.scratch.dataDir);
  sshd!: Sshd;
  dock!: Dock;
  wire!: Wire;
  page!: TestSession;

  static async start() {
    const world = new FaultWorld();
    // Claude Code's transcripts share the disk that fills.
    const [transcripts, link] = [join(world.disk.folder, "transcripts"), join(world.scratch.home, ".claude/projects")];
    for (const folder of [transcripts, dirname(link)]) mkdirSync(folder);
    symlinkSync(transcripts, link);
    world.sshd = await Sshd.start(world.scratch, world.homes);
    if (!world.disk.isMounted) surviveFileSizeLimit(world.scratch);
    Object.assign(world.scratch.env, { CLAUDE_CODE_MAX_RETRIES: "1", AGENT_DOCK_SSH_SILENCE_SECONDS: "2" });
    world.scratch.settings({
      remotes: [world.sshd.remote],
      acpAgents: [openCode(world.scratch, world.deadEnd, { asksBeforeCommands: false })],
      // Under `auto`, each request could go to another model.
      harnessModels: { gemini: "gemini-2.5-pro" },
    });
    await world.startHost();
    return world;
  }

  /** With no id, the page opens a new session. */
  async startHost(sessionId?: string) {
    this.dock = await Dock.start(this.scratch);
    await this.reconnect(sessionId);
  }

  async reconnect(sessionId?: string) {
    this.wire?.drop();
    this.wire = await Wire.open(this.dock.socketUrl);
    this.page = await this.wire.client.session(sessionId);
  }

  get hostPid() {
    return processesOf(this.scratch.home).find(({ command }) => command.includes("dist/host/main.js"))!.pid;
  }

  /** All that the host has started, here and on the remote. */
  startedProcesses() {
    const isHost = (command: string) => /dist\/host\/main\.js|bin\/agent-dock\.js/.test(command);
    return [this.scratch.home, this.sshd.home].flatMap(processesOf).filter(({ command }) => !isHost(command));
  }

  forgetRequests() {
    for (const api of [this.scratch.api, this.homes.codex, this.homes.gemini]) api.requests.length = 0;
    this.model.own = [];
  }

  async [Symbol.asyncDispose]() {
    await this.dock.stop();
    this.wire.drop();
    await this.sshd[Symbol.asyncDispose]();
    for (const part of [this.disk, this.deadEnd, this.homes, this.scratch]) part[Symbol.dispose]();
  }
}
