"""The marina's sailing club: members, regattas and invoices, on the parts of the admin that the marina leaves unused."""
