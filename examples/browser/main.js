const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

document.querySelector("input").addEventListener("change", ({ target }) => {
  if (target.files[0]) worker.postMessage(target.files[0]);
});

worker.addEventListener("message", ({ data: { status, markdown = "" } }) => {
  document.querySelector("output").textContent = status;
  document.querySelector("pre").textContent = markdown;
});
