import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { add, cookie } from "../page/parts.js";

const ticked = (value) => ({ preferencesDefaultChecked: value, statisticsDefaultChecked: value, marketingDefaultChecked: value });

export const acceptLabel = "Accept all";
export const setups = {
  "settings only, ticked": ticked(true),
  "settings only": ticked(false),
  "reject button": { showDeclineButton: true },
};

export async function show(options) {
  // It is built for Node, whose `crypto` it needs only for a hosted service.
  Object.assign(window, { global: window, require: () => ({}) });
  const { CookieBanner } = await import("@palmabit/react-cookie-law");
  createRoot(add("div")).render(createElement(CookieBanner, { message: "We use cookies to measure visits.", ...options }));
}

export const choices = () =>
  cookie("rcl_consent_given") && ["preferences", "statistics", "marketing"].map((name) => cookie(`rcl_${name}_consent`) === "true");
