/** A scripted model API on loopback, and the requests that reached it. */
export class LoopbackApi<Seen> {
  readonly requests: Seen[] = [];
  readonly url: string;
  readonly #server: Deno.HttpServer;
  readonly #closing = new AbortController();

  /** `handle` pushes each request that it takes for a model call onto `requests`. */
  constructor(handle: (request: Request, requests: Seen[]) => Promise<Response>) {
    this.#server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {}, signal: this.#closing.signal },
      (request) =>
        handle(request, this.requests).catch((error) => {
          // A CLI that is stopped hangs up in the middle of its request.
          if (error instanceof Deno.errors.BadResource) return new Response(null, { status: 400 });
          throw error;
        }),
    );
    this.url = `http://127.0.0.1:${(this.#server.addr as Deno.NetAddr).port}`;
  }

  /** Ends at once, without waiting for replies that a script still holds. */
  close(): void {
    this.#closing.abort();
  }
}

/** Streams server-sent events. An event's `type`, where it has one, is also its name. */
export function eventStream(events: AsyncIterable<object> | Iterable<object>): Response {
  const lines = ReadableStream.from(events).pipeThrough(
    new TransformStream<object, string>({
      transform(event, controller) {
        controller.enqueue(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
      },
    }),
  );
  return new Response(lines.pipeThrough(new TextEncoderStream()), { headers: { "content-type": "text/event-stream" } });
}
