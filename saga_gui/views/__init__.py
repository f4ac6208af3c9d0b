"""The widgets. Each draws the models, and passes on to them what the user does."""
