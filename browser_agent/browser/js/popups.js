// Pop-ups, and the button on each that dismisses it without agreeing to anything.

const ABOUT_CONSENT = /cookie|consent|gdpr|tracking|your privacy|datenschutz|einwilligung|consentement|privacidad/;
const WAYS_OUT = {
  reject:
    /\b(reject|decline|deny|refuse|disagree|opt.?out|do not (accept|agree|sell|consent|allow)|don't (accept|agree|allow)|without (accepting|agreeing)|ablehnen|nur (notwendige|erforderliche|essenzielle)|refuser|sans accepter|rechazar|rifiuta|weigeren|recusar|rejeitar)|\b(necessary|essential|required)\b.*\bonly\b|\bonly\b.*\b(necessary|essential|required)\b/,
  close:
    /^(no,? thank|not now|maybe later|not interested|remind me|nein,? danke|non,? merci)|^(close|dismiss|skip|cancel|later|no|schliessen|fermer|cerrar|chiudi|sluiten)( (this|the))?( (dialog|modal|pop-?up|overlay|window|banner|ads?|advert\w*|notice|notification|message|intro|tour|step|for now))?$/,
  manage: /\b(manage|customi[sz]e|preferences|settings|options|einstellungen|parametrer|personnaliser|configurar)\b/,
  acknowledge: /^(got it|understood|continue to (the )?(site|website|article))/,
};
const COSTS_MONEY = /subscribe|pay\b|abonn/;
const AGREES = /\b(accept|agree|allow|ok|okay|got it|underst|akzeptier|zustimm|einverstanden|acept|accett|aceit|akkoord)/;
const CROSS = /^[x×✕✖╳⨯]$/;
// On a button with words "Close ticket" does just that. As the name of a bare icon, "Close newsletter" is a way out.
const ICON_THAT_CLOSES = /^(close|dismiss|fermer|cerrar|chiudi)\b|(schliessen|sluiten)$/;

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

function closingIcon(pressable, popup) {
  const icons = pressable.filter((element) => !/\p{L}{2}/u.test(textOf(element).replace(/^\s*(close|clear)\s*$/i, "")));
  const named = icons.find((icon) => wordsOn(icon).some((name) => ICON_THAT_CLOSES.test(name) && !/account|order|ticket/.test(name)));
  const looksLikeIt = (icon) => CROSS.test(fold(squash(textOf(icon)))) || icon.matches("[class*=close i], [id*=close i], [class*=dismiss i]");
  const isOfAnItem = (icon) => closest(icon, (e) => e !== popup && holds(popup, e) && e.matches("li, tr, [class*=remove i], [class*=delete i]"));
  const crosses = icons.filter((icon) => looksLikeIt(icon) && !isOfAnItem(icon));
  // Several crosses belong to several items. Parts come before what holds them, so the last is the whole button.
  const isAlone = crosses.every((icon) => holds(crosses.at(-1), icon));
  return named ?? (isAlone && crosses.every((icon) => !wordsOn(icon).length) ? crosses.at(-1) : undefined);
}

function waysOut(popup, isConsent) {
  const pressable = pressableWithin(popup);
  const ways = [];
  for (const [way, pattern] of Object.entries(WAYS_OUT)) {
    // On a consent wall "got it" means yes; on any other pop-up "decline" may answer a real question.
    if (isConsent ? way === "acknowledge" : way === "manage" || way === "reject") continue;
    const fits = (element) => {
      const agrees = way === "close" && wordsOn(element).some((name) => /accept|agree/.test(name));
      return !agrees && wordsOn(element).some((name) => name.length < 60 && pattern.test(name) && !COSTS_MONEY.test(name));
    };
    const button = pressable.find(fits) ?? (way === "close" && closingIcon(pressable, popup));
    if (button) ways.push({ way, ...describe(button) });
  }
  return ways;
}

function hidesContent(layer) {
  const rect = intersection(layer.getBoundingClientRect(), viewport());
  if (area(rect) < 0.4 * area(viewport()) || layer.querySelector("main, [role=main]")) return false;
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

// The topmost first.
agent.popups = () => {
  const popups = [];
  for (const { element } of survey(viewport()).layers) {
    if (popups.some((popup) => holds(popup.element, element))) continue;
    const isDialog = element.matches("dialog, [role*=dialog], [aria-modal=true], :popover-open");
    const floats = /fixed|sticky/.test(styleOf(element).position);
    const frames = [element, ...elementsWithin(element)].filter((inner) => inner.localName === "iframe");
    const words = [textOf(element).slice(0, 2000), layerName(element), ...frames.map((frame) => `${frame.title} ${frame.src}`)];
    const isShell = element.querySelector("main, [role=main], nav") !== null;
    const agreesToIt = (button) => wordsOn(button).some((name) => AGREES.test(name));
    const asks = () => isDialog || frames.length > 0 || waysOut(element, true).length > 0 || pressableWithin(element).some(agreesToIt);
    const isConsent = ABOUT_CONSENT.test(fold(words.join(" "))) && asks();
    const closable = () => waysOut(element, false).some(({ name }) => !/^(cancel|skip|no)\b/i.test(name));
    if (isDialog || hidesContent(element) || (floats && !isShell && (isConsent || closable()))) {
      popups.push({ element, isConsent, frames, onTop: reach(element).points.length > 0 || waysOut(element, isConsent).some(({ id }) => reach(byId(id)).points.length) });
    }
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
  for (const locked of document.querySelectorAll("body > [inert]")) locked.inert = false;
};
