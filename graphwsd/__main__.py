from graphwsd.cli import main

raise SystemExit(main())
