// What the pages share.

export const root = document.querySelector("#app");

/** The last part of an address such as /boats/7 or /boats/new. A list has none. */
export const key = location.pathname.split("/")[2];

export async function api(path, method = "GET", fields = undefined) {
  const response = await fetch(`/api/${path}`, { method, body: JSON.stringify(fields) });
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status}`);
  return response.json();
}

export function flash(message) {
  Object.assign(document.querySelector("#flash"), { hidden: false, textContent: message });
}

/** Saves this page's row, and goes back to its list. */
export async function saveAndLeave(table, fields, name) {
  await (key === "new" ? api(table, "POST", fields) : api(`${table}/${key}`, "PATCH", fields));
  sessionStorage.flash = `Saved ${name}.`;
  location.assign(`/${location.pathname.split("/")[1]}`);
}

/** A table whose first column links to each row's page. `columns` maps a heading to a field. */
export function showList(section, rows, columns) {
  const table = Object.assign(document.createElement("table"), { className: "plain" });
  table.createTHead().insertRow().innerHTML = Object.keys(columns).map((name) => `<th>${name}</th>`).join("");
  const body = table.createTBody();
  for (const row of rows) {
    const line = body.insertRow();
    const [first, ...rest] = Object.values(columns).map((field) => row[field]);
    const link = Object.assign(document.createElement("a"), { href: `/${section}/${row.id}`, textContent: first });
    line.insertCell().append(link);
    for (const value of rest) line.insertCell().append(value);
  }
  root.append(table);
}

/** `mount(element, text)` makes an editor, and returns a function that gives its text. */
export async function editFile(mount) {
  const file = await api(`file/${key}`);
  root.innerHTML = `<div id="editor"></div><button class="save">Save</button>`;
  const read = mount(root.firstChild, file.text);
  root.lastChild.onclick = () => saveAndLeave("file", { text: read() }, file.name);
}

if (sessionStorage.flash) flash(sessionStorage.flash);
sessionStorage.removeItem("flash");
