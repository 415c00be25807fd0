"""`declarations()`: what is exposed, as TypeScript sees it."""
