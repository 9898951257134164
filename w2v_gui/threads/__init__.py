"""The worker and the jobs, and the GUI thread's side of both."""
