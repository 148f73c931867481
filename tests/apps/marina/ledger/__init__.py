"""The marina's ledger, which django-import-export exports as CSV and xlsx."""
