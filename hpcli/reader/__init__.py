"""Reading a line as a game master would say it, and returning ordinary command lines.

It is pure: it plays nothing and opens no file. Start reading at `reading.py`.
"""
