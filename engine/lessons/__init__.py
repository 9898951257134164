"""Lessons: Markdown files that set a run to exact moments and quote its numbers."""
