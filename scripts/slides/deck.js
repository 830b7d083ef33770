const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const [proofs, count] = ["proofs", "count"].map((id) => document.getElementById(id));
const sections = document.querySelector("select");

// Text sizes, in pixels of the 1280 × 720 stage. Below SPLIT, a slide is cut in two if it can be.
const [LARGEST, SPLIT, SMALLEST] = [32, 26, 18];
let slides = [], at = 0;

addEventListener("typeset", () => {
  all(".slide").forEach(fit);
  start();
});

function fit(slide) {
  const room = slide.querySelector(".room"), items = room.firstElementChild;
  const tooTall = () => items.offsetHeight > room.clientHeight;
  const tooWide = () => items.scrollWidth > items.clientWidth;
  let size = LARGEST;
  const shrink = (least, needed) => {
    while (size > least && needed()) room.style.fontSize = `${--size}px`;
  };
  room.style.fontSize = `${size}px`;
  shrink(SPLIT, () => tooTall() || tooWide());
  const cut = tooTall() && cutPoint(items, room.clientHeight);
  if (cut) {
    const next = slide.cloneNode(true);
    next.querySelector(".items").replaceChildren(...[...items.children].slice(cut));
    next.classList.add("continued");
    slide.after(next);
    return [slide, next].forEach(fit);
  }
  shrink(SMALLEST, () => tooTall() || tooWide());
  for (const answer of all("details", slide)) {
    answer.open = true;
    shrink(SMALLEST, tooTall);
    answer.open = false;
  }
}

// The item that starts the next slide. The slides come out about equally full, and an equation
// stays with the sentence around it.
function cutPoint(items, height) {
  const share = items.offsetHeight / Math.ceil(items.offsetHeight / height);
  const isCode = items.querySelector(":scope > pre");
  const mayStart = (item) =>
    isCode || !(item.matches("div.math, .table-box") || /^[a-z]/.test(item.textContent) && item.previousElementSibling.matches("div.math"));
  const distance = (index) => Math.abs(items.children[index].offsetTop - share);
  const cuts = [...items.children].flatMap((item, index) => (index && mayStart(item) ? [index] : []));
  return cuts.sort((a, b) => distance(a) - distance(b))[0];
}

function start() {
  slides = all(".slide");
  slides.forEach((slide, index) => {
    const heading = slide.querySelector("h1, h2").textContent;
    const isNew = ![...sections.options].some((option) => option.text === heading);
    if (slide.matches(".title, .section, .summary") && isNew) sections.add(new Option(heading, index));
  });
  followAddress();
  document.body.classList.add("ready");
}

function show(index) {
  if (!slides[index]) return;
  slides[at].classList.remove("current");
  slides[(at = index)].classList.add("current");
  count.value = `${at + 1} / ${slides.length}`;
  sections.selectedIndex = [...sections.options].findLastIndex((option) => option.value <= at);
  history.replaceState(null, "", `#${at + 1}`);
}

function turn(step) {
  let index = at + step;
  while (!proofs.checked && slides[index]?.matches(".proof")) index += step;
  show(index);
}

function slide(step) {
  const slider = slides[at]?.querySelector("input");
  slider?.stepUp(step);
  slider?.dispatchEvent(new Event("input"));
}

const followAddress = () => show(Math.min(parseInt(location.hash.slice(1)) || 1, slides.length) - 1);
const KEYS = {
  ArrowRight: () => turn(1), PageDown: () => turn(1), " ": () => turn(1),
  ArrowLeft: () => turn(-1), PageUp: () => turn(-1),
  ArrowUp: () => slide(1), ArrowDown: () => slide(-1),
  Home: () => show(0), End: () => show(slides.length - 1),
  p: () => proofs.click(),
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === sections) return;
  const answer = /^\d$/.test(event.key) && all(".current summary")[event.key - 1];
  const action = answer ? () => answer.click() : (KEYS[event.key] ?? KEYS[event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", followAddress);
document.getElementById("back").onclick = () => turn(-1);
document.getElementById("on").onclick = () => turn(1);
sections.onchange = () => {
  show(Number(sections.value));
  sections.blur();
};

const scale = () => document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
addEventListener("resize", scale);
scale();
