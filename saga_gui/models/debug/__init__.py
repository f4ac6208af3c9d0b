"""The plan that questions are about, and its episodes."""
