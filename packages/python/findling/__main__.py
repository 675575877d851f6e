"""`python -m findling`"""

import subprocess
import sys

from ._program import program_path

sys.exit(subprocess.call([program_path(), *sys.argv[1:]]))
