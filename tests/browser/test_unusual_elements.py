"""Elements and values that lack what others of their kind have."""


def test_a_summary_at_the_top_of_a_shadow_root_is_observed(browse):
    (step,) = browse("<div><template shadowrootmode=open><summary>Shipping</summary></template></div>")
    assert 'button "Shipping"' in step.observation


def test_a_link_in_a_drawing_has_its_address(browse, site):
    page = "<svg width=200 height=50><a href='/north'><text y=20>North wing</text></a></svg>"
    steps = browse(page, "print(Link('North wing').href)", "print(read_page())")
    assert steps[1].output.strip() == site.url("north")
    assert "[North wing](/north)" in steps[2].output


def test_a_timeout_cleared_by_its_id_as_text_is_not_waited_for(browse):
    script = (
        "this.dataset.timer = setTimeout(() => {}, 500); clearTimeout(this.dataset.timer); this.textContent = 'Done'"
    )
    steps = browse(f'<button onclick="{script}">Go</button>', "click('Go')")
    assert "keeps changing" not in steps[1].observation


def test_an_editable_element_that_locks_itself_as_it_is_typed_in(browse):
    page = "<div contenteditable aria-label=Grade oninput='this.contentEditable = false' style='height: 30px'></div>"
    steps = browse(page, "write('A', into='Grade')", "print(S('div').value)")
    assert steps[2].output.strip() == "A"
