import { extname } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

const PAGES: Record<string, string> = { "/": "index.html", "/workbench": "workbench.html" };

function policy(host: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    "img-src 'self' data:",
    `connect-src ws://${host}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function isPage(pathname: string): boolean {
  return pathname in PAGES;
}

/** Answers with one of the built panel's files. */
export async function servePanelFile(folder: URL, { pathname, host }: URL): Promise<Response> {
  // Only plain names pass, so no path leads out of the folder.
  const name = PAGES[pathname] ?? /^\/((?:[\w-]+\/)*[\w-][\w.-]*)$/.exec(pathname)?.[1];
  const type = TYPES[extname(name ?? "")];
  const body = name && type && await Deno.readFile(new URL(name, folder)).catch(() => undefined);
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: {
      "content-type": type,
      "content-security-policy": policy(host),
      "x-content-type-options": "nosniff",
      // The page's address holds the token.
      "referrer-policy": "no-referrer",
      "cache-control": name.startsWith("assets/") ? "private, max-age=31536000, immutable" : "no-store",
    },
  });
}
