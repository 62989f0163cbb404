import "../embed/elements.ts";
import { socketUrl } from "../../host/protocol/socket_url.ts";
import { DockStore } from "../state/dock_store.ts";
import { WebSocketTransport } from "../state/transport.ts";
import { DockWorkbench } from "./workbench.ts";

// Like any editor, the workbench has a way of its own to the project's files, apart from the elements in it.
const store = new DockStore();
store.connect(new WebSocketTransport(socketUrl(location.href)));
document.querySelector("main")!.append(Object.assign(new DockWorkbench(), { store, url: location.href }));
