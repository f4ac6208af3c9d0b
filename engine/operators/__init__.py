"""The genetic operators, named as in the thesis."""
