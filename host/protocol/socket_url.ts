/** The host's socket, given that or the URL of one of its pages. */
export function socketUrl(url: string | URL): URL {
  const given = new URL(url);
  if (!given.protocol.startsWith("http")) return given;
  return new URL(`ws${given.search}`, given.href.replace("http", "ws"));
}
