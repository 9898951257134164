"""The window round the tabs: menus, status, opening and saving."""
