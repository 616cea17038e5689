import sys

from websearch._cli.main import main

sys.exit(main())
