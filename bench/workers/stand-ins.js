// unpdf asks for Node 24. These are the built-ins that it uses for text and an older Node lacks.
// V8's flags for them would void Node's cache of its own code, and so slow unpdf's start.

function supply(owner, methods) {
  for (const [name, value] of Object.entries(methods)) {
    if (name in owner) continue;
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

export function supplyBuiltIns() {
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  supply(globalThis, { Iterator: { prototype: iterators } });
  supply(iterators, {
    some(test) {
      return [...this].some(test);
    },
    find(test) {
      return [...this].find(test);
    },
    filter(test) {
      return [...this].filter(test).values();
    },
    toArray() {
      return [...this];
    },
  });
  supply(ArrayBuffer.prototype, {
    transferToFixedLength(length = this.byteLength) {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  });
}
