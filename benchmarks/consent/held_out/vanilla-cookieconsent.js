import { run } from "vanilla-cookieconsent";
import { jsonCookie, styles } from "../page/parts.js";

export const acceptLabel = "Accept all";
export const setups = {
  box: { canReject: true },
  "bar, blocking": { canReject: true, disablePageInteraction: true, guiOptions: { consentModal: { layout: "bar" } } },
  "settings only": {},
  "settings only, ticked": { enabled: true, disablePageInteraction: true },
};

export async function show({ canReject, enabled = false, ...options }) {
  await styles("vanilla-cookieconsent/dist/cookieconsent.css");
  const buttons = { acceptAllBtn: acceptLabel, acceptNecessaryBtn: canReject && "Reject all" };
  const sections = ["necessary", "analytics", "ads"].map((name) => ({ title: name, description: `For ${name}.`, linkedCategory: name }));
  const en = {
    consentModal: { title: "We use cookies", description: "They measure visits.", showPreferencesBtn: "Manage individual preferences", ...buttons },
    preferencesModal: { title: "Cookie preferences", savePreferencesBtn: "Accept current selection", closeIconLabel: "Close modal", sections, ...buttons },
  };
  const categories = { necessary: { enabled: true, readOnly: true }, analytics: { enabled }, ads: { enabled } };
  await run({ hideFromBots: false, categories, language: { default: "en", translations: { en } }, ...options });
}

export const choices = () => jsonCookie("cc_cookie") && ["analytics", "ads"].map((name) => jsonCookie("cc_cookie").categories.includes(name));
