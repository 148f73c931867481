import { createElement } from "react";
import { CookieConsent } from "react-cookie-consent";
import { createRoot } from "react-dom/client";
import { add, cookie } from "../page/parts.js";

export const acceptLabel = "I understand";
export const setups = {
  "reject button": { enableDeclineButton: true },
  "overlay, at the top": { enableDeclineButton: true, overlay: true, location: "top", flipButtons: true },
  "accept only": {},
};

export const show = (options) => createRoot(add("div")).render(createElement(CookieConsent, options, "We use cookies to measure visits."));
export const choices = () => cookie("CookieConsent") && [JSON.parse(cookie("CookieConsent"))];
