const filters = document.querySelectorAll(".filters button");
for (const chosen of filters) {
  chosen.addEventListener("click", () => {
    for (const filter of filters) filter.setAttribute("aria-pressed", filter === chosen);
    for (const row of document.querySelectorAll("tbody tr")) {
      row.hidden = chosen.value !== "" && row.dataset.group !== chosen.value;
    }
  });
}
