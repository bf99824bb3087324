// The files that Satchel made from an upload: its Markdown, pictures and members.
import {
  type Artifact,
  type ClientOptions,
  type FilePart,
  get,
  uploadIdOf,
} from "satchel-wasm/client";

export class Artifacts {
  readonly #byPath: Map<string, Artifact>;

  constructor(
    readonly all: Artifact[],
    private readonly part: FilePart,
    private readonly client: ClientOptions,
  ) {
    this.#byPath = new Map(all.map((artifact) => [artifact.path, artifact]));
  }

  /** The Markdown. */
  get content(): Artifact | undefined {
    return this.all.find(({ role }) => role === "content");
  }

  /** The one that the target of a Markdown link names, if any. */
  named(target: string): Artifact | undefined {
    try {
      return this.#byPath.get(decodeURIComponent(target));
    } catch {
      // A stray `%` makes it the name of nothing.
      return undefined;
    }
  }

  urlOf(artifact: Artifact): string {
    return `${this.client.url}/${this.#routeOf(artifact)}`;
  }

  read(artifact: Artifact, start: number, length: number): Promise<Blob> {
    const headers = { range: `bytes=${start}-${start + length - 1}` };
    return get(this.#routeOf(artifact), { ...this.client, headers });
  }

  #routeOf({ path }: Artifact): string {
    const encoded = path.split("/").map(encodeURIComponent).join("/");
    return `uploads/${uploadIdOf(this.part)}/${encoded}`;
  }
}
