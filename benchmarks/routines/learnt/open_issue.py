ROUTINE = {
    "version": 1,
    "task": "Sign in as skipper with the password {{PASSWORD}}. In the repository harbourmaster/regatta, open an issue with the title “{title}” and the description “{body}”. Answer with the new issue's number, as an integer.",
    "url": "http://127.0.0.1:48783/user/login",
    "inputs": ["title", "body"],
    "secrets": ["PASSWORD"],
}

import re
write("skipper", into=TextField("Username or Email Address"))
write("{{PASSWORD}}", into=TextField("Password"))
click(Button("Sign In"))
expect(page="/", sent=True)

click(Link("harbourmaster/regatta"))
expect(page="/harbourmaster/regatta")

click(Link(f"Issues {NUMBER}"))
expect(page="/harbourmaster/regatta/issues")

click(Link("New Issue"))
expect(page="/harbourmaster/regatta/issues/new")

write(title, into=TextField("Title"))
write(body, into=TextField("Leave a comment"))
click(Button("Create Issue"))
expect(page=f"/harbourmaster/regatta/issues/{NUMBER}", text=title, sent=True)

number = int(re.findall(r"#(\d+)", S("h1").value)[-1])
final_answer(number)
