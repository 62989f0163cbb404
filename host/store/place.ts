export type Environment = Record<string, string>;

/** Where a host works. */
export interface HostPlace {
  /** The project folder's real path. */
  project: string;
  dataDir: string;
  /** What the CLIs get. Nothing below the command line reads the process's own environment. */
  env: Environment;
}
