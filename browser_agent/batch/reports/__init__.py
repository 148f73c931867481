"""What is kept beside the results, to be handed on with them: each row's report, and the ledger."""
