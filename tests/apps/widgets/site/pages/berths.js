import { select } from "d3-selection";
import { api, flash, root } from "../office.js";

const COLOURS = { Free: "#7cc68d", Taken: "#e9b44c", Closed: "#b5b5b5" };
const [{ states }, berths] = await Promise.all([api("choices"), api("berth")]);

root.innerHTML = `<p>Green is free, amber is taken and grey is closed. Click a berth to change it.</p>
  <svg width="760" height="380"></svg>
  <form hidden><h2></h2><p></p>
    <div class="field"><label for="state">State</label><select id="state"></select></div>
    <button class="save">Save</button>
  </form>`;
const form = root.querySelector("form");
form.state.append(...states.map((state) => new Option(state)));

const plan = select(root).select("svg").style("background", "#dcedf7");
const top = (row) => 25 + row * 90;
plan.selectAll("text").data(new Set(berths.map((berth) => berth.pontoon))).join("text")
  .attr("x", 16).attr("y", (_, row) => top(row) + 35).text((pontoon) => pontoon);
const shapes = plan.selectAll("rect").data(berths).join("rect")
  .attr("x", (_, index) => 120 + (index % 6) * 104).attr("y", (_, index) => top(Math.floor(index / 6)))
  .attr("width", 88).attr("height", 60).attr("rx", 8).attr("fill", (berth) => COLOURS[berth.state])
  .style("cursor", "pointer").on("click", (_, berth) => show(berth));
shapes.append("title").text((berth) => `Berth ${berth.name}`);

function show(berth) {
  form.hidden = false;
  form.querySelector("h2").textContent = `Berth ${berth.name}`;
  form.querySelector("p").textContent = `${berth.basin}, ${berth.depth} m deep.`;
  form.state.value = berth.state;
  form.onsubmit = async (event) => {
    event.preventDefault();
    Object.assign(berth, await api(`berth/${berth.id}`, "PATCH", { state: form.state.value }));
    shapes.attr("fill", ({ state }) => COLOURS[state]);
    flash(`Saved berth ${berth.name}.`);
  };
}
