// What pop-ups and their buttons say. Each pattern is for folded text: lower case, with no accents.

import { says } from "./consent_languages.js";
import { rules } from "./rules.js";

export const declinesMore = () => rules.declines_more_consent_walls;

/** @param {RegExp[]} patterns */
const anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join("|"));

const ABOUT_CONSENT = anyOf(
  /cookie|consent|gdpr|tracking|(your|value) privacy/,
  /personali[sz]ed (ads|advert)|store and(\/or)? access information/,
  /datenschutz|einwilligung|privacidad/,
);
export const SAYS_IT_USES = /\b(we|site|website) (use|and our)|use of cookies|verwende|utilis|utiliz|gebruik/;

const REFUSES = /\b(reject|decline|deny|refuse|disagree|opt.?out)/;
const DOES_NOT_AGREE = /\b(do not (accept|agree|sell|consent|allow)|don't (accept|agree|allow)|without (accepting|agreeing))/;
const REFUSES_IN_GERMAN = /\b(ablehnen|nur (notwendige|erforderliche|essenzielle))/;
const REFUSES_IN_OTHER_LANGUAGES = /\b(refuser|sans accepter|rechazar|rifiuta|weigeren|recusar|rejeitar)/;
const NECESSARY_ONLY = /\b(necessary|essential|required)\b.*\bonly\b/;
const ONLY_NECESSARY = /\bonly\b.*\b(necessary|essential|required)\b/;
// Not "Accept necessary and analytics".
const ACCEPTS_NECESSARY = /\b(only|accept|allow|use)( the| strictly)* (necessary|essential|required)\b(?! and)/;

const CLOSES = /^(close|dismiss|skip|fermer|cerrar|chiudi)\b/;
const CLOSES_WITH_THE_VERB_LAST = /\b(schliessen|sluiten)$/;
const DECLINES_POLITELY = /^(no,? thank\w*|not now|maybe later|not interested|remind me|nein,? danke|non,? merci)\b/;
// With more words, as in "Cancel order", these mean something else.
const CLOSES_IF_ALONE = /^(cancel|later|no|hide( banner)?)$/;

export const WAYS_OUT = {
  reject: anyOf(REFUSES, DOES_NOT_AGREE, REFUSES_IN_GERMAN, REFUSES_IN_OTHER_LANGUAGES, NECESSARY_ONLY, ONLY_NECESSARY, ACCEPTS_NECESSARY),
  save: /\b(save|confirm|submit|speichern|enregistrer|guardar|salva|opslaan)\b/,
  close: anyOf(CLOSES, CLOSES_WITH_THE_VERB_LAST, DECLINES_POLITELY, CLOSES_IF_ALONE),
  manage: /\b(manage|customi[sz]e|preferences|settings|options|einstellungen|parametrer|personnaliser|configurar)\b/,
  acknowledge: /^(got it|understood|continue to (the )?(site|website|article))/,
};

const COSTS_MONEY = /subscribe|pay\b|abonn/;
const AGREES = /\b(accept|agree|allow|ok|okay|got it|underst|akzeptier|zustimm|einverstanden|acept|accett|aceit|akkoord)/;
// "Close newsletter" is a way out. "Close ticket" does what it says.
const A_RECORD = anyOf(
  /\b(account|konto|compte|cuenta)s?\b/,
  /\b(order|position|trade|booking|subscription|delivery|payment|deal)s?\b/,
  /\b(ticket|issue|case|request|project|task|incident|job)s?\b/,
);
// A choice that stays ticked.
export const IS_NEEDED = /\b(?<!non.|not )(necessary|essential|required)|do not sell/;
export const CROSS = /^[x×✕✖╳⨯]$/;
export const CONSENT_IN_MARKUP = /cookie|consent|gdpr/i;
export const PRIVACY_PAGE = /priva|datenschutz|confidentialit/i;
// With more words, as in "Yes, personalise my ads", it may agree.
const PERSONALISE = /^(person+ali[sz]\p{L}*|персонализ\p{L}*)$/u;

/** @param {string} words */
export const isAboutConsent = (words) => ABOUT_CONSENT.test(words) || (declinesMore() && says("cookies", words));

/** @param {string} name */
export const agrees = (name) => AGREES.test(name) || (declinesMore() && says("accept", name));

/** @type {Partial<Record<keyof typeof WAYS_OUT, (name: string) => boolean>>} */
const IN_ANY_LANGUAGE = {
  reject: (name) => says("reject", name) || (says("only", name) && says("necessary", name)),
  save: (name) => says("save", name) || (says("accept", name) && says("selected", name)),
  manage: (name) => says("manage", name) || PERSONALISE.test(name),
};

/** @type {(way: keyof typeof WAYS_OUT, name: string) => boolean} */
export const means = (way, name) => WAYS_OUT[way].test(name) || (declinesMore() && Boolean(IN_ANY_LANGUAGE[way]?.(name)));

/** @type {(way: keyof typeof WAYS_OUT, name: string) => boolean} */
export const doesMoreThan = (way, name) =>
  COSTS_MONEY.test(name) ||
  (way === "close" && (A_RECORD.test(name) || /accept|agree/.test(name))) ||
  (way === "save" && (/\ball\b|recommended/.test(name) || (declinesMore() && says("all", name)))) ||
  (way === "manage" && (agrees(name) || means("save", name)));
