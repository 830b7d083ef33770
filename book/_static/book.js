const all = (selector) => [...document.querySelectorAll(selector)];

addEventListener("typeset", () => {
  fitBoxes();
  if (!readerHasMoved) revealTarget(); // typesetting has moved it
});

let readerHasMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
for (const event of ["wheel", "keydown", "pointerdown"]) {
  addEventListener(event, () => (readerHasMoved = true), { once: true, passive: true });
}

// A link may point into a folded proof or solution.
function revealTarget() {
  const target = document.querySelector(":target");
  for (const fold of all("details")) fold.open ||= fold.contains(target);
  target?.scrollIntoView();
}
addEventListener("hashchange", revealTarget);

// What is too wide for the page scrolls in its own box, which the keyboard must be able to reach.
function fitBoxes() {
  const formulas = all("span.math:not(.wide)").filter((formula) => {
    const line = formula.closest("p, li, dd, summary, figcaption");
    return line?.clientWidth && formula.offsetWidth > line.clientWidth - 16;
  });
  for (const formula of formulas) formula.classList.add("wide");
  const boxes = all("pre, .table-box, div.math > mjx-container, .math.wide");
  for (const box of boxes.filter((box) => box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
}
let fitting;
function fitSoon() {
  cancelAnimationFrame(fitting);
  fitting = requestAnimationFrame(fitBoxes);
}
for (const event of ["load", "resize", "toggle"]) addEventListener(event, fitSoon, true);

// Fetch a slider's hidden frames as the reader comes near, so that it answers at once.
function loadPictures(selector, parent = document) {
  for (const picture of parent.querySelectorAll(selector)) picture.loading = "eager";
}
const approach = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && loadPictures("img", entry.target)),
  { rootMargin: "100% 0px" },
);
all(".mlbook-slider").forEach((figure) => approach.observe(figure));

addEventListener("beforeprint", () => {
  loadPictures("img:not([hidden])");
  for (const fold of all("details.sd-dropdown")) fold.open = true;
});

document.querySelector("button.theme").addEventListener("click", () => {
  const page = document.documentElement.dataset;
  page.theme = page.theme === "dark" ? "light" : "dark";
  localStorage.setItem("mlbook-theme", page.theme);
});

// The contents mark the section being read, and on a phone they close once one is chosen.
const contents = document.getElementById("contents");
contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));
contents.scrollTop = (contents.querySelector("a.current")?.offsetTop ?? 0) - innerHeight / 3;
const reading = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      contents.querySelector(`a[href="#${target.id}"]`)?.classList.toggle("reading", isIntersecting);
    }
  },
  { rootMargin: "-30% 0px -70%" },
);
all("article > section > section").forEach((section) => reading.observe(section));
