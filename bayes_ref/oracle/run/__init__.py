"""Call the code under test, and come back whatever it does: a function, a class or a program."""
