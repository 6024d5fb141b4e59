"""The travelling salesperson problem, static and dynamic."""
