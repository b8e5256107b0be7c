"""Where the files beside the package are: app.py, pages/ and data/."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package. A checkout's own come first, since they are the ones being edited.
ROOT = PACKAGE / "_bundle" if (PACKAGE / "_bundle" / "app.py").exists() else PACKAGE.parent
DATA = ROOT / "data"
