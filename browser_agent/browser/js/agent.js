// What Python may call, as `agent[name]`. Arguments and results cross as JSON, and an element as its id.

export { activity } from "./activity.js";
export { clipboardUse, fillClipboard } from "./clipboard.js";
export { choose, chooseOption, drawnDropdown, isOptionOf, prod } from "./dropdowns.js";
export { copyAll, editorsIn, focusEditor, keepWholeText, readByScrolling, scrollToShare, walkToLine } from "./editor_text.js";
export { attribute, describe, describePoint, facts, focusedDropdown, frameBox, gridCell, heading, isBareAt, isLoneBareField, listHeadedBy, isStillShown as isShown, isTicked, row } from "./facts.js";
export { find, labels } from "./find.js";
export {
  accepts,
  catchesKeys,
  commit,
  compareValue,
  dropConstraints,
  fieldWithin,
  focus,
  focused,
  insertSecret,
  mendBlankLines,
  replaceSelection,
  setValue,
  unmask,
} from "./forms.js";
export { details, glance, submission, tableRows, verdicts } from "./glance.js";
export { byId, idOf } from "./ids.js";
export { closeList, closePopupOver, leaveFor } from "./leaving.js";
export { lacksChoice, offerOf, showsAsChosen, turnList } from "./lists.js";
export { isBare, observe } from "./observe.js";
export { outline, pressMissed, reveal, watchPress } from "./pointing.js";
export { hidePopup, popups } from "./popups.js";
export { doesTheSame, meantByPoint, portrait } from "./portrait.js";
export { coverOfFrame, reach } from "./reach.js";
export { contentType, documentBytes, mainHtml, pictureSource, rowsLeftOut } from "./read.js";
export { complaints, wasSubmitTried } from "./refusals.js";
export { follow } from "./rules.js";
export { scroll, scrollers } from "./scroll.js";
export { countMatches, matchTops, showMatch, wholeText } from "./search.js";
export { paste, typeWithinDocument, typingSpread, watchTyping } from "./typing.js";
export { waysOut } from "./ways_out.js";
