// Decides what is on the screen: the start, a file on its way in, or an open file.
import { find, showStrip } from "./page/dom.ts";
import { chooseFile, onFiles } from "./page/intake.ts";
import { type Input, open } from "./page/opening.ts";
import { showStart } from "./page/screens.ts";
import { Undo } from "./page/undo.ts";
import { Viewer } from "./page/viewer.ts";

const SURPLUS = "One file opens at a time, so only the first was taken.";

const closeButton = find("#close");
const openButton = find("#open-another");
const undo = new Undo(show);

let viewer: Viewer | undefined;
let opening = new AbortController();

/** Stops a file that is on its way in, and puts an open one where Undo finds it. */
function clear(): void {
  opening.abort();
  opening = new AbortController();
  viewer?.hide();
  if (viewer) undo.keep(viewer);
  viewer = undefined;
  closeButton.hidden = openButton.hidden = true;
  document.title = "Satchel";
}

function show(next: Viewer): void {
  clear();
  viewer = next;
  viewer.show();
  closeButton.hidden = openButton.hidden = false;
  document.title = `${viewer.name} · Satchel`;
}

function start(): void {
  clear();
  showStrip("#surplus");
  showStart(load);
}

async function load(input: Input, asksPassword = false): Promise<void> {
  clear();
  const { signal } = opening;
  const opened = await open(input, { signal, asksPassword, onCancel: start });
  if (opened) show(new Viewer(opened, () => load(opened.file, true)));
}

onFiles(([first, ...others]) => {
  load(first);
  showStrip("#surplus", others.length > 0 ? SURPLUS : undefined);
});
openButton.addEventListener("click", chooseFile);
closeButton.addEventListener("click", () => {
  start();
  undo.focus();
});
start();
