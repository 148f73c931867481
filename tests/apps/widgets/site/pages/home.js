import { root } from "../office.js";

root.innerHTML = `<ul>
  <li><a href="/boats">The register of boats</a>
  <li><a href="/bookings">Visitors' bookings</a>
  <li><a href="/crew">Crew and their documents</a>
  <li><a href="/stock">The chandlery's stock</a>
  <li><a href="/repairs">The repairs board</a>
  <li><a href="/berths">The plan of berths</a>
  <li><a href="/notices">Notices to mariners</a>
  <li><a href="/files">Rule files</a>
</ul>`;
