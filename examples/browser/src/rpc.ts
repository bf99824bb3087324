// Calls the methods of an object that lives on the other side of a MessagePort. A call of `close`
// is the last: an open port would keep the object in memory.

export type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** `code` is a SatchelError's, which cloning an error would lose. */
export interface Failure {
  message: string;
  code?: string;
}

export function serve(port: MessagePort, target: object): void {
  port.addEventListener("message", async ({ data: { id, method, args } }) => {
    try {
      const result = await Reflect.get(target, method).apply(target, args);
      port.postMessage({ id, result });
    } catch (error) {
      const { message, code } = error as Failure;
      port.postMessage({ id, failure: { message, code } });
    }
    if (method === "close") port.close();
  });
  port.start();
}

export function connect<T>(port: MessagePort): Remote<T> {
  const pending = new Map<number, PromiseWithResolvers<unknown>>();
  let lastId = 0;

  port.addEventListener("message", ({ data: { id, result, failure } }) => {
    const call = pending.get(id);
    pending.delete(id);
    if (failure) call?.reject(Object.assign(new Error(), failure));
    else call?.resolve(result);
  });
  port.start();

  function send(method: string | symbol, ...args: unknown[]): Promise<unknown> {
    const call = Promise.withResolvers();
    pending.set(++lastId, call);
    port.postMessage({ id: lastId, method, args });
    return method === "close" ? call.promise.finally(() => port.close()) : call.promise;
  }

  return new Proxy({} as Remote<T>, { get: (_, method) => send.bind(null, method) });
}
