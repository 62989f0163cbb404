import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { TestClient } from "./client.ts";

/** One client's way to the host, which can be cut or stalled below the WebSocket. */
export class Wire {
  private constructor(readonly client: TestClient, private readonly page: Socket, private readonly host: Socket) {}

  static async open(socketUrl: string) {
    const url = new URL(socketUrl);
    const host = connect({ port: Number(url.port), host: "127.0.0.1", noDelay: true });
    const server = createServer({ noDelay: true });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const client = TestClient.connect(socketUrl.replace(url.host, address));
    const [page] = await once(server, "connection") as [Socket];
    server.close();

    for (const [end, other] of [[page, host], [host, page]] as const) {
      end.on("error", () => {}).on("close", () => other.destroy());
    }
    page.once("data", (handshake) => {
      host.write(String(handshake).replace(address, url.host));
      page.pipe(host);
    });
    host.pipe(page);
    return new Wire(await client, page, host);
  }

  drop() {
    this.page.destroy();
    this.host.destroy();
  }

  /** Stops reading what the host sends, until the returned function is called. */
  stall() {
    this.host.unpipe(this.page).pause();
    return () => void this.host.pipe(this.page);
  }
}
