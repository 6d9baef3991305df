"""The passes that bring every spelling of a loop nest to one form, the only one that others know.

In that form:

- a loop that counts does so in `index`, upwards and in steps of 1;
- it is a `tir.for` unless it carries values, and it carries none that its counter determines;
- each axis of a nest has a loop of its own;
- loads and stores name whole buffers, and not views of them;
- an index is not clamped where the ranges of the counters make that needless.
"""
