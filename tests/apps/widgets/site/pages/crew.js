import Dropzone from "dropzone";
import "dropzone/dist/dropzone.css";
import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import $ from "jquery";
import addSelect2 from "select2";
import "select2/dist/css/select2.css";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.default.css";
import { api, flash, key, root, saveAndLeave, showList } from "../office.js";

addSelect2(window, $);
Dropzone.autoDiscover = false;

async function showForm() {
  const [choices, member, documents] = await Promise.all([api("choices"), api(`crew/${key}`), api("document")]);
  const field = (id, label, control) => `<div class="field"><label for="${id}">${label}</label>${control}</div>`;
  const input = (id, label) => field(id, label, `<input id="${id}" required>`);
  const list = (id, label, options) =>
    field(id, label, `<select id="${id}" ${Array.isArray(member[id]) ? "multiple" : ""}>
      ${options.map((option) => `<option>${option}</option>`).join("")}</select>`);
  root.innerHTML = `<form id="member">
      ${input("name", "Name")}
      ${list("harbour", "Home harbour", choices.harbours)}
      ${list("languages", "Languages", choices.languages)}
      ${list("role", "Role", choices.roles)}
      ${list("certificates", "Certificates", choices.certificates)}
      ${input("joined", "Joined")}
      ${input("medical", "Medical due")}
      <button class="save">Save</button>
    </form>
    <h2>Documents</h2>
    <form id="documents" class="dropzone" action="/api/document"></form>`;
  for (const [id, value] of Object.entries(member)) $(`#${id}`).val(value);

  $("#harbour, #languages").select2({ width: "100%" });
  new TomSelect("#role", {});
  new TomSelect("#certificates", { plugins: ["remove_button"] });
  flatpickr("#joined", { allowInput: true });
  flatpickr("#medical", {});
  const zone = new Dropzone("#documents", { params: { crew: key } });
  zone.on("success", (file) => flash(`Uploaded ${file.name}.`));
  for (const file of documents.filter(({ crew }) => crew === Number(key))) {
    zone.emit("addedfile", file);
    zone.emit("complete", file);
  }

  $("#member").on("submit", (event) => {
    event.preventDefault();
    const fields = Object.fromEntries(Object.keys(member).map((id) => [id, $(`#${id}`).val()]));
    saveAndLeave("crew", fields, fields.name);
  });
}

if (key) await showForm();
else showList("crew", await api("crew"), { Name: "name", Role: "role", "Home harbour": "harbour" });
