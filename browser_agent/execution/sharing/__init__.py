"""How values cross between the two processes.

One that cannot change is copied. A list, dict or set exists on both sides, and a change to it goes along with a later
message. Any other object stays where it is, and the other side gets a stand-in.
"""
