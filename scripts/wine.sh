#!/usr/bin/env bash
# Runs the tests on Windows' Python under Wine. Arguments go to pytest.
# It needs Debian's wine, wine64 and binutils-mingw-w64-x86-64, and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
place="${W2V_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/w2v-gui-wine}"
python="$place/python"

export WINEPREFIX="$place/prefix" WINEDEBUG=-all
export WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=d;ucrtbase,vcomp140=n,b"
export WINEPATH="Z:$python/Library/bin"
export WINEQT_QPA_PLATFORM=offscreen WINEQT_QPA_FONTDIR="Z:$place/fonts"

if [ ! -e "$place/ready" ]; then
    # Under Wine 8, Python 3.12 aborts and later Qts lack a DLL.
    micromamba create -y -q -p "$python" --platform win-64 -c conda-forge python=3.11
    python3 -m venv "$place/tools"
    "$place/tools/bin/pip" install -q -c constraints.txt uv
    "$place/tools/bin/uv" pip install -q --python "$place/tools/bin/python" \
        --python-platform x86_64-pc-windows-msvc --python-version 3.11 --only-binary :all: \
        --no-binary w2v-gui --target "$python/Lib/site-packages" \
        -c constraints.txt -e ".[dev]" PySide6-Essentials==6.8.3
    mkdir -p "$place/fonts"
    cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$place/fonts"
    cp /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc "$place/fonts/cjk.otf"
    # Libraries written in Rust get random bytes from a DLL that Wine 8 lacks. This one forwards.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$place/random.def"
    x86_64-w64-mingw32-ld --shared -e 0 -o "$python/bcryptprimitives.dll" "$place/random.def"
    winecfg -v win10
    touch "$place/ready"
fi

# Python will not start under Wine unless its three streams are pipes or files.
OPENBLAS_NUM_THREADS=1 wine "$python/python.exe" -m pytest "$@" </dev/null 2>&1 | cat
