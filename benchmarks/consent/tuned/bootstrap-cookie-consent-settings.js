import { cookie, inLanguages, script, styles } from "../page/parts.js";

export const acceptLabel = "Agree";
export const setups = inLanguages("en de sk", (lang) => ({ lang }));

export async function show(options) {
  await styles("bootstrap/dist/css/bootstrap.min.css");
  await script("bootstrap/dist/js/bootstrap.bundle.min.js");
  await script("bootstrap-cookie-consent-settings/src/bootstrap-cookie-consent-settings.js");
  const contentURL = "/node_modules/bootstrap-cookie-consent-settings/cookie-consent-content";
  new window.BootstrapCookieConsentSettings({ contentURL, privacyPolicyUrl: "/privacy", legalNoticeUrl: "/legal", ...options });
}

export function choices() {
  const stored = cookie("cookie-consent-settings") && new URLSearchParams(cookie("cookie-consent-settings"));
  return stored && ["statistics", "marketing", "personalization"].map((name) => JSON.parse(stored.get(name)));
}
