from unwarp.cli.main import main

raise SystemExit(main())
