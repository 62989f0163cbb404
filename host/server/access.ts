import { timingSafeEqual } from "node:crypto";

export interface AccessRules {
  token: string;
  port: number;
  /** Origins other than the host's own that may connect. */
  allowedOrigins: string[];
}

/** Named for the port, since a browser shares cookies between all ports of a host. */
const cookieName = (port: number): string => `agent-dock-${port}`;

/** Lets the page load its scripts. It opens no socket and no page: those take the token itself. */
export function assetCookie({ port }: AccessRules, assetKey: string): string {
  return `${cookieName(port)}=${assetKey}; HttpOnly; SameSite=Strict; Path=/`;
}

export function hasAssetCookie(request: Request, { port }: AccessRules, assetKey: string): boolean {
  return request.headers.get("cookie")?.split(/;\s*/).some((cookie) =>
    isSame(cookie, `${cookieName(port)}=${assetKey}`)
  ) ?? false;
}

function isSame(given: string, secret: string): boolean {
  const [left, right] = [given, secret].map((text) => new TextEncoder().encode(text)) as [Uint8Array, Uint8Array];
  return left.length === right.length && timingSafeEqual(left, right);
}

export function hasToken(request: Request, { token }: AccessRules): boolean {
  return isSame(new URL(request.url).searchParams.get("token") ?? "", token);
}

/** Whether the request names this host, and comes from its own page, an allowed one, or no page at all. */
export function isFromHere(request: Request, { port, allowedOrigins }: AccessRules): boolean {
  const host = request.headers.get("host");
  const origin = request.headers.get("origin");
  if (host !== `127.0.0.1:${port}` && host !== `localhost:${port}`) return false;
  return origin === null || origin === `http://${host}` || allowedOrigins.includes(origin);
}
