"""A small Django project: a marina with harbours, boats and bookings, run through the stock admin."""
