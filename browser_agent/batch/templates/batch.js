// The stylesheet filters by the address's fragment. A report leads back with its row's fragment in that place,
// so this remembers the filter, and puts it back.
const KEY = `filter of ${location.pathname}`;

function follow() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches("tr")) {
    returnTo(target);
    return;
  }
  const filter = target?.id ?? "all";
  for (const link of document.querySelectorAll(".filters a")) link.ariaCurrent = String(link.hash === `#${filter}`);
  sessionStorage.setItem(KEY, filter);
}

function returnTo(row) {
  // A row that has since been retried may be outside the filter.
  const filter = sessionStorage.getItem(KEY) === row.dataset.group ? row.dataset.group : "all";
  document.querySelector(".returned-to")?.classList.remove("returned-to");
  row.classList.add("returned-to");
  location.replace(`#${filter}`);
  row.querySelector("a")?.focus({ preventScroll: true });
  row.scrollIntoView();
}

addEventListener("pageshow", follow);
addEventListener("hashchange", follow);
