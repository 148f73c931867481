"""The names that code calls: one entry for each verb, and the predicates."""
