"""PyInstaller finds this folder through an entry point."""

from os.path import dirname


def hook_folders() -> list[str]:
    return [dirname(__file__)]
