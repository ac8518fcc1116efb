"""Copy the verdict plot from the stored lesson 4 to docs/images/tips.png, for the README."""

import base64

import nbformat

from lessons import ROOT


def main() -> None:
    lesson = nbformat.read(ROOT / "notebooks" / "04-three-tips-on-trial.ipynb", as_version=4)
    (cell,) = (cell for cell in lesson.cells if "verdict" in cell.metadata.get("tags", []))
    picture = ROOT / "docs" / "images" / "tips.png"
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.write_bytes(base64.b64decode(cell.outputs[-1].data["image/png"]))


if __name__ == "__main__":
    main()
