"""A module for each LMS. To add one, put a module here whose SYSTEM is of a subclass of `System`."""
