"""The result folder, from which an event resumes."""
