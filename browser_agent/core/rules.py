"""Behaviour that a recorded step depends on. Each step is replayed under the rules that it was recorded with.

To change what a verb returns or refuses, or which answers go back to the model: add a field whose default is the old
behaviour, and a new last set of rules that changes it. Never edit a set that has been released.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Rules:
    number: int = 1
    prefers_python_block: bool = False
    """Whether a reply's ```python block is its code even after a plain fenced one."""
    deepest_answer: int = 250
    reads_links_in_drawings: bool = False
    """Whether `read_page` gives the address of a link inside an SVG."""
    can_give_up: bool = False
    finds_within_rows: bool = False
    """Whether predicates take `within`."""
    keeps_logins_apart: bool = False
    """Whether the login in an address answers the site's challenge, as against staying part of the address."""
    starts_past_dialogs: bool = False
    """Whether opening a start page dismisses a dialog that an earlier task left open."""
    names_as_seen: bool = False
    """Whether controls are listed, named and matched by what a person sees of them, icons and headings included."""
    reads_what_fields_hold: bool = False
    """Whether `read_page` gives fields' values, and an editor's text is all of it, not the lines that it draws."""
    stops_at_refused_submit: bool = False
    types_every_key: bool = False
    """Whether any script, and a secret too, is typed with key events."""
    has_clipboard: bool = False
    searches_long_lists: bool = False
    """Whether `select` types into and scrolls a list that does not show the option, and such lists are tidied up."""
    checks_fields_again: bool = False
    """Whether a written value must still be there once the page has settled, and when the field is left."""
    needs_no_imports: bool = False
    waits_for_content: bool = False
    """Whether a page that shows nothing yet is given longer."""
    skips_idle_timers: bool = False
    finds_everything: bool = False
    """Whether searches go past 2,000 matches and 40 frames."""
    handles_file_dialogs: bool = False
    """Whether `attach_file` adds to a field and opens choosers, and a Save dialog gives way to a download."""
    drops_on_late_targets: bool = False
    """Whether a drag looks again for a target that appears only once it has begun."""
    declines_more_consent_walls: bool = False
    """Whether `close_popups` knows consent walls in more languages and by their markup, and tries each button once."""
    handles_data: bool = False
    """Whether code has `read_table`, `read_file` and `save_file`, `look_at` takes a file's name, downloads keep more
    of their names, and a gallery's notes may have any encoding."""
    keeps_form_pdfs: bool = False
    """Whether a PDF that the site gives only once can be read."""
    waits_for_downloads: bool = False
    """Whether a step and a routine's check wait for a download that has only been asked for."""
    traces_values: bool = False
    """Whether an answer goes back, once, for values that no source holds."""
    quotes_by_record: bool = False
    """Whether a quote may have the cells of one row, and may not run into the next."""
    sets_own_words_apart: bool = False
    """Whether what the site put into fields is evidence, and what the run typed or chose is not."""
    holds_verdict_to_findings: bool = False
    """Whether a verdict goes back unless it follows from its traits, its facts and whom its evidence is about."""
    looks_closely: bool = False
    """Whether `look_at` takes a guest's photo, or a part of one."""
    quotes_merged_cells: bool = False
    """Whether a quoted row may have, at any place, a cell that reaches down into it."""


_FIRST = Rules()
_SECOND = replace(_FIRST, number=2, prefers_python_block=True, deepest_answer=64, reads_links_in_drawings=True)
_THIRD = replace(_SECOND, number=3, can_give_up=True, finds_within_rows=True)
_FOURTH = replace(_THIRD, number=4, keeps_logins_apart=True, starts_past_dialogs=True)
_FIFTH = replace(
    _FOURTH,
    number=5,
    names_as_seen=True,
    reads_what_fields_hold=True,
    stops_at_refused_submit=True,
    types_every_key=True,
    has_clipboard=True,
    searches_long_lists=True,
    checks_fields_again=True,
    needs_no_imports=True,
    waits_for_content=True,
    skips_idle_timers=True,
    finds_everything=True,
    handles_file_dialogs=True,
    drops_on_late_targets=True,
    declines_more_consent_walls=True,
)
_SIXTH = replace(
    _FIFTH,
    number=6,
    handles_data=True,
    keeps_form_pdfs=True,
    waits_for_downloads=True,
    traces_values=True,
    quotes_by_record=True,
    sets_own_words_apart=True,
)
_SEVENTH = replace(_SIXTH, number=7, holds_verdict_to_findings=True, looks_closely=True, quotes_merged_cells=True)

RULES = {rules.number: rules for rules in (_FIRST, _SECOND, _THIRD, _FOURTH, _FIFTH, _SIXTH, _SEVENTH)}
CURRENT_RULES = RULES[max(RULES)]
