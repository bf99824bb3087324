// What the page says in place of codes, flags and numbers.
import { type Capabilities, type Progress, SatchelError } from "satchel-wasm/client";

const FLAGS: Record<string, string> = {
  embeddedImages: "Has pictures",
  ocr: "Partly read by OCR",
  needsOcr: "Has scans that were not read",
  truncated: "Read only in part",
  assetOnly: "Kept without text",
};

const STAGES: Record<string, string> = {
  uploading: "Sending",
  verifying: "Checking",
  artifacts: "Reading what it holds",
};

/** For the failures that another try would repeat. */
export const ADVICE: Record<string, string | undefined> = {
  corrupt: "Save or download it again, and add the new copy.",
  unsupported: "Add it in another format.",
  "too-large": "Add it in smaller pieces.",
};

const UNITS = ["bytes", "KB", "MB", "GB"];

export function flagsInWords(capabilities: Capabilities): string[] {
  return Object.keys(capabilities).flatMap((flag) => FLAGS[flag] ?? []);
}

export function stageInWords({ stage }: Progress): string {
  return STAGES[stage] ?? "Reading";
}

export function sizeInWords(bytes: number): string {
  const power = Math.floor(Math.log2(bytes || 1) / 10);
  const amount = (bytes / 1024 ** power).toLocaleString("en", { maximumFractionDigits: 1 });
  return `${amount} ${bytes === 1 ? "byte" : UNITS[power]}`;
}

export function countInWords(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Why a call failed. Satchel's own messages are sentences for people; other errors are not. */
export function reasonInWords(error: unknown): string {
  if (!(error instanceof SatchelError)) {
    console.error(error);
    return "Something unexpected happened.";
  }
  if (error.code === "forbidden")
    return "This browser's session has ended, or it refuses cookies. Reload the page.";
  return error.message;
}
