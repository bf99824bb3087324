// Adds a file to the data folder that it is given, and is killed while it processes that.
import { createSatchel } from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";

const deadly = {
  name: "deadly",
  mimeTypes: ["*/*"],
  process: () => process.kill(process.pid, "SIGKILL"),
};
const satchel = createSatchel({ ...diskStores(process.argv[2]), preprocessors: [deadly] });
await satchel.session("s").uploads.add(new File(["text"], "a.txt"));
