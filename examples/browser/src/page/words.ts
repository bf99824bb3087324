const SIZE_UNITS = ["bytes", "KB", "MB", "GB"];

export const formatNumber = (number: number) => number.toLocaleString("en");

export const count = (number: number, noun: string) =>
  `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;

export function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), SIZE_UNITS.length - 1);
  return `${formatNumber(Number((bytes / 1024 ** power).toFixed(1)))} ${SIZE_UNITS[power]}`;
}
