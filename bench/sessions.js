// Compares calls on one upload in a session of 10 uploads and in one of 10,000, each on a
// `satchel serve` of its own. It exits with 1 if a call costs more than twice as much.
//
//   SATCHEL_CLI=dist/satchel node bench/sessions.js

import { Client, expect } from "../tests/conformance/support/client.js";
import { Server } from "../tests/serve/support/server.js";
import { spread, times as timesText } from "./figures.js";
import { median, ratios } from "./statistics.js";

const SIZES = [10, 10_000];
const ROUNDS = 200;
const FILLERS = 8;

/** Each round takes one upload through these calls, so that the session keeps its size. */
const CALLS = {
  upload: (session) => session.upload("a.txt", "Some words"),
  get: (session, uploadId) => session.get(uploadId),
  download: (session, uploadId) => session.download(uploadId, "content.md"),
  "mark used": (session, uploadId) =>
    expect(204, session.post("/uploads/used", { uploadIds: [uploadId], messageId: "m" })),
  "list 10": (session) => session.list("?limit=10"),
  purge: (session, uploadId) => expect(204, session.send("DELETE", `/uploads/${uploadId}?purge`)),
};

async function fill(session, size) {
  let left = size;
  const filler = async () => {
    while (left-- > 0) await session.upload("filler.txt", "Filler", { convert: "false" });
  };
  await Promise.all(Array.from({ length: FILLERS }, filler));
}

async function round({ session, times }) {
  let uploadId;
  for (const [name, call] of Object.entries(CALLS)) {
    const start = performance.now();
    const answer = await call(session, uploadId);
    times[name] ??= [];
    times[name].push(performance.now() - start);
    uploadId ??= answer.uploadId;
  }
}

const servers = await Promise.all(SIZES.map(() => Server.create()));
try {
  const sides = servers.map((server) => ({ session: new Client(server), times: {} }));
  for (const [index, { session }] of sides.entries()) await fill(session, SIZES[index]);
  // Taking turns spreads the machine's noise over both sides.
  for (let count = 0; count < ROUNDS; count++) for (const side of sides) await round(side);

  console.log(`| Call | ${SIZES.map((size) => `${size} uploads, ms`).join(" | ")} | Ratio |`);
  console.log("|---|--:|--:|--:|");
  for (const name of Object.keys(CALLS)) {
    const [small, large] = sides.map(({ times }) => times[name]);
    const growth = ratios(large, small);
    const cells = [spread(small), spread(large), spread(growth, timesText)];
    console.log(`| ${name} | ${cells.join(" | ")} |`);
    if (median(growth) > 2) process.exitCode = 1;
  }
} finally {
  await Promise.all(servers.map((server) => server.dispose()));
}
