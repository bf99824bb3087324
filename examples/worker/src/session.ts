// Who is calling. Each browser's session is the random id in a cookie: put your own sign-in here.

/** How long a cookie lasts after a visit. Browsers allow 400 days at most. */
export const SESSION_SECONDS = 365 * 24 * 60 * 60;

export function sessionOf(request: Request): string | undefined {
  return request.headers.get("cookie")?.match(/(?:^|; )satchel-session=([\w-]{1,64})(?:;|$)/)?.[1];
}

/** Tells the page its session, and sets or renews the cookie. */
export function openSession(request: Request): Response {
  // Another site's form posts without the cookie, and must not get it replaced by a new one.
  if (request.method !== "GET")
    return new Response(null, { status: 405, headers: { allow: "GET" } });
  const sessionId = sessionOf(request) ?? crypto.randomUUID();
  // With `Strict`, a link from another site would replace it too.
  const cookie = [`satchel-session=${sessionId}`, "Path=/", "HttpOnly", "SameSite=Lax"];
  cookie.push(`Max-Age=${SESSION_SECONDS}`);
  if (new URL(request.url).protocol === "https:") cookie.push("Secure");
  const headers = { "set-cookie": cookie.join("; "), "cache-control": "no-store" };
  return Response.json({ sessionId }, { headers });
}
