export const unityDemo = {
  checking: "I'll see what the latest compile reported.",
  reading: "There is one error, in the door's script.",
  cause: "`Update` turns `hinge`, but the field is named `pivot`.",
  fixed: (place: string) => `Fixed in \`${place}\`. The demo has played Unity's part and logged a clean compile.`,
  declined: "I left the file as it is, so the error remains.",
  alreadyFixed: "The door's script is already fixed.",
};
