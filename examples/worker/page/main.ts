// Lists the files of earlier visits, and takes new ones.
import { type ClientOptions, list } from "satchel-wasm/client";
import { connect } from "./connection";
import { button, errorBox, find } from "./dom";
import { Entry } from "./entry";
import { addCard, showCount } from "./list";
import { onFiles, picker } from "./picker";
import { reasonInWords } from "./words";

/** New files wait for the list, so that none can be both in it and on the page. */
const client: Promise<ClientOptions> = showEarlierFiles();

async function showEarlierFiles(): Promise<ClientOptions> {
  for (;;) {
    try {
      const options = await connect();
      const uploads = await list(options);
      // Oldest first, as the server works on them, so that those are watched first.
      const entries = uploads.map((listed) => {
        const entry = new Entry(listed.part.filename, listed.size, client);
        entry.restore(listed, options);
        return entry;
      });
      entries.at(-1)?.card.setOpen(true);
      for (const { card } of entries.reverse()) addCard(card.root, "oldest");
      showCount();
      return options;
    } catch (error) {
      await askToRetry(`Your files could not be listed. ${reasonInWords(error)}`);
    }
  }
}

async function askToRetry(message: string): Promise<void> {
  const alert = find("#alert");
  await new Promise<void>((retry) => alert.append(errorBox(message, button("Try again", retry))));
  picker.focus();
  alert.replaceChildren();
}

onFiles((files) => {
  for (const file of files) {
    const entry = new Entry(file.name, file.size, client);
    entry.card.setOpen(file === files.at(-1));
    addCard(entry.card.root, "newest");
    entry.send(file);
  }
});

// A file that the server does not have yet would be lost without a word.
addEventListener("beforeunload", (event) => {
  if (document.querySelector('.unsent[data-state="busy"]')) event.preventDefault();
});
