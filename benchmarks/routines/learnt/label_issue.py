ROUTINE = {
    "version": 1,
    "task": "Sign in as skipper with the password {{PASSWORD}}. In the repository harbourmaster/regatta, open the issue titled “{title}” and give it the label “{label}”.",
    "url": "http://127.0.0.1:59013/user/login",
    "inputs": ["title", "label"],
    "secrets": ["PASSWORD"],
}

write("skipper", into=TextField("Username or Email Address"))
write("{{PASSWORD}}", into=TextField("Password"))
click(Button("Sign In"))
expect(page="/", sent=True)

click(Link("harbourmaster/regatta"))
expect(page="/harbourmaster/regatta")

click(Link(f"Issues {NUMBER}"))
expect(page="/harbourmaster/regatta/issues")

write(title, into=TextField("Search…"))
press("Enter")
click(Link(title))
expect(page=f"/harbourmaster/regatta/issues/{NUMBER}", text=title)

click(ComboBox(within="Labels"))
write(label, into=TextField("Filter Label"))
click(Link(label))
click(TextField("Leave a comment"))
expect(page=f"/harbourmaster/regatta/issues/{NUMBER}", text=label, sent=True)
# The model typed its answer out instead of computing it from the page, so the routine returns null.
final_answer(None)
