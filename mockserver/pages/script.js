// Niceties only: every page works without them.
document.documentElement.classList.add("scripted");

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // browsers offer the clipboard only on loopback and HTTPS
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

document.addEventListener("keydown", (event) => {
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  if (sends && event.target.matches("[data-enter-sends]")) {
    event.preventDefault();
    event.target.form.querySelector("button").click();
  }
});

// A form that is on its way is not sent again: a model may take seconds to answer as the user.
document.addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
  setTimeout(() => (event.target.ariaBusy = null), 30000); // the person may have pressed Stop
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

addEventListener("DOMContentLoaded", () => {
  for (const time of document.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  }
});
