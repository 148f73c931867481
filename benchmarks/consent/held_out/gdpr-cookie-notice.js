import { inLanguages, jsonCookie, script, styles } from "../page/parts.js";

export const acceptLabel = "Accept cookies";
export const setups = inLanguages("en fr nl hu", (locale) => ({ locale }));

export async function show({ locale }) {
  await styles("gdpr-cookie-notice/dist/style.css");
  await script("gdpr-cookie-notice/dist/script.js");
  await script(`gdpr-cookie-notice/src/langs/${locale}.js`);
  window.gdprCookieNotice({ locale, timeout: 100, statement: "/privacy", performance: ["speed"], analytics: ["stats"], marketing: ["ads"] });
}

export function choices() {
  const stored = jsonCookie("gdprcookienotice");
  return stored && [stored.performance, stored.analytics, stored.marketing];
}
