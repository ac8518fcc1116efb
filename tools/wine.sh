#!/usr/bin/env bash
# Run Windows' own Python under Wine, in a copy of this checkout that has CRLF line ends.
#
#     python run.py bash tools/wine.sh -m pytest tests/engine
#
# This needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64. The first run
# sets Windows up in build/wine, or in KLONDIKE_WINE. Delete that folder to start afresh.
set -euo pipefail
cd "$(dirname "$0")/.."
home=${KLONDIKE_WINE:-$PWD/build/wine}
python=$home/python

export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEPATH="Z:$python;Z:$python/Library/bin"
# Wine downloads nothing, waits for no debugger, and uses the C runtime that comes with Python.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b"

set_up_windows() {
    mkdir -p "$WINEPREFIX"
    wine winecfg -v win10 # loky hangs under Wine's default version

    # Rust extensions need a random generator from a library that Wine 8 lacks.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
    x86_64-w64-mingw32-ld --shared -e 0 "$home/random.def" \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

    micromamba create --quiet --yes --prefix "$python" --platform win-64 -c conda-forge python=3.12
    rm "$python/DLLs/_wmi.pyd" # Wine 8 has too little of WMI, and Numba's import would abort
    echo "import _winapi; del _winapi.CopyFile2" >"$python/Lib/sitecustomize.py" # it lacks this too
}

[ -f "$python/python.exe" ] || set_up_windows
packages=$python/Lib/site-packages
"${UV:?Run this through run.py}" pip install --quiet --target "$packages" \
    --python-platform x86_64-pc-windows-msvc --python-version 3.12 -r pyproject.toml --group dev
cp -ru "$packages/share" "$packages/etc" "$python" # where Jupyter looks for its own files

# Git for Windows writes CRLF. The copy has the files as they were last committed or staged.
clone="$PWD/build/Windows kopija ž"
mkdir -p "$clone"
find "$clone" -type f -not -path '*/__pycache__/*' -delete # compiled kernels are worth keeping
git -c core.autocrlf=true checkout-index --all --force --prefix="$clone/"
cd "$clone"

unset UV VIRTUAL_ENV           # they belong to Linux
unset PYTHONDONTWRITEBYTECODE  # the tests start many interpreters
wineserver 2>/dev/null || true # started here, it does not fill our output; it may be running

# Python does not start under Wine unless its three standard streams are pipes.
true | PYTHONPATH="Z:$clone" wine "$python/python.exe" "$@" 2>&1 | cat
