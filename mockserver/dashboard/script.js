// Every page works without this script.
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

// A duplicated tab shows the same form as Back does. So a tab names itself when it first saves one.
document.addEventListener("submit", ({ target, submitter }) => {
  const { tab, opened } = target.elements;
  if (!tab) return;
  const [formId] = JSON.parse(opened.value);
  if (!/^(extend|switch) /.test(submitter?.value)) sessionStorage[formId] ??= Math.random();
  tab.value = sessionStorage[formId] ?? "";
});

function localise(page) {
  for (const time of page.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  }
  return page;
}

// Only what differs is replaced, so the focus, a selection and an open fold stay as they are.
function update(old, fresh) {
  if (old.open !== undefined) fresh.open = old.open;
  if (!old.cloneNode().isEqualNode(fresh.cloneNode())) return old.replaceWith(fresh);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, n) => (olds[n] ? update(olds[n], child) : old.append(child)));
  olds.slice(freshes.length).forEach((child) => child.remove());
}

// Clients wait while a page is made, so one that takes long is asked for less often.
async function follow(live, pause = 1000) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  if (document.hidden) return follow(live);
  const asked = performance.now();
  const html = await fetch(location.href).then((answer) => answer.text()).catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#live");
  document.body.classList.toggle("gone", !fresh);
  if (fresh) update(live, localise(fresh));
  follow(live, Math.max(1000, 5 * (performance.now() - asked)));
}

addEventListener("DOMContentLoaded", () => {
  localise(document);
  document.querySelectorAll("#live").forEach((live) => follow(live));
});
