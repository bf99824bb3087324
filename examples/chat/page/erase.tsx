import { useState } from "react";
import { Confirm } from "./confirm.js";
import { act } from "./requests.js";
import { forgetStored } from "./stored.js";

/** Calls `onErased` only once the server has said that all is gone. */
export function EraseButton({ name, onErased }: { name: string; onErased(): void }) {
  const [stage, setStage] = useState<"closed" | "asking" | "erasing" | "failed">("closed");

  async function erase() {
    setStage("erasing");
    if ((await act(name, "erase")) !== "done") return setStage("failed");
    forgetStored(name);
    onErased();
  }

  return (
    <>
      <button type="button" className="quiet" onClick={() => setStage("asking")}>
        Erase chat
      </button>
      {stage !== "closed" && (
        <Confirm
          title="Erase this chat?"
          action={stage === "erasing" ? "Erasing…" : "Erase"}
          isBusy={stage === "erasing"}
          onConfirm={erase}
          onCancel={() => setStage("closed")}
        >
          <p>All its messages and files will be gone for good.</p>
          {stage === "failed" && (
            <p className="error" role="alert">
              The chat is not erased yet: you are offline, or the server has a fault. Try again in a
              moment.
            </p>
          )}
        </Confirm>
      )}
    </>
  );
}
