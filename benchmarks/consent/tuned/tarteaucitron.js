import { cookie, inLanguages, script } from "../page/parts.js";

export const acceptLabel = "OK, accept all";
export const setups = {
  modal: { orientation: "middle" },
  "bar, settings only": { orientation: "bottom", DenyAllCta: false },
  "fr, settings only": { orientation: "popup", DenyAllCta: false, language: "fr" },
  ...inLanguages("pt cs ru ja", (language) => ({ orientation: "bottom", language })),
};

export async function show({ language = "en", ...options }) {
  window.tarteaucitronForceLanguage = language;
  await script("tarteaucitronjs/tarteaucitron.js");
  const { tarteaucitron } = window;
  for (const [key, type] of [["stats", "analytic"], ["ads", "ads"]]) {
    tarteaucitron.services[key] = { key, type, name: key, uri: "/privacy", needConsent: true, cookies: [], js() {} };
  }
  tarteaucitron.job = ["stats", "ads"];
  tarteaucitron.init({ privacyUrl: "/privacy", highPrivacy: true, AcceptAllCta: true, DenyAllCta: true, ...options });
}

export function choices() {
  const answers = [...(cookie("tarteaucitron") ?? "").matchAll(/=(true|false)/g)].map(([, answer]) => answer === "true");
  return answers.length === 2 || answers.includes(true) ? answers : null;
}
