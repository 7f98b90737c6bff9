import sys

sys.path[:0] = f"{SPECPATH}/..", f"{SPECPATH}/../.."

from bundling.freezing import freeze

freeze()
