"""The linker of the page scripts, and the names by which Python calls them."""

import ast
from pathlib import Path

import pytest

import browser_agent
from browser_agent.browser import scripts
from browser_agent.browser.scripts import LinkError

PACKAGE = Path(browser_agent.__file__).parent
NAME_POSITIONS = {"call": 0, "call_unredacted": 0, "_invoke": 0, "call_each": 1}


def reader(**sources):
    def read(name):
        if name not in sources:
            raise FileNotFoundError(name)
        return sources[name]

    return read


@pytest.fixture
def shown_by(browse):
    """What the function `result` of a module `main` gives in Chrome."""

    def shown_by(**sources):
        linked = scripts.link("main", reader(**sources))
        steps = browse(f"<h1 id=out></h1><script>out.textContent = {linked}.result()</script>", "print(S('h1').value)")
        return steps[1].output.strip()

    return shown_by


def test_each_module_runs_once_and_after_what_it_imports(shown_by):
    log = 'import { log } from "./log.js";\n'
    order = shown_by(
        main=f'import {{ b }} from "./b.js";\nimport {{ a }} from "./a.js";\n{log}export const result = () => log.join();',
        a=f'{log}export const a = log.push("a");',
        b=f'import {{ a }} from "./a.js";\n{log}export const b = log.push("b");',
        log='export const log = ["log"];',
        unused="throw new Error();",
    )
    assert order == "log,a,b"


def test_a_module_sees_only_what_it_imports(shown_by):
    seen = shown_by(
        main='import { peek } from "./other.js";\nconst own = "main";\nfunction mine() {}\n'
        "export const result = () => [own, peek(), typeof hidden, typeof notTaken].join();",
        other='const own = "other";\nvar hidden = 1;\nexport const notTaken = 1;\nexport const peek = () => [own, typeof mine];',
    )
    assert seen == "main,other,undefined,undefined,undefined"


def test_names_can_be_changed_and_passed_on_and_modules_are_strict(shown_by):
    is_strict = shown_by(
        main='export {\n  check as result,\n} from "./middle.js";',
        middle='import { self as receiver } from "./base.js";\nexport const check = () => receiver() === undefined;',
        base="export function self() { return this; }\nexport async function later() {}",
    )
    assert is_strict == "true"


def test_comments_and_words_are_not_taken_for_imports():
    source = '// import x from "y";\n/**\nexport const a = 1;\n@import { T } from "./gone.js"\n */\nexport const b = /import|export/;'
    (module,) = scripts.load("main", reader(main=source)).values()
    assert (list(module.exports), module.body) == (["b"], "const b = /import|export/;")


@pytest.mark.parametrize(
    "source",
    [
        'import a from "./other.js";',
        'import * as other from "./other.js";',
        'import { default as a } from "./other.js";',
        'import {} from "./other.js";',
        'import "./other.js";',
        'import { a } from "other";',
        'import { a } from "../other.js";',
        "import { a } from './other.js';",
        'import { a } from "./other.js" with { type: "json" };',
        '  import { a } from "./other.js";',
        'const other = import("./other.js");',
        "const url = import.meta.url;",
        "export default 1;",
        "export let a = 1;",
        "export var a = 1;",
        "export class A {}",
        "export function* a() {}",
        "export const { a } = {};",
        "export const a = 1, b = 2;",
        "const a = 1;\nexport { a };",
        "const a = 1; export const b = 2;",
        'export * from "./other.js";',
    ],
)
def test_other_forms_are_refused(source):
    with pytest.raises(LinkError, match=r"main\.js has an import or export of a form that is not supported"):
        scripts.link("main", reader(main=source, other="export const a = 1;"))


@pytest.mark.parametrize(
    ("main", "other", "message"),
    [
        ('import { b } from "./other.js";', "const b = 1;", "main.js takes b from other.js, which does not export it"),
        ('export { b } from "./other.js";', "// export const b = 1;", "main.js takes b from other.js"),
        ('import { b } from "./gone.js";', "", "no such module: main.js -> gone.js"),
        ('import { b } from "./other.js";', 'import { a } from "./main.js";', "cycle: main.js -> other.js -> main.js"),
        ('export { b } from "./other.js";\nexport const b = 1;', "export const b = 2;", "main.js exports b twice"),
        ("const text = `one\n// two\n`;", "", "main.js has a template over several lines"),
    ],
)
def test_what_cannot_be_linked_is_named(main, other, message):
    with pytest.raises(LinkError) as refusal:
        scripts.link("main", reader(main=main, other=other))
    assert message in str(refusal.value)


def test_every_script_is_linked_into_something():
    linked = {
        name
        for entry in (
            scripts.ENTRY,
            "timers",
            "pins",
            "sockets",
            "guest",
            "storage",
            "pickers",
            "files",
            "editor_api",
            "clipboard_api",
            "download_links",
            "table_calls",
            "table_reader",
            "copy_easel",
        )
        for name in scripts.load(entry)
    }
    assert linked == {path.stem for path in (PACKAGE / "browser/js").glob("*.js")}


def names_called_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            position = NAME_POSITIONS.get(ast.unparse(node.func).rpartition(".")[2])
            name = node.args[position] if position is not None and position < len(node.args) else None
            if isinstance(name, ast.Constant) and isinstance(name.value, str):
                yield name.value


def test_the_entry_exports_every_function_that_python_calls():
    called = {name for path in PACKAGE.rglob("*.py") for name in names_called_in(path)}
    assert {"observe", "reveal"} <= called, "The calls are no longer recognised."
    exported = scripts.load(scripts.ENTRY)[scripts.ENTRY].exports
    # `idOf` is called from a line of JavaScript.
    assert (called | {"idOf"}) - set(exported) == set()
