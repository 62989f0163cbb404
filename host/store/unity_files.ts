/** The file that makes a folder a Unity project, beside its `Assets`. */
export const UNITY_VERSION_FILE = "ProjectSettings/ProjectVersion.txt";

/** What Unity and its IDEs generate, in `.gitignore` syntax, from the Unity project's root. */
export const UNITY_GENERATED = [
  ...["Library", "Temp", "Obj", "Logs", "Build", "Builds", "UserSettings", "MemoryCaptures", "Recordings"]
    .map((folder) => `/${folder}/`),
  ...[".vs/", ".gradle/", ".utmp/", "/*.csproj", "/*.sln"],
];
