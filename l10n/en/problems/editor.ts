export const editorProblems = {
  fileOutsideProject: (path: string, project: string) =>
    `"${path}" is outside the project. Only files in "${project}" can be used.`,
  fileNotFound: (path: string) => `Cannot find "${path}" in the project. It may have been moved or deleted.`,
  fileAmbiguous: (name: string, first: string, second: string) =>
    `"${name}" fits more than one file, such as "${first}" and "${second}". Ask for its full path.`,
  fileNotRegular: (path: string) => `"${path}" is not a file. Choose a file, not a folder.`,
  fileNotFolder: (path: string) => `"${path}" is not a folder.`,
  fileNotText: (path: string) =>
    `Cannot attach "${path}": it is not UTF-8 text, a PDF, or a PNG, JPEG, GIF or WebP image.`,
  fileTooLarge: (path: string, megabytes: number) =>
    `Cannot attach "${path}": it is larger than ${megabytes} MB. Attach a part, or name the file in your message.`,
  fileLinesOutOfRange: (path: string, first: number, last: number, lines: number) =>
    `Cannot attach lines ${first}-${last} of "${path}": its lines are 1-${lines}.`,
  editorNotConfigured: () =>
    'No editor is set for file links. Enter its command in Settings, such as "code --goto {file}:{line}".',
  editorNotFound: (program: string) =>
    `Cannot find the editor "${program}". Enter its full path in Settings, in quotes if it has spaces.`,
  editorIsScript: (program: string) =>
    `"${program}" is a script that needs a shell. Enter the path of the editor's .exe file in Settings.`,
  editorCommandNeedsShell: (symbol: string) =>
    `The editor command runs without a shell, so "${symbol}" has no meaning in it. Remove it or put it in quotes.`,
  panelNotRunning: (project: string) => `No panel is running for "${project}". Start one there with "agent-dock".`,
  panelNotOpen: () => 'The panel is not open in any window. It gets this when you open it with "agent-dock".',
  panelRefusesOrigin: (origin: string, pid: number) =>
    `This project's panel is already running, without --allow-origin ${origin}. End it (process ${pid}), then start again.`,
  sendTooMany: (most: number) =>
    `At most ${most} items can wait for the panel. Open it with "agent-dock", then send again.`,
  sendNeedsContent: () => "Nothing to send. Give --file PATH, --text TEXT or both.",
  sendLinesNeedFile: () => "--lines needs --file.",
  sendBadLines: (lines: string) => `Cannot read --lines "${lines}". Give a line or a range, such as 12 or 12-30.`,
  sendTextTooLarge: (megabytes: number) => `The text is larger than ${megabytes} MB. Send a part of it.`,
  unityProjectMissing: (folder: string) => `"${folder}" is not in a Unity project.`,
  unitySceneRisk: () =>
    "This touches a scene. A wrong ID in it breaks references, and if the scene is open in Unity, saving it there overwrites the change.",
  unityPrefabRisk: () =>
    "This touches a prefab. A change reaches every instance, and a wrong ID in it loses their overrides and references.",
  unityMetaRisk: () =>
    "This touches a .meta file. If its GUID changes or is lost, every reference to that asset goes missing.",
  unityMoveRisk: () =>
    "This moves or deletes something in Assets. A file that is parted from its .meta file loses every reference to it.",
};
