ROUTINE = {
    "version": 1,
    "task": "Sign in as skipper with the password {{PASSWORD}}. Add an insured boat named “{name}”, of the kind “{kind}”, with the home harbour “{harbour}”, launched on {launched}.",
    "url": "http://127.0.0.1:59033/admin/login/?next=/admin/",
    "inputs": ["name", "kind", "harbour", "launched"],
    "secrets": ["PASSWORD"],
}

write("skipper", into=TextField("Username"))
write("{{PASSWORD}}", into=TextField("Password"))
click(Button("Log in"))
expect(page="/admin/", sent=True)

click(Link("Add", within="Boats"))
expect(page="/admin/marina/boat/add/")

write(name, into=TextField("Name"))
select(ComboBox("Kind"), kind)
write(launched, into=TextField("Launched"))
tick(CheckBox("Insured"))
click(ComboBox(within="Home harbour"))
write(harbour, into=S("[role=searchbox]"))
click(harbour)
click(Button("Save"))
expect(page="/admin/marina/boat/", message=f"The boat “{name}” was added successfully.", sent=True)
# The model typed its answer out instead of computing it from the page, so the routine returns null.
final_answer(None)
