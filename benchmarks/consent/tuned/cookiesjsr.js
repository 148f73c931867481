import { add, jsonCookie, script, styles } from "../page/parts.js";

export const acceptLabel = "Accept all";
export const setups = {
  "reject button": { language: "en", showDenyAll: true },
  "settings only": { language: "en", showDenyAll: false },
  "settings only, by group": { language: "en", showDenyAll: false, groupConsent: true },
  "fr, settings only": { language: "fr" },
};

export async function show({ language, ...options }) {
  const group = (id, key) => ({ id, services: [{ key, type: id, name: key, uri: "/privacy", needConsent: true }] });
  const settings = {
    config: { cookie: { name: "cookiesjsr" }, interface: { availableLangs: [language], defaultLang: language, ...options } },
    services: { default: { id: "default", services: [] }, analytic: group("analytic", "stats"), social: group("social", "share") },
    translation: await (await fetch(`/node_modules/cookiesjsr/lang/${language}/translation.json`)).json(),
  };
  document.cookiesjsr = { apiUrl: "", configQuery: URL.createObjectURL(new Blob([JSON.stringify(settings)])) };
  add("div", { id: "cookiesjsr" });
  await styles("cookiesjsr/dist/cookiesjsr.min.css");
  await script("cookiesjsr/dist/cookiesjsr.min.js");
  document.dispatchEvent(new Event("DOMContentLoaded"));
}

export const choices = () => jsonCookie("cookiesjsr") && Object.values(jsonCookie("cookiesjsr"));
