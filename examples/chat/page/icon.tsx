const PATHS = {
  attach: "M17 8v8a5 5 0 0 1-10 0V6.5a3.5 3.5 0 0 1 7 0V15.5a2 2 0 0 1-4 0V8",
  close: "M7 7l10 10M17 7L7 17",
  down: "M12 5v14M6 13l6 6 6-6",
};

/** Decoration. What it means is in the text or the label beside it. */
export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
