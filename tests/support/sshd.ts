import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import process from "node:process";
import which from "which";
import { claudeApiEnv } from "../../host/demo/claude_api.ts";
import type { Remote } from "../../host/protocol/settings.ts";
import type { HarnessHomes } from "./harness_homes.ts";
import { type Scratch, write } from "./scratch.ts";

/**
 * A real OpenSSH server on loopback that stands for another machine, with its own HOME, PATH and API keys. Each
 * connection is piped to an `sshd -i`, which is where a test can cut it.
 */
export class Sshd {
  readonly root: string;
  readonly home: string;
  /** First on the remote's PATH. */
  readonly bin: string;
  readonly remote: Remote;
  readonly #links = new Map<Socket, ChildProcessWithoutNullStreams>();
  readonly #server = createServer((socket) => this.#accept(socket));

  private constructor(scratch: Scratch) {
    this.root = join(scratch.root, "remote");
    this.home = join(this.root, "home");
    this.bin = join(this.root, "bin");
    this.remote = { name: "box", destination: "box", folder: join(this.home, "it's a 作業 $folder") };
  }

  static async start(scratch: Scratch, homes?: HarnessHomes) {
    const sshd = new Sshd(scratch);
    for (const folder of [sshd.remote.folder, sshd.bin]) mkdirSync(folder, { recursive: true });
    for (const name of ["node", "claude", ...homes ? ["codex", "gemini"] : []]) {
      symlinkSync(realpathSync(join(scratch.bin, name)), join(sshd.bin, name));
    }
    for (const key of ["host_key", "user_key"]) {
      execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(sshd.root, key)]);
    }
    // Run as root, sshd insists on this empty folder, which its service would have made.
    if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
    sshd.#writeServerConfig({
      ...claudeApiEnv(scratch.api.url),
      ...homes?.configure(sshd.home),
      ANTHROPIC_API_KEY: "remote-key",
      OPENAI_API_KEY: "remote-key",
      GEMINI_API_KEY: "remote-key",
      CLAUDE_CODE_TMPDIR: join(sshd.root, "tmp"),
      HOME: sshd.home,
      PATH: `${sshd.bin}:/usr/bin:/bin`,
      LANG: "C.UTF-8",
    });
    await once(sshd.#server.listen(0, "127.0.0.1"), "listening");
    sshd.#installClient(scratch);
    return sshd;
  }

  /** Breaks every open connection, as a reset would. */
  drop() {
    for (const socket of this.#links.keys()) socket.destroy();
  }

  /** Makes every open connection carry nothing more, with neither end told. */
  freeze() {
    for (const [socket, server] of this.#links) {
      socket.unpipe(server.stdin).removeAllListeners("close").resume();
      server.stdout.unpipe(socket).resume();
    }
  }

  async [Symbol.asyncDispose]() {
    this.#server.close();
    await Promise.all([...this.#links].map(([socket, server]) => {
      socket.destroy();
      server.stdin.end();
      return once(server, "exit");
    }));
  }

  #accept(socket: Socket) {
    const program = process.env.SSHD ?? "/usr/sbin/sshd";
    const log = join(this.root, "sshd.log");
    const server = spawn(program, ["-i", "-f", join(this.root, "sshd_config"), "-E", log], { env: {} });
    this.#links.set(socket, server);
    server.stdin.on("error", () => {});
    socket.setNoDelay().on("error", () => {}).on("close", () => server.stdin.end());
    socket.pipe(server.stdin);
    server.stdout.pipe(socket);
    server.on("exit", () => this.#links.delete(socket));
  }

  #writeServerConfig(env: Record<string, string>) {
    write(
      join(this.root, "sshd_config"),
      `HostKey "${this.root}/host_key"
AuthorizedKeysFile "${this.root}/user_key.pub"
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
SetEnv ${Object.entries(env).map(([name, value]) => `"${name}=${value}"`).join(" ")}
`,
    );
  }

  /** ssh finds `~/.ssh` through the passwd entry, so a wrapper names the scratch config. `stranger` has no known key. */
  #installClient(scratch: Scratch) {
    const config = join(this.root, "ssh_config");
    write(join(this.root, "known_hosts"), `box ${readFileSync(join(this.root, "host_key.pub"), "utf8")}`);
    write(
      config,
      `Host box
  HostKeyAlias box
Host *
  HostName 127.0.0.1
  Port ${(this.#server.address() as AddressInfo).port}
  User ${userInfo().username}
  IdentityFile "${this.root}/user_key"
  IdentitiesOnly yes
  IdentityAgent none
  KexAlgorithms curve25519-sha256
  UserKnownHostsFile "${this.root}/known_hosts"
  GlobalKnownHostsFile /dev/null
`,
    );
    write(join(scratch.bin, "ssh"), `#!/bin/sh\nexec "${which.sync("ssh")}" -F "${config}" "$@"\n`);
    chmodSync(join(scratch.bin, "ssh"), 0o755);
  }
}
