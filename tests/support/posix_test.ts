/** A test that Windows skips, and there its name says what it needs. */
export function posixTest(needs: string, name: string, fn: Deno.TestDefinition["fn"]) {
  const ignore = Deno.build.os === "windows";
  Deno.test({ name: ignore ? `${name} (needs ${needs})` : name, ignore, fn });
}
