const POLL_MS = 300;
const MARKDOWN_BYTES = 200_000;
const PICTURE_ROLES = ["image", "scan", "model-image"];

const session = fetch("/session")
  .then((response) => response.json())
  .then(({ sessionId }) => `/sessions/${sessionId}`);

async function request(path, init) {
  const response = await fetch((await session) + path, init);
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

/** Uses XMLHttpRequest, since `fetch` does not tell how much has been sent. */
async function send(file, onProgress) {
  const form = new FormData();
  form.append("file", file);
  const xhr = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  xhr.open("POST", `${await session}/upload-async`);
  xhr.upload.onprogress = ({ loaded, total }) =>
    onProgress({ stage: "sending", done: loaded, total });
  await new Promise((resolve) => {
    xhr.onloadend = resolve;
    xhr.send(form);
  });
  if (xhr.status !== 202) throw new Error(xhr.response?.error?.message ?? "The upload failed.");
  return xhr.response.uploadId;
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** One file on the page. All that comes from the file is set as text, never as HTML. */
class Card {
  #root = document.querySelector("template").content.firstElementChild.cloneNode(true);

  constructor(filename) {
    this.#part("h2").textContent = filename;
    document.querySelector("main").prepend(this.#root);
  }

  showProgress({ stage, done, total } = { stage: "queued" }) {
    this.#part(".status").textContent = stage;
    if (total) Object.assign(this.#part("progress"), { max: total, value: done });
    else this.#part("progress").removeAttribute("value");
  }

  async follow(uploadId) {
    const path = `/uploads/${uploadId}`;
    let upload = await (await request(path)).json();
    while (upload.status === "processing") {
      this.showProgress(upload.progress);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      upload = await (await request(path)).json();
    }
    const remove = () => request(path, { method: "DELETE" }).then(() => this.#root.remove());
    Object.assign(this.#part("button"), { hidden: false, onclick: remove });
    if (upload.status !== "ready") throw new Error(upload.error ?? "The upload was removed.");
    await this.#showResult(path, upload);
    this.#end("ready");
  }

  fail(error) {
    this.#part(".warnings").append(element("li", { textContent: error.message }));
    this.#end("failed");
  }

  async #showResult(
    path,
    { uploadId, mimeType, capabilities = {}, warnings = [], artifacts = [] },
  ) {
    const flags = Object.keys(capabilities).filter((flag) => capabilities[flag] === true);
    this.#fill(".flags", [mimeType, ...flags]);
    this.#fill(
      ".warnings",
      warnings.map(({ message }) => message),
    );
    const pathOf = (artifact) =>
      `${path}/${artifact.path.split("/").map(encodeURIComponent).join("/")}`;
    for (const picture of artifacts.filter(({ role }) => PICTURE_ROLES.includes(role))) {
      const src = (await session) + pathOf(picture);
      this.#part(".images").append(element("img", { src, alt: picture.path, loading: "lazy" }));
    }
    const content = artifacts.find(({ role }) => role === "content");
    if (content?.size) {
      const start = await request(pathOf(content), {
        headers: { range: `bytes=0-${MARKDOWN_BYTES - 1}` },
      });
      this.#showText(
        ".markdown",
        (await start.text()) + (content.size > MARKDOWN_BYTES ? "\n…" : ""),
      );
    }
    this.#showText(".block", await (await request(`/attachments?uploadIds=${uploadId}`)).text());
  }

  #fill(selector, lines) {
    this.#part(selector).append(...lines.map((textContent) => element("li", { textContent })));
  }

  #showText(selector, text) {
    this.#part(selector).hidden = false;
    this.#part(`${selector} pre`).textContent = text;
  }

  #end(status) {
    this.#root.className = status;
    this.#part(".status").textContent = status;
    this.#part("progress").hidden = true;
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }
}

function add(files) {
  for (const file of files) {
    const card = new Card(file.name);
    send(file, (progress) => card.showProgress(progress))
      .then((uploadId) => card.follow(uploadId))
      .catch((error) => card.fail(error));
  }
}

document.querySelector("input").addEventListener("change", ({ target }) => {
  add([...target.files]);
  target.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  add(event.dataTransfer.files);
});

const { uploads } = await (await request("/uploads")).json();
for (const { uploadId, filename } of uploads) {
  const card = new Card(filename);
  card.follow(uploadId).catch((error) => card.fail(error));
}
