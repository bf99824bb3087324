import "../entry/workerd.js";

export { routeToSession, SessionObject, type SessionObjectOptions } from "./object.js";
export { r2Files, r2Source } from "./r2-source.js";
export { alarmWake, type CloudflareOptions, cloudflareStores } from "./stores.js";
