const META = ".meta";

export function metaOf(path: string): string {
  return path + META;
}

export function assetOf(path: string): string | undefined {
  return path.endsWith(META) ? path.slice(0, -META.length) : undefined;
}
