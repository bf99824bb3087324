import { generateId, type UIMessage } from "ai";
import { useEffect, useEffectEvent } from "react";
import type { Question } from "../server/protocol.js";
import { act } from "./requests.js";
import { useStored } from "./stored.js";

const RETRY_MS = 2000;

interface Options {
  name: string;
  /** The history, as the Agent has it. */
  messages: UIMessage[];
  /** Whether a question may go now. */
  isOpen: boolean;
  /** Gets a question that has left the outbox unsent. */
  onReturn(question: Question): void;
  /** Hears that the server will never take it. */
  onRefused(): void;
}

/** Keeps each question until it shows in the history, and sends them in order. */
export function useOutbox({ name, messages, isOpen, onReturn, onRefused }: Options) {
  const [questions, update] = useStored<Question[]>(`${name}/outbox`, []);
  const hasArrived = (question: Question) => messages.some(({ id }) => id === question.id);
  const drop = ({ id }: Question) => update((all) => all.filter((it) => it.id !== id));

  useEffect(() => questions.filter(hasArrived).forEach(drop));

  const waiting = questions.filter((question) => !hasArrived(question));
  const next = isOpen ? waiting[0] : undefined;
  const refuse = useEffectEvent((question: Question) => {
    takeBack(question);
    onRefused();
  });

  useEffect(() => {
    let isWanted = true;
    async function deliver(question: Question) {
      const outcome = await act(name, "ask", question);
      if (!isWanted) return;
      if (outcome === "refused") refuse(question);
      if (outcome === "later") setTimeout(() => isWanted && deliver(question), RETRY_MS);
    }
    if (next) deliver(next);
    return () => {
      isWanted = false;
    };
  }, [name, next]);

  function send({ text, files }: Omit<Question, "id">) {
    update((all) => [...all, { id: generateId(), text, files }]);
  }

  function takeBack(question: Question) {
    drop(question);
    onReturn(question);
  }

  return { waiting, send, takeBack };
}
