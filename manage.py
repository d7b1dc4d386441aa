#!/usr/bin/env python
from movierec.__main__ import main

if __name__ == "__main__":
    main()
