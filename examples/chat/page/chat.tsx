import { useState } from "react";
import { useAttachments } from "./attachments.js";
import { Composer, focusComposer } from "./composer.js";
import { useConnection } from "./connection.js";
import { EraseButton } from "./erase.js";
import { useOutbox } from "./outbox.js";
import { useRemovals } from "./removals.js";
import { act } from "./requests.js";
import { useStored } from "./stored.js";
import { Transcript } from "./transcript.js";
import { Welcome } from "./welcome.js";

interface Props {
  name: string;
  wasErased: boolean;
  onErased(): void;
}

/** The whole page, for the chat of that `name`. */
export function Chat({ name, wasErased, onErased }: Props) {
  const url = `/agents/chat/${name}/sessions/this`;
  const { status, messages, isAnswering, endings } = useConnection(name);
  const isOnline = status === "online";
  const [fault, setFault] = useState("");
  const [draft, updateDraft] = useStored(`${name}/draft`, "");
  const { removals, addRemoval } = useRemovals(name, url);
  const { waiting, send, takeBack } = useOutbox({
    name,
    messages,
    isOpen: isOnline && !isAnswering,
    // Its files return by themselves, as no message has used them.
    onReturn({ text }) {
      updateDraft((draft) => `${text}\n${draft}`.trim());
      focusComposer();
    },
    onRefused() {
      setFault("The server did not take your message. Reload the page, and send it again.");
    },
  });
  const spokenFor = [...removals, ...waiting.flatMap(({ files }) => files)];
  const files = useAttachments({ url, isOnline, spokenFor, remove: addRemoval });

  function sendDraft() {
    setFault("");
    send({ text: draft.trim(), files: files.take() });
    updateDraft(() => "");
  }

  /** For buttons that go away once they have worked. */
  async function request(action: "stop" | "retry") {
    setFault("");
    focusComposer();
    const outcome = await act(name, action);
    if (outcome !== "done") setFault("That did not reach the server. Try again in a moment.");
  }

  function goOn() {
    focusComposer();
    send({ text: "Go on.", files: [] });
  }

  const isEmpty = messages.length === 0 && waiting.length === 0;
  return (
    <>
      <header className="bar">
        <h1>Chat with files</h1>
        <EraseButton name={name} onErased={onErased} />
      </header>
      <main>
        <div role="status">
          {status === "offline" && (
            <p className="offline">
              You are offline. What you send or remove will go through once the connection is back.
            </p>
          )}
        </div>
        {isEmpty ? (
          <Welcome isLoaded={isOnline} wasErased={wasErased} />
        ) : (
          <Transcript
            {...{ url, messages, waiting, endings, isAnswering }}
            onTakeBack={takeBack}
            onNext={(next) => (next === "retry" ? request("retry") : goOn())}
          />
        )}
        <Composer
          draft={draft}
          fault={fault}
          attachments={files.attachments}
          onDraft={(text) => updateDraft(() => text)}
          onAttach={files.attach}
          onDetach={files.detach}
          onSend={sendDraft}
          onStop={isAnswering ? () => request("stop") : undefined}
        />
      </main>
    </>
  );
}
