import { inLanguages, jsonCookie, script } from "../page/parts.js";

export const acceptLabel = "That's ok";
export const setups = {
  notice: {},
  "settings only": { hideDeclineAll: true },
  "settings only, ticked": { hideDeclineAll: true, default: true },
  "modal, ticked": { mustConsent: true, default: true },
  "modal, ticked, no reject": { mustConsent: true, default: true, hideDeclineAll: true },
  ...inLanguages("de fr pl sv tr", (lang) => ({ lang, noticeAsModal: true })),
};

export async function show(options) {
  const services = [
    { name: "session", purposes: ["functional"], required: true },
    { name: "stats", purposes: ["performance"] },
    { name: "ads", purposes: ["advertising"] },
  ];
  window.klaroConfig = { lang: "en", noAutoLoad: true, acceptAll: true, services, ...options };
  await script("klaro/dist/klaro.js");
  window.klaro.render(window.klaroConfig);
}

export const choices = () => jsonCookie("klaro") && [jsonCookie("klaro").stats, jsonCookie("klaro").ads];
