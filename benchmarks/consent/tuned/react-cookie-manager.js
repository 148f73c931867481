import { createElement } from "react";
import { CookieManager } from "react-cookie-manager";
import { createRoot } from "react-dom/client";
import { add, jsonCookie } from "../page/parts.js";

export const acceptLabel = "Accept";
export const setups = {
  popup: { displayType: "popup" },
  banner: { displayType: "banner" },
  "modal, ticked": { displayType: "modal", initialPreferences: { Analytics: true, Social: true, Advertising: true } },
};

export const show = (options) => createRoot(add("div")).render(createElement(CookieManager, { privacyPolicyUrl: "/privacy", ...options }));

export function choices() {
  const stored = jsonCookie("cookie-consent");
  return stored && [stored.Analytics, stored.Social, stored.Advertising].map(({ consented }) => consented);
}
