import { add, cookie, script, styles } from "../page/parts.js";

export const acceptLabel = "Accept all";
export const setups = { "settings only, ticked": {}, "reject button": { "can-reject-cookies": "true" } };

export async function show(attributes) {
  await styles("@beyonk/gdpr-cookie-consent-banner/src/lib/banner.css");
  const banner = add("cookie-consent-banner");
  for (const [name, value] of Object.entries({ "cookie-name": "consent", ...attributes })) banner.setAttribute(name, value);
  await script("@beyonk/gdpr-cookie-consent-banner/dist/index.js", "module");
}

export function choices() {
  const stored = cookie("consent") && JSON.parse(atob(cookie("consent"))).choices;
  return stored && [stored.tracking, stored.analytics, stored.marketing].map(Boolean);
}
