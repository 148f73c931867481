// The fields of core/rules.py that the page scripts read. Python sends the running step's with each call.

export const rules = {
  names_as_seen: true,
  reads_what_fields_hold: true,
  searches_long_lists: true,
  checks_fields_again: true,
  skips_idle_timers: true,
  declines_more_consent_walls: true,
};

/** @param {typeof rules} given */
export function follow(given) {
  Object.assign(rules, given);
}
