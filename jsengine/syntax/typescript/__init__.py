"""What TypeScript adds to the grammar. Types are read and dropped, so the tree is that of the JavaScript it means."""
