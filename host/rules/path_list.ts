/** Paths for a sentence in any language: the first few, then how many more there are. */
export function listPaths(paths: string[], most = 3): string {
  const shown = paths.slice(0, most).join(", ");
  return paths.length > most ? `${shown} (+${paths.length - most})` : shown;
}
