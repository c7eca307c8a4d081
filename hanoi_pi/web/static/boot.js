// Sent inside the page, so that it runs even if the exhibit stops while the other files load.
const { script } = document.body.dataset;

async function reloadOnceBack() {
  document.getElementById("loading").hidden = false;
  document.querySelector("main").hidden = true;
  for (;;) {
    await new Promise((done) => setTimeout(done, 1000));
    const answer = await fetch(`static/${script}`).catch(() => null);
    if (answer?.ok) return location.reload();
  }
}

addEventListener("load", async () => {
  const sheets = [...document.querySelectorAll("link[rel=stylesheet]")];
  try {
    if (!sheets.every(({ sheet }) => sheet.cssRules.length)) throw new Error("no style");
    await import(`./static/${script}`);
  } catch (error) {
    console.error(error);
    reloadOnceBack();
  }
});
