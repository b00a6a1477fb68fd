#!/bin/sh
# Installs en_core_web_sm, which is not on PyPI, for the Python that is named: from conda-forge where micromamba is
# on the PATH, else with spaCy's own command.
set -eu
python=$1

if "$python" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("en_core_web_sm"))'; then
    exit 0
fi
if command -v micromamba >/dev/null; then
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    micromamba create --yes --quiet --prefix "$scratch/env" --channel conda-forge --no-deps \
        spacy-model-en_core_web_sm=3.8.0
    # With no Python in that prefix, the package lands in its root.
    cp -RL "$scratch"/env/en_core_web_sm* "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
else
    "$python" -m spacy download en_core_web_sm
fi
