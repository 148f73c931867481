import { getPreferences, init } from "cookie-though";

export const acceptLabel = "Accept all";
export const setups = {
  en: {
    header: { title: "Cookies", description: "We use cookies to measure visits." },
    permissionLabels: { accept: "Accept", acceptAll: "Accept all", decline: "Decline" },
    customizeLabel: "Customize",
  },
  nl: {
    header: { title: "Cookies", description: "Wij gebruiken cookies om bezoeken te meten." },
    permissionLabels: { accept: "Accepteer", acceptAll: "Accepteer alles", decline: "Weiger" },
    customizeLabel: "Aanpassen",
  },
};

export function show(words) {
  const policies = ["essential", "statistics", "marketing"].map((id) => ({ id, category: id, label: id, description: `For ${id}.` }));
  init({ policies, essentialLabel: "Always on", cookiePolicy: { url: "/privacy", label: "Policy" }, ...words });
}

export function choices() {
  const { isCustomised, cookieOptions } = getPreferences();
  return isCustomised ? cookieOptions.filter(({ id }) => id !== "essential").map(({ isEnabled }) => isEnabled) : null;
}
