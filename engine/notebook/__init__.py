"""Results as people meet them in Python: printed, in Jupyter, plotted, or as data frames."""
