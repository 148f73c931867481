"""Multi-page tasks on real applications, each judged by the application's own data."""
