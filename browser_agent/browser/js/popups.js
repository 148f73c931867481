// Pop-ups, and the button on each that dismisses it without agreeing to anything.

const ABOUT_CONSENT =
  /cookie|consent|gdpr|tracking|(your|value) privacy|personali[sz]ed (ads|advert)|store and(\/or)? access information|datenschutz|einwilligung|privacidad/;
const SAYS_IT_USES = /\b(we|site|website) (use|and our)|use of cookies|verwende|utilis|utiliz|gebruik/;
const WAYS_OUT = {
  reject:
    /\b(reject|decline|deny|refuse|disagree|opt.?out|do not (accept|agree|sell|consent|allow)|don't (accept|agree|allow)|without (accepting|agreeing)|ablehnen|nur (notwendige|erforderliche|essenzielle)|refuser|sans accepter|rechazar|rifiuta|weigeren|recusar|rejeitar)|\b(necessary|essential|required)\b.*\bonly\b|\b(only|accept|allow|use)( the| strictly)* (necessary|essential|required)\b(?! and)|\bonly\b.*\b(necessary|essential|required)\b/,
  save: /\b(save|confirm|submit|speichern|enregistrer|guardar|salva|opslaan)\b/,
  close:
    /^(close|dismiss|skip|no,? thank\w*|not now|maybe later|not interested|remind me|nein,? danke|non,? merci|fermer|cerrar|chiudi)\b|\b(schliessen|sluiten)$|^(cancel|later|no|hide( banner)?)$/,
  manage: /\b(manage|customi[sz]e|preferences|settings|options|einstellungen|parametrer|personnaliser|configurar)\b/,
  acknowledge: /^(got it|understood|continue to (the )?(site|website|article))/,
};
const COSTS_MONEY = /subscribe|pay\b|abonn/;
const AGREES = /\b(accept|agree|allow|ok|okay|got it|underst|akzeptier|zustimm|einverstanden|acept|accett|aceit|akkoord)/;
// "Close newsletter" is a way out. "Close ticket" does what it says.
const A_RECORD = /\b(account|ticket|order|issue|case|request|position|trade|booking|subscription|delivery|payment|project|task|incident|deal|job|konto|compte|cuenta)s?\b/;
const CROSS = /^[x×✕✖╳⨯]$/;

const area = (rect) => rect.width * rect.height;

function elementsWithin(element, found = []) {
  for (const child of childrenOf(element)) if (child instanceof Element) elementsWithin(child, found).push(child);
  return found;
}

function pressableWithin(popup) {
  return elementsWithin(popup).filter((element) => {
    const leadsAway = element.localName === "a" && /^https?:/.test(element.href) && !element.getAttribute("href").startsWith("#");
    const looksPressable = roleOf(element) || styleOf(element).cursor === "pointer" || element.matches("[class*=close i]");
    return looksPressable && !leadsAway && !isField(element) && isShown(element) && !isDisabled(element);
  });
}

const wordsOn = (element) => namesOf(element).map(fold).filter((name) => !CROSS.test(name)).map(bare);

function loneCross(pressable, popup) {
  const icons = pressable.filter((element) => !/\p{L}{2}/u.test(textOf(element)));
  const looksLikeIt = (icon) => CROSS.test(fold(squash(textOf(icon)))) || icon.matches("[class*=close i], [id*=close i], [class*=dismiss i]");
  const isOfAnItem = (icon) => closest(icon, (e) => e !== popup && holds(popup, e) && e.matches("li, tr, [class*=remove i], [class*=delete i]"));
  const crosses = icons.filter((icon) => looksLikeIt(icon) && !isOfAnItem(icon));
  // Several crosses belong to several items. Parts come before what holds them, so the last is the whole button.
  return crosses.every((icon) => holds(crosses.at(-1), icon) && !wordsOn(icon).length) ? crosses.at(-1) : undefined;
}

function buttonFor(way, pressable) {
  const doesMore = (name) =>
    COSTS_MONEY.test(name) ||
    (way === "close" && (A_RECORD.test(name) || /accept|agree/.test(name))) ||
    (way === "save" && /\ball\b|recommended/.test(name)) ||
    (way === "manage" && (AGREES.test(name) || WAYS_OUT.save.test(name)));
  const fits = (element) => wordsOn(element).some((name) => name.length < 60 && WAYS_OUT[way].test(name)) && !wordsOn(element).some(doesMore);
  const fitting = pressable.filter(fits);
  return fitting.find((element) => wordsOn(element).includes("close")) ?? fitting[0];
}

// A list of choices is saved only once all that can be turned off are off.
function waysToSave(popup, button) {
  const isNeeded = (toggle) => wordsOn(toggle).some((name) => /\b(?<!non.|not )(necessary|essential|required)|do not sell/.test(name));
  const toggles = elementsWithin(popup).filter((element) => /checkbox|switch/.test(roleOf(element)) && !isDisabled(element) && !isNeeded(element));
  const on = toggles.filter(isChecked);
  if (!button || !toggles.length || !on.every((toggle) => isShown(faceOf(toggle)))) return [];
  return on.length ? on.map((toggle) => ["untick", toggle]) : [["save", button]];
}

// On a consent wall "got it" means yes; on any other pop-up "decline" may answer a real question.
function waysOut(popup, isConsent) {
  const pressable = pressableWithin(popup);
  const close = ["close", buttonFor("close", pressable) ?? loneCross(pressable, popup)];
  const ways = isConsent
    ? [["reject", buttonFor("reject", pressable)], ...waysToSave(popup, buttonFor("save", pressable)), close, ["manage", buttonFor("manage", pressable)]]
    : [close, ["acknowledge", buttonFor("acknowledge", pressable)]];
  return ways.filter(([, button]) => button).map(([way, button]) => ({ way, ...describe(button) }));
}

function hidesText(layer) {
  const rect = intersection(layer.getBoundingClientRect(), viewport());
  const range = new Range();
  const walker = document.createTreeWalker(pageRoot(), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!walker.currentNode.data.trim() || layer.contains(walker.currentNode)) continue;
    range.selectNode(walker.currentNode);
    const words = range.getBoundingClientRect();
    if (overlaps(words, rect) && holds(layer, elementAt(words.x + words.width / 2, words.y + words.height / 2))) return true;
  }
  return false;
}

const LONGEST_NOTICE = 1500;

function asPopup(element) {
  const isDialog = element.matches("dialog, [role*=dialog], [aria-modal=true], :popover-open");
  const { position } = styleOf(element);
  if (!isDialog && element.querySelector("main, [role=main]")) return null;
  const frames = [element, ...elementsWithin(element)].filter((inner) => inner.localName === "iframe");
  const text = textOf(element);
  const words = fold([text.slice(0, 2000), layerName(element), ...frames.map((frame) => `${frame.title} ${frame.src}`)].join(" "));
  const answers = (button) => SAYS_IT_USES.test(words) || wordsOn(button).some((name) => AGREES.test(name));
  const isConsent = ABOUT_CONSENT.test(words) && (isDialog || frames.length > 0 || waysOut(element, true).length > 0 || pressableWithin(element).some(answers));
  const fillsView = () => area(intersection(element.getBoundingClientRect(), viewport())) >= 0.4 * area(viewport());
  const closable = () => !element.querySelector("nav") && waysOut(element, false).some(({ name }) => !/^(cancel|skip|no)\b|^hide$/i.test(name));
  const isBrief = squash(text).length < LONGEST_NOTICE;
  const floats = /fixed|sticky/.test(position)
    ? (isConsent && (isBrief || !element.querySelector("nav"))) || closable()
    : position === "absolute" && isBrief && (isConsent || (closable() && hidesText(element)));
  return isDialog || floats || (fillsView() && hidesText(element)) ? { element, isConsent, frames } : null;
}

// The topmost first.
agent.popups = () => {
  const popups = [];
  const layers = survey(viewport()).layers.map(({ element }) => element);
  const isNew = (element) => !popups.some((popup) => holds(popup.element, element));
  for (const element of layers) if (isNew(element)) popups.push(...[asPopup(element)].filter(Boolean));
  // A box in the middle of a bare backdrop belongs to it.
  const middle = closest(elementAt(innerWidth / 2, innerHeight / 2), (element) => layers.includes(element) && styleOf(element).position === "fixed");
  const hasBackdrop = popups.some(({ element, frames }) => !frames.length && !squash(textOf(element)));
  if (middle && hasBackdrop && isNew(middle)) popups.push({ element: middle, isConsent: false, frames: [] });
  for (const popup of popups) {
    popup.onTop = reach(popup.element).points.length > 0 || waysOut(popup.element, popup.isConsent).some(({ id }) => reach(byId(id)).points.length);
  }
  const priority = ({ element, onTop }) => 2 * onTop + Boolean(squash(textOf(element)));
  return popups
    .reverse()
    .sort((a, b) => priority(b) - priority(a))
    .map(({ element, isConsent, frames }) => ({ id: idOf(element), name: layerName(element), isConsent, frames: frames.map(idOf) }));
};

// `id` is null for a frame that is itself the pop-up.
agent.waysOut = (id, isConsent) => {
  const popup = id === null ? pageRoot() : byId(id);
  return waysOut(popup, isConsent || (id === null && ABOUT_CONSENT.test(fold(textOf(popup)))));
};

agent.isShown = (id) => isShown(byId(id));

agent.hidePopup = (id) => {
  const popup = byId(id);
  if (popup.localName === "dialog") popup.close();
  popup.style.setProperty("display", "none", "important");
  // A pop-up usually locks the page behind it too.
  for (const root of [document.documentElement, document.body]) {
    if (styleOf(root).overflowY === "hidden" && root.scrollHeight > innerHeight) root.style.setProperty("overflow", "visible", "important");
  }
  const isPinned = styleOf(document.body).position === "fixed" && document.body.scrollHeight > innerHeight;
  if (isPinned) document.body.style.setProperty("position", "static", "important");
  for (const locked of document.querySelectorAll("body > [inert]")) locked.inert = false;
};
