import "../entry/node.js";

export { type DiskStores, diskStores } from "./disk-stores.js";
export { fileSource } from "./file-source.js";
export { nodeHandler } from "./handler.js";
