import { add, cookie, script } from "../page/parts.js";

export const acceptLabel = "Agree and continue";
export const setups = {
  "reject button": { btnLabelOnlyEssentialAndContinue: "Continue with technically required cookies only" },
  "settings only": {},
};

export async function show(labels) {
  await script("@porscheofficial/cookie-consent-banner/dist/cookie-consent-banner/cookie-consent-banner.esm.js", "module");
  await customElements.whenDefined("cookie-consent-banner");
  add("cookie-consent-banner", {
    innerHTML: `We use cookies. <a href="javascript:document.dispatchEvent(new Event('cookie_consent_details_show'))">Settings</a>`,
    availableCategories: ["required", "stats", "ads"].map((key) => ({ key, label: key, description: `For ${key}.`, isMandatory: key === "required" })),
    btnLabelAcceptAndContinue: acceptLabel,
    btnLabelPersistSelectionAndContinue: "Save selection and continue",
    btnLabelSelectAllAndContinue: "Select all and continue",
    ...labels,
  });
}

export function choices() {
  const accepted = cookie("cookies_accepted_categories");
  return accepted === null ? null : ["stats", "ads"].map((key) => accepted.includes(key));
}
