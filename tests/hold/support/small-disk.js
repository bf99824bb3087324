import { statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, scratchFolder } from "../../js/support/helpers.js";

export const DISK_BYTES = 4 << 20;
export const BLOCK_BYTES = 4096;

/**
 * With the signal ignored, a write past the limit fails as on a full disk. A shell counts the limit
 * in blocks of 512 or 1,024 bytes.
 */
const FILE_SIZE_LIMIT = [
  "sh",
  "-c",
  `trap '' XFSZ; ulimit -f ${DISK_BYTES / 1024}; exec "$@"`,
  "sh",
];

/**
 * The options of a host that cannot store `DISK_BYTES`. Where mounting is allowed its folder is on
 * a tmpfs, and `leave` fills that but for some bytes. Elsewhere a `ulimit` bounds each file.
 */
export async function smallDisk(t) {
  const disk = scratchFolder();
  const data = join(disk, "data");
  try {
    await run("mount", ["-t", "tmpfs", "-o", `size=${DISK_BYTES}`, "tmpfs", disk]);
  } catch {
    return { data, launcher: FILE_SIZE_LIMIT };
  }
  t.after(() => run("umount", ["--lazy", disk]));

  function leave(bytes) {
    const ballast = join(disk, "ballast");
    writeFileSync(ballast, "");
    const { bavail, bsize } = statfsSync(disk);
    try {
      writeFileSync(ballast, Buffer.alloc(Math.max(0, bavail * bsize - bytes)));
    } catch (error) {
      // The host has taken some of the room meanwhile.
      if (error.code !== "ENOSPC") throw error;
    }
  }
  return { data, leave };
}
