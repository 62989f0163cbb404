/** A version 4 UUID. `crypto.randomUUID` is missing where a web view serves its page from a plain `http:` name. */
export function randomId(): string {
  const digit = (): number => crypto.getRandomValues(new Uint8Array(1))[0]! % 16;
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => digit().toString(16));
}
