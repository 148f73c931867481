import { inLanguages, jsonCookie, script, styles } from "../page/parts.js";

export const acceptLabel = "Accept";
export const setups = {
  banner: {},
  "modal, ticked": { forceModal: true, isTicked: true },
  "fr, modal": { forceModal: true, language: "fr" },
  ...inLanguages("es it fi hu", (language) => ({ language, forceBanner: true })),
};

export async function show({ language = "en", isTicked = false, ...options }) {
  const optional = ["stats", "ads"].map((id) => ({ id, title: id, default: isTicked }));
  window.orejimeConfig = { privacyPolicyUrl: "/privacy", purposes: [{ id: "session", title: "session", isMandatory: true }, ...optional], ...options };
  await styles("orejime/dist/orejime-standard.css");
  await script(`orejime/dist/orejime-standard-${language}.js`);
}

export const choices = () => jsonCookie("eu-consent") && [jsonCookie("eu-consent").stats, jsonCookie("eu-consent").ads];
