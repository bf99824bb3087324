// The answers that a host must give itself, in the shape of the component's own errors.

export function refusal(status: number, type: string, message: string): Response {
  return Response.json({ error: { type, message } }, { status });
}

export const noSuchRoute = (): Response => refusal(404, "not_found", "There is no such route.");

export const internalError = (): Response =>
  refusal(500, "internal_error", "The request could not be handled.");
