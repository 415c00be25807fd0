"""The optimizing compiler."""
