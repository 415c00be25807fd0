"""What lies behind buffers, typed arrays and keyed collections."""
