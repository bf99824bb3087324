// Each visitor's chat is named by the random id in a cookie. Put your own sign-in here.

/** Renewed at each visit. */
const COOKIE_SECONDS = 365 * 24 * 60 * 60;

/** The name of the one chat that this request may reach. */
export function chatOf(request: Request): string | undefined {
  return request.headers.get("cookie")?.match(/(?:^|; )chat=([\w-]+)/)?.[1];
}

/** Tells the page the name of its chat, and gives a new visitor one. */
export function whoami(request: Request): Response {
  const name = chatOf(request) ?? crypto.randomUUID();
  const secure = new URL(request.url).protocol === "https:" ? "; Secure" : "";
  const cookie = `chat=${name}; Path=/; HttpOnly; SameSite=Strict; Max-Age=${COOKIE_SECONDS}${secure}`;
  const headers = { "set-cookie": cookie, "cache-control": "no-store" };
  return Response.json({ name }, { headers });
}
