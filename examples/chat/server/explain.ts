import { APICallError, LoadAPIKeyError, RetryError } from "ai";

export const TOO_SLOW = "The model took too long to answer.";

/** Says why a call of the model failed. It never quotes the provider, who may quote the key. */
export function explain(thrown: unknown): string {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  if (LoadAPIKeyError.isInstance(error))
    return "This chat has no key for its model. Whoever runs it must set MODEL_API_KEY.";
  if (APICallError.isInstance(error)) return explainStatus(error.statusCode);
  if (error instanceof Error && error.name === "TimeoutError") return TOO_SLOW;
  return "Something went wrong while the model was answering.";
}

function explainStatus(status: number | undefined): string {
  switch (status) {
    case undefined:
      return "The model could not be reached.";
    case 400:
    case 413:
      return "The model refused the request. If this chat has grown too long, erase it and start anew.";
    case 401:
    case 403:
      return "The model's provider refused this chat's key. Whoever runs it must check MODEL_API_KEY.";
    case 404:
      return "The provider does not know the model. Whoever runs this chat must check MODEL_ID.";
    case 429:
      return "The model is getting too many requests. Wait a minute before you try again.";
    default:
      return "The model's provider has a fault at the moment.";
  }
}
