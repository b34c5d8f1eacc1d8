"""Spelling out a filled frame as ordinary command lines.

Each function takes a `Fit` and returns its readings: none where the parts contradict each other,
and several, or unsure ones, where they leave a doubt. Where the line is clear but cannot be
done, it raises `BadInput`, which is shown if no other frame has a reading.
"""
