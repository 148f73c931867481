import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { api, flash, root } from "../office.js";

ModuleRegistry.registerModules([AllCommunityModule]);
const [{ shelves }, rowData] = await Promise.all([api("choices"), api("stock")]);

root.innerHTML = `<p>Double-click a cell to change it.</p><div style="height: 620px"></div>`;
createGrid(root.lastChild, {
  rowData,
  defaultColDef: { flex: 1, editable: true },
  columnDefs: [
    { field: "item", editable: false, filter: true, floatingFilter: true },
    { field: "quantity" },
    { field: "price" },
    { field: "shelf", cellEditor: "agSelectCellEditor", cellEditorParams: { values: shelves } },
    { field: "reorder" },
  ],
  async onCellValueChanged({ data }) {
    await api(`stock/${data.id}`, "PATCH", data);
    flash(`Saved ${data.item}.`);
  },
});
