ROUTINE = {
    "version": 1,
    "task": "Sign in as skipper with the password {{PASSWORD}}. Delete the booking of the guest “{guest}”, using the action menu of the list of bookings.",
    "url": "http://127.0.0.1:57013/admin/login/?next=/admin/",
    "inputs": ["guest"],
    "secrets": ["PASSWORD"],
}

write("skipper", into=TextField("Username"))
write("{{PASSWORD}}", into=TextField("Password"))
click(Button("Log in"))
expect(page="/admin/", sent=True)

click(Link("Bookings"))
expect(page="/admin/marina/booking/")

write(guest, into=S("input[name='q']"))
click(Button("Search"))
tick(CheckBox(f"Select this object for an action - {guest}"))
select(ComboBox("Action"), "Delete selected bookings")
click(Button("Go"))
expect(page="/admin/marina/booking/", sent=True)

click(Button("Yes, I’m sure"))
expect(page="/admin/marina/booking/", message=f"Successfully deleted {NUMBER} booking{ANY}.", gone=guest, sent=True)
# The model typed its answer out instead of computing it from the page, so the routine returns null.
final_answer(None)
