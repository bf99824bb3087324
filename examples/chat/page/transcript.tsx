import type { UIMessage } from "ai";
import { Fragment, useEffect, useState } from "react";
import type { ChatState, Ending, Question } from "../server/protocol.js";
import { toMessage } from "../server/question.js";
import { useFollow } from "./follow.js";
import { Icon } from "./icon.js";
import { Message } from "./message.js";

interface Props extends ChatState {
  /** The session's. */
  url: string;
  messages: UIMessage[];
  waiting: Question[];
  onNext(next: Ending["next"]): void;
  onTakeBack(question: Question): void;
}

/** Each question, followed by its answer. */
function turnsOf(messages: UIMessage[]): UIMessage[][] {
  const turns: UIMessage[][] = [];
  for (const message of messages) {
    if (message.role === "user") turns.push([message]);
    else turns.at(-1)?.push(message);
  }
  return turns;
}

/** The messages, and after them the questions that have not reached the Agent yet. */
export function Transcript(props: Props) {
  const { url, messages, waiting, endings, isAnswering, onNext, onTakeBack } = props;
  const { scroller, isBehind, follow } = useFollow();
  const turns = turnsOf(messages);
  const [hasAnswered, setHasAnswered] = useState(false);
  if (isAnswering && !hasAnswered) setHasAnswered(true);

  const justSent = waiting.at(-1)?.id;
  useEffect(() => {
    if (justSent) follow();
  }, [justSent, follow]);

  function jump() {
    follow();
    scroller.current?.focus();
  }

  const isWhole = !endings[turns.at(-1)?.[0].id ?? ""];
  return (
    <div className="transcript">
      {/* A live log would read out every word as it streams in, so the status below speaks for it. */}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard. */}
      <div ref={scroller} role="log" aria-label="Messages" aria-live="off" tabIndex={0}>
        <div className="messages">
          {turns.map((turn, index) => {
            const isLast = index === turns.length - 1;
            const isLive = isLast && isAnswering;
            const ending = isLive ? undefined : endings[turn[0].id];
            const isCurrent = isLast && waiting.length === 0;
            return (
              <Fragment key={turn[0].id}>
                {turn.map((message) => (
                  <Message key={message.id} message={message} url={url} isLive={isLive} />
                ))}
                {isLive && <p className="working note">Working…</p>}
                {ending && <EndingNote ending={ending} onNext={isCurrent ? onNext : undefined} />}
              </Fragment>
            );
          })}
          {waiting.map((question) => (
            <Message
              key={question.id}
              message={toMessage(question)}
              url={url}
              onTakeBack={() => onTakeBack(question)}
            />
          ))}
        </div>
      </div>
      {isBehind && (
        <button type="button" className="latest" onClick={jump}>
          <Icon name="down" />
          Latest
        </button>
      )}
      <p className="unseen" role="status">
        {isAnswering && "The assistant is answering."}
        {!isAnswering && hasAnswered && isWhole && "The assistant has answered."}
      </p>
    </div>
  );
}

/** Without `onNext`, the chat has moved on since. */
function EndingNote({ ending, onNext }: { ending: Ending; onNext?: Props["onNext"] }) {
  return (
    <div className={ending.isError ? "ending error" : "ending"}>
      <p role={onNext && "alert"}>{ending.text}</p>
      {onNext && (
        <button type="button" onClick={() => onNext(ending.next)}>
          {ending.next === "retry" ? "Try again" : "Go on"}
        </button>
      )}
    </div>
  );
}
