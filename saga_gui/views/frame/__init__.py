"""What stands round the panels: bars, menus, the project's tree and the start page."""
