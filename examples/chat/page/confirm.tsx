import { type MouseEvent, type ReactNode, useId, useLayoutEffect, useRef } from "react";

interface Props {
  title: string;
  /** The words on the button that destroys. */
  action: string;
  isBusy?: boolean;
  children: ReactNode;
  onConfirm(): void;
  onCancel(): void;
}

/** Asks before something is destroyed. It is open for as long as it is rendered. */
export function Confirm({ title, action, isBusy, children, onConfirm, onCancel }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const textId = useId();

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to the button that opened it.
    return () => element?.close();
  }, []);

  // The second half of a double click may land on a button that has just appeared there.
  const once = (onClick: () => void) => (event: MouseEvent) => {
    if (event.detail < 2 && !isBusy) onClick();
  };

  return (
    <dialog ref={dialog} aria-labelledby={titleId} aria-describedby={textId} onCancel={onCancel}>
      <h2 id={titleId}>{title}</h2>
      <div id={textId}>{children}</div>
      <div className="buttons">
        <button type="button" aria-disabled={isBusy} onClick={once(onCancel)}>
          Cancel
        </button>
        <button type="button" className="danger" aria-disabled={isBusy} onClick={once(onConfirm)}>
          {action}
        </button>
      </div>
    </dialog>
  );
}
