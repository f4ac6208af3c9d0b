"""Fitting a short plan to advice: what each choice would cost in each of some situations."""
