ROUTINE = {
    "version": 1,
    "task": "Sign in as skipper with the password {{PASSWORD}}. In the repository harbourmaster/regatta, close the issue titled “{title}” with the comment “{comment}”.",
    "url": "http://127.0.0.1:60005/user/login",
    "inputs": ["title", "comment"],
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

write(comment, into=TextField("Leave a comment"))
click(Button("Close with Comment"))
expect(page=f"/harbourmaster/regatta/issues/{NUMBER}", text=[comment, "Reopen"], sent=True)
# The model typed its answer out instead of computing it from the page, so the routine returns null.
final_answer(None)
