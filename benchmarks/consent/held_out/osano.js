import { cookie, script, styles } from "../page/parts.js";

export const acceptLabel = "Allow cookies";
export const setups = {
  "opt-in": { type: "opt-in" },
  "opt-out, in a corner": { type: "opt-out", position: "bottom-right", theme: "classic" },
  "opt-in, pushing the page down": { type: "opt-in", position: "top", static: true },
  "accept only": { type: "info" },
};

export async function show(options) {
  await styles("cookieconsent/build/cookieconsent.min.css");
  await script("cookieconsent/build/cookieconsent.min.js");
  window.cookieconsent.initialise({ palette: { popup: { background: "#222" }, button: { background: "#fd0" } }, content: { href: "/privacy" }, ...options });
}

// Its own `hasConsented` counts "dismiss" as a yes.
export const choices = () => cookie("cookieconsent_status") && [cookie("cookieconsent_status") !== "deny"];
