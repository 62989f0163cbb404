// Where Wine and the Windows programs lie, for the script that installs them and the tests that start them.
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";

export const CONDA_PACKAGES = ["nodejs=22.22.2", "powershell=7.5.4"];

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "agent-dock-windows");
/** A Debian 13 of its own, which has Wine 10. */
export const WINE_ROOT = join(CACHE, "wine-trixie");
export const DRIVE_C = join(WINE_ROOT, "wine/drive_c");
export const NODE_FOLDER = join(DRIVE_C, "programs", CONDA_PACKAGES.join("-").replaceAll("=", "-"));
/** Where npm installs the product, Codex and Gemini CLI. */
export const PACKAGES_FOLDER = join(DRIVE_C, "programs/packages");

/** What Windows programs call a path below `DRIVE_C`. */
export const onWindows = (path: string): string => `C:${path.slice(DRIVE_C.length).replaceAll("/", "\\")}`;

/** Whatever is mounted after this ends with the command, as does each process. Loopback is the only network. */
const UNSHARE = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const ENTER = `set -e
ip link set lo up
mkdir -p "$0/wine/drive_c/tests"
mount -t proc proc "$0/proc"
mount --rbind /dev "$0/dev"
mount -t tmpfs tmp "$0/tmp"
mount -t tmpfs tests "$0/wine/drive_c/tests"
"$@"`;

/** Runs the command after it where `inWineRoot` works, and where `C:\tests` is empty and in memory. */
export const IN_NAMESPACE = [...UNSHARE, "sh", "-c", ENTER, WINE_ROOT];

/** Runs the command after it in Wine's Debian, with no variable of the caller's. */
export function inWineRoot(env: Record<string, string> = {}, cwd = DRIVE_C): string[] {
  const all = {
    HOME: "/root",
    PATH: "/usr/bin",
    LANG: "C.UTF-8",
    XDG_RUNTIME_DIR: "/tmp",
    WINEPREFIX: "/wine",
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mshtml=",
    ...env,
  };
  const variables = Object.entries(all).map(([name, value]) => `${name}=${value}`);
  return ["chroot", WINE_ROOT, "env", "-i", "-C", cwd.slice(WINE_ROOT.length), ...variables];
}
