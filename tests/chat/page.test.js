// The page of examples/chat, in Chromium. One process, so that all share a browser and a server.
import "./page/files.js";
import "./page/answers.js";
import "./page/endings.js";
import "./page/network.js";
import "./page/attachments.js";
import "./page/erasing.js";
import "./page/access.js";
