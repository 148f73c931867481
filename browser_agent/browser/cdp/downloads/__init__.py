"""Downloads and the PDFs that Chrome shows: following them, keeping them, and waiting for them."""
