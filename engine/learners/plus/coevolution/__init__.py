"""Two sides that learn against each other."""
