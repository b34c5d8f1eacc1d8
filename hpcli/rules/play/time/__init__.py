"""Time: the clock as it runs, and the timers and conditions that go by it."""
