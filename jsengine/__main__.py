"""`python -m jsengine`."""

from jsengine.cli.main import main

raise SystemExit(main())
