ROUTINE = {
    "version": 1,
    "task": "Sign in as skipper with the password {{PASSWORD}}. Change the berth of the boat named “{boat}” to “{berth}”. Answer with its sail number alone.",
    "url": "http://127.0.0.1:43895/admin/login/?next=/admin/",
    "inputs": ["boat", "berth"],
    "secrets": ["PASSWORD"],
}

import re
write("skipper", into=TextField("Username"))
write("{{PASSWORD}}", into=TextField("Password"))
click(Button("Log in"))
expect(page="/admin/", sent=True)

click(Link("Boats"))
expect(page="/admin/marina/boat/")

write(boat, into=S("input[name='q']"))
click(Button("Search"))
click(Link(boat))
expect(page=f"/admin/marina/boat/{NUMBER}/change/", text=boat)

sail = re.search(r"Sail number:\s*(\S+)", read_page()).group(1)
write(berth, into=TextField("Berth"))
click(Button("Save"))
expect(page="/admin/marina/boat/", message=f"The boat “{boat}” was changed successfully.", row=[boat, berth], sent=True)
final_answer(sail)
