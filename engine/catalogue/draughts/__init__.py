"""Draughts end games (Sanchis et al., section 4), in bit strings and in named terms."""
