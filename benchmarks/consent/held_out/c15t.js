import { ConsentBanner, ConsentDialog, ConsentManagerProvider } from "@c15t/react";
import "@c15t/react/styles.css";
import { baseTranslations } from "@c15t/translations/all";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { add, inLanguages, styles } from "../page/parts.js";

export const acceptLabel = "Accept All";
export const setups = {
  banner: {},
  "settings only": { layout: ["customize", "accept"] },
  "de, settings only": { layout: ["customize", "accept"], locale: "de" },
  ...inLanguages("fr nl da el zh", (locale) => ({ locale })),
};

export async function show({ locale = "en", ...banner }) {
  await styles("../bundles/held_out/c15t.css");
  const i18n = { locale, detectBrowserLanguage: false, messages: { [locale]: baseTranslations[locale] } };
  const options = { mode: "offline", consentCategories: ["necessary", "measurement", "marketing"], i18n };
  createRoot(add("div")).render(createElement(ConsentManagerProvider, { options }, createElement(ConsentBanner, banner), createElement(ConsentDialog)));
}

export function choices() {
  const stored = JSON.parse(localStorage.getItem("c15t"));
  return stored?.consentInfo ? [stored.consents.measurement, stored.consents.marketing].map(Boolean) : null;
}
