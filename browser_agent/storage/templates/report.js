"use strict";

document.documentElement.classList.add("scripted");

// Each picture is in the file once at full size; its other places name the first.
for (const copy of document.querySelectorAll("[data-same-as]")) {
  const image = document.getElementById(copy.dataset.sameAs).cloneNode();
  image.removeAttribute("id");
  image.alt = copy.getAttribute("aria-label");
  copy.replaceWith(image);
}

const enlarged = document.getElementById("enlarged");
enlarged.addEventListener("click", () => enlarged.close());
for (const picture of document.querySelectorAll("button.picture")) {
  picture.addEventListener("click", () => {
    const copy = document.createElement("div");
    copy.className = "picture";
    copy.append(...picture.cloneNode(true).children);
    copy.querySelector("img").removeAttribute("id");
    enlarged.querySelector(".stage").replaceChildren(copy);
    enlarged.showModal();
  });
}

const stops = [...document.querySelectorAll("[data-stop]")];
for (const stop of stops) stop.tabIndex = -1;

// The focused stop while it is in sight; once the reader has scrolled away, the one at the top of the window.
function currentIndex() {
  const inSight = (stop) => {
    const box = stop.getBoundingClientRect();
    return box.bottom > 20 && box.top < innerHeight;
  };
  const focused = stops.findIndex((stop) => stop.contains(document.activeElement) && inSight(stop));
  return focused >= 0 ? focused : Math.max(stops.findIndex(inSight), 0);
}

function goTo(index) {
  const stop = stops[Math.min(Math.max(index, 0), stops.length - 1)];
  stop.focus({ preventScroll: true });
  stop.scrollIntoView();
}

const actions = new Map([
  ["j", () => goTo(currentIndex() + 1)],
  ["k", () => goTo(currentIndex() - 1)],
  ["Home", () => goTo(0)],
  ["End", () => goTo(stops.length - 1)],
  ["o", () => stops[currentIndex()].querySelector("details.observation")?.toggleAttribute("open")],
]);

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  if (modified || enlarged.open || !actions.has(event.key)) return;
  event.preventDefault();
  actions.get(event.key)();
});
