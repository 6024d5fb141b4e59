"""Studies that many workers share: one budget, leases, attempts and their payloads."""
