import AutoConsent from "@duckduckgo/autoconsent";
import rules from "@duckduckgo/autoconsent/rules/rules.json";

const LAST_STATES = ["nothingDetected", "optOutFailed", "done"];
const PATIENCE_MS = 15000;

export const optOut = () =>
  new Promise((resolve) => {
    const config = {
      autoAction: "optOut",
      isMainWorld: true,
      // Its higher levels press "Accept" where there is no other button.
      heuristicMode: "reject",
      // The banner is up already, and the heuristics run on the second attempt.
      detectRetries: 1,
      // These only hide a banner, which would keep the fallback from declining it.
      enablePrehide: false,
      enableCosmeticRules: false,
    };
    const listen = async ({ state }) => LAST_STATES.includes(state?.lifecycle) && resolve();
    new AutoConsent(listen).initialize(config, rules);
    setTimeout(resolve, PATIENCE_MS);
  });
