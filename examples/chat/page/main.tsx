import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Chat } from "./chat.js";
import { whoami } from "./requests.js";

/** After erasing, the chat is built anew, so that nothing of the old one stays in the page. */
function App({ name }: { name: string }) {
  const [erasures, setErasures] = useState(0);
  const onErased = () => setErasures(erasures + 1);
  return <Chat key={erasures} name={name} wasErased={erasures > 0} onErased={onErased} />;
}

const root = createRoot(document.getElementById("app") as HTMLElement);

function showFault(text: string) {
  root.render(
    <main className="start">
      <h1>Chat with files</h1>
      <p className="error" role="alert">
        {text}
      </p>
    </main>,
  );
}

whoami(() => showFault("The server cannot be reached. Trying again…")).then(
  (name) => root.render(<App name={name} />),
  () => showFault("The server would not open your chat. Reload the page to try again."),
);
