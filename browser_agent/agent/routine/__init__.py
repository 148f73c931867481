"""Runs whose code is a routine, and runs that become one."""
