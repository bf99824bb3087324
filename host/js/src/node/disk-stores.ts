import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { toSatchelError } from "../errors.js";
import type { Stores } from "../stores/types.js";
import { WorkspaceBlobs } from "../stores/workspace-blobs.js";
import { DiskJournal } from "./disk-journal.js";
import { DiskWorkspace } from "./disk-workspace.js";
import { lock } from "./lock.js";

/** Stores in a folder on disk, which they keep locked against other processes. */
export interface DiskStores extends Required<Stores> {
  /** Gives up the lock. `satchel.close()` calls it. */
  close(): void;
}

/**
 * Returns stores in a folder on disk. Each session's files are in `sessions/ID/`, the blob with the
 * ref `ID/NAME` is `blobs/ID/NAME`, and the logs are in `journal/`. It fails as `conflict` while
 * another process uses the folder.
 */
export function diskStores(folder: string): DiskStores {
  let close: (() => void) | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    const root = realpathSync(folder);
    close = lock(join(root, "node.lock"));
    const staging = join(root, "staging");
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging);
    return {
      workspace: new DiskWorkspace(join(root, "sessions"), staging),
      journal: new DiskJournal(join(root, "journal"), staging),
      blobs: new WorkspaceBlobs(new DiskWorkspace(join(root, "blobs"), staging)),
      close,
    };
  } catch (error) {
    close?.();
    throw toSatchelError(error, "storage");
  }
}
