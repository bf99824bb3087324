// The description is valid, has every route, and fits each answer that the conformance suite gets.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import { assertConforms } from "../conformance/support/run.js";
import { listen, ROOT } from "../js/support/helpers.js";
import { check } from "./support/suite.js";

const token = "a-token-that-is-long-enough-to-sign-with";

/** So that a field which the description lacks is a fault too. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, part) =>
    part?.type === "object" ? { additionalProperties: false, ...part } : part,
  );

async function operationsOf(server) {
  const validator = new Validator();
  assert.deepEqual(
    await validator.validate(await (await fetch(`${server.url}/openapi.yaml`)).text()),
    { valid: true },
  );
  return Object.entries(validator.resolveRefs().paths).flatMap(
    ([path, { parameters: _, ...methods }]) => {
      const pattern = new RegExp(`^${path.replace("{path}", ".+").replace(/{\w+}/g, "[^/]+")}/?$`);
      return Object.entries(methods).map(([method, it]) => ({
        ...it,
        method: method.toUpperCase(),
        pattern,
      }));
    },
  );
}

check(
  "the OpenAPI description fits the server",
  async (server) => {
    const operations = await operationsOf(server);
    const table = readFileSync(join(ROOT, "guest/files/routes/src/route.rs"), "utf8");
    assert.equal(
      operations.filter(({ tags }) => tags[0] !== "server").length,
      table.match(/^ {4}\("[A-Z]+", /gm).length,
    );

    const [ajv, faults, unseen] = [new Ajv({ strict: false }), [], new Set(operations)];
    function judge({ method, url }, status, body) {
      const operation = operations.find(
        (it) => it.method === method && it.pattern.test(url.split("?")[0]),
      );
      if (!operation) return;
      const described =
        operation.responses[status] ?? (status >= 400 && operation.responses.default);
      const schema = described?.content?.["application/json"]?.schema;
      if (!described || (schema && !ajv.validate(closed(schema), JSON.parse(body))))
        faults.push(`${operation.operationId} ${status}: ${JSON.stringify(ajv.errors)}`);
      if (status < 400) unseen.delete(operation);
    }
    const watcher = await listen((incoming, outgoing) => {
      const { method, headers, url: path } = incoming;
      const onward = request(server.url, { method, headers, path }, async (answer) => {
        const body = await buffer(answer);
        judge(incoming, answer.statusCode, body);
        outgoing.writeHead(answer.statusCode, answer.headers).end(body);
      });
      incoming
        .on("error", () => onward.destroy())
        .pipe(onward)
        .on("error", () => {});
    });
    try {
      await assertConforms({ url: watcher.url, token });
      const headers = { authorization: `Bearer ${token}` };
      for (const [method, path] of [
        ["POST", "/sessions/s/token"],
        ["GET", "/health"],
        ["GET", "/metrics"],
      ])
        await (await fetch(watcher.url + path, { method, headers })).text();
    } finally {
      watcher.close();
    }
    assert.deepEqual([faults, [...unseen].map(({ operationId }) => operationId)], [[], []]);
  },
  ["--token", token],
);
