import prefab from "lucide-static/icons/box.svg?raw";
import code from "lucide-static/icons/file-code.svg?raw";
import text from "lucide-static/icons/file-text.svg?raw";
import openFolder from "lucide-static/icons/folder-open.svg?raw";
import folder from "lucide-static/icons/folder.svg?raw";
import image from "lucide-static/icons/image.svg?raw";
import scene from "lucide-static/icons/layers.svg?raw";

const ICONS: [RegExp, string][] = [
  [/\.(cs|shader|hlsl|cginc|compute|uss|uxml|[cm]?[jt]sx?|py|rs|go|c|cpp|h|java)$/i, code],
  [/\.(png|jpe?g|gif|webp|psd|tga|exr|svg)$/i, image],
  [/\.prefab$/i, prefab],
  [/\.unity$/i, scene],
];

export function fileIcon(name: string): string {
  return ICONS.find(([pattern]) => pattern.test(name))?.[1] ?? text;
}

export function folderIcon(isOpen: boolean): string {
  return isOpen ? openFolder : folder;
}
