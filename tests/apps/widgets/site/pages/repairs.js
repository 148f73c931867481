import Sortable from "sortablejs";
import { api, flash, root } from "../office.js";

const [{ stages }, repairs] = await Promise.all([api("choices"), api("repair")]);
repairs.sort((one, other) => one.position - other.position);

const card = ({ id, title }) => `<div class="card" data-id="${id}">${title}</div>`;
const column = (stage) => `<section><h2>${stage}</h2><div class="cards" data-stage="${stage}">
  ${repairs.filter((repair) => repair.stage === stage).map(card).join("")}</div></section>`;
root.innerHTML = `<div class="board">${stages.map(column).join("")}</div>`;

async function onEnd({ item, from, to, oldIndex, newIndex }) {
  if (from === to && oldIndex === newIndex) return;
  for (const list of new Set([from, to])) {
    const { stage } = list.dataset;
    await Promise.all([...list.children].map((each, position) => api(`repair/${each.dataset.id}`, "PATCH", { stage, position })));
  }
  flash(`Moved "${item.textContent}" to ${to.dataset.stage}.`);
}

for (const list of root.querySelectorAll(".cards")) Sortable.create(list, { group: "repairs", animation: 150, onEnd });
