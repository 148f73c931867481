import Quill from "quill";
import "quill/dist/quill.snow.css";
import { api, key, root, saveAndLeave, showList } from "../office.js";

if (key) {
  const notice = key === "new" ? { title: "", html: "" } : await api(`notice/${key}`);
  root.innerHTML = `<form>
    <div class="field"><label for="title">Title</label><input id="title" required></div>
    <div id="body" style="height: 300px"></div>
    <button class="save">Publish</button>
  </form>`;
  const title = Object.assign(root.querySelector("#title"), { value: notice.title });
  const quill = new Quill("#body", { theme: "snow", placeholder: "Write the notice" });
  quill.setContents(quill.clipboard.convert({ html: notice.html }));
  root.firstChild.onsubmit = (event) => {
    event.preventDefault();
    saveAndLeave("notice", { title: title.value, html: quill.root.innerHTML, text: quill.getText().trimEnd() }, title.value);
  };
} else {
  root.innerHTML = `<p><a href="/notices/new">New notice</a></p>`;
  showList("notices", await api("notice"), { Title: "title" });
}
