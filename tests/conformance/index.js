// Holds a host to docs/routes.md, knowing only its address:
//
//   SATCHEL_URL=http://127.0.0.1:4780 node --test tests/conformance/index.js
//
// The host needs the default limits, the built-in preprocessors and a blob store. SATCHEL_TOKEN,
// if set, is sent as a bearer token.

import "./uploading.js";
import "./downloads.js";
import "./blocks.js";
import "./pages.js";
import "./agent.js";
import "./stored.js";
import "./lifecycle.js";
